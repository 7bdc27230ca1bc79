import { basename } from 'node:path';
import { L2gaError } from '../../util/error.js';
import type { CleanedPair } from '../../pair/finding.js';
import { defineCommand } from '../command.js';
import { text } from '../setting.js';
import { countOf, say } from '../terminal.js';

export const report = defineCommand({
  name: 'report',
  summary: 'Write one self-contained HTML page of what cleaning found',
  arguments: { '<cleaned...>': 'Output of "l2ga clean"; - is stdin' },
  settings: {
    out: text('The HTML file to write (default: stdout)', { placeholder: 'FILE' }),
    title: text("The page's title (default: the files' names)"),
  },
  examples: ['l2ga report cleaned.jsonl --out report.html'],
  async run({ out, title }, paths) {
    if (!out && process.stdout.isTTY) throw new L2gaError('usage', 'Give --out REPORT.html, or redirect stdout');
    const { writeReport } = await import('../../dashboard/report.js');
    const { checkOutputs } = await import('../../files/output.js');
    await checkOutputs([out], paths);
    title ??= paths.map((path) => (path === '-' ? 'stdin' : basename(path))).join(', ');
    const { pairs } = await writeReport(readWithProgress(paths), { out, title });
    say(`Reported on ${countOf(pairs, 'pair')}${out ? ` in ${out}` : ''}`);
  },
});

async function* readWithProgress(paths: string[]): AsyncGenerator<CleanedPair> {
  const { readCleaned } = await import('../../files/read-cleaned.js');
  const { startProgress } = await import('../progress.js');
  const progress = startProgress('Reading', false);
  let count = 0;
  for await (const cleaned of readCleaned(paths)) {
    if (++count % 10_000 === 0) progress.update(countOf(count, 'pair'));
    yield cleaned;
  }
}
