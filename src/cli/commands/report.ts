import { L2gaError } from '../../util/error.js';
import { defineCommand } from '../command.js';
import { nextCommands, titleOf } from '../next-commands.js';
import { list, text } from '../setting.js';
import { countOf, say } from '../terminal.js';

export const report = defineCommand({
  name: 'report',
  summary: 'Write one self-contained HTML page of what cleaning found',
  arguments: { '<cleaned...>': 'Output of "l2ga clean"; - is stdin' },
  settings: {
    out: text('The HTML file to write (default: stdout)', { placeholder: 'FILE' }),
    title: text("The page's title (default: the files' names)"),
    reviews: list('The answers of "l2ga review", for the precision that its audit measured', { placeholder: 'FILES' }),
  },
  examples: ['l2ga report cleaned.jsonl --out report.html'],
  async run({ out, title, reviews }, paths, flags) {
    if (!out && process.stdout.isTTY) throw new L2gaError('usage', 'Give --out REPORT.html, or redirect stdout');
    const { Report } = await import('../../dashboard/report.js');
    const { checkOutputs } = await import('../../files/output.js');
    const { readCleaned } = await import('../../files/read-cleaned.js');
    const { readBook } = await import('../answers.js');
    const { startProgress } = await import('../progress.js');
    await checkOutputs([out], [...paths, ...(reviews ?? [])]);
    const page = new Report({
      title: title ?? titleOf(paths),
      book: await readBook(reviews),
      commandsFor: nextCommands(paths, paths, flags, ['reviews']),
    });
    const progress = startProgress('Reading', false);
    for await (const cleaned of readCleaned(paths)) {
      page.add(cleaned);
      if (page.count % 10_000 === 0) progress.update(countOf(page.count, 'pair'));
    }
    await page.write(out);
    say(`Reported on ${countOf(page.count, 'pair')}${out ? ` in ${out}` : ''}`);
  },
});
