// npm run bench:listings -- EVAL_FOLDER [--models FOLDER]
// Times `l2ga clean` on each real crawl, start-up included. docs/speed.md has the method. Run nothing else meanwhile.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { markdownTable } from '../table.js';
import { l2ga, median, readPairs } from './jobs.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** A crawl's model is trained here, unless `bench:quality` or an earlier run has left one. */
    models: { type: 'string', default: 'out/quality' },
    rounds: { type: 'string', default: '3' },
  },
});
if (!positionals[0]) throw new Error('Give the folder that has listings/: npm run bench:listings -- EVAL_FOLDER');
const folder = join(positionals[0], 'listings');
mkdirSync(values.models, { recursive: true });

const rows: (string | number)[][] = [];
for (const crawl of readdirSync(folder).filter((name) => existsSync(join(folder, name, 'pairs.jsonl')))) {
  const [input, model] = [join(folder, crawl, 'pairs.jsonl'), join(values.models, `listings-${crawl}-l2ga-1.model`)];
  if (!existsSync(model)) await l2ga('train', input, '--out', model);
  const times: number[] = [];
  for (let round = 0; round < Number(values.rounds); round++)
    times.push((await l2ga('clean', input, '--model', model, '--out', join(values.models, 'cleaned.jsonl'))).seconds);
  const pairs = readPairs(input);
  const characters = pairs.reduce((sum, { text }) => sum + text.length, 0) / pairs.length;
  const seconds = median(times);
  rows.push([crawl, pairs.length, Math.round(characters), seconds.toFixed(1), Math.round(pairs.length / seconds)]);
}
console.log(markdownTable(['crawl', 'pairs', 'characters in a text', 'seconds', 'pairs a second'], rows));
