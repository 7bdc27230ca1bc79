// npm run bench:listings -- EVAL_FOLDER [--against CHECKOUT] [--crawls rentals,flipkart]
// Times `l2ga train` and `l2ga clean` on each real crawl, start-up included. Run nothing else meanwhile.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { markdownTable } from '../table.js';
import { job, median, readPairs } from './jobs.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** Another commit, built. The two run in turn. */
    against: { type: 'string' },
    crawls: { type: 'string' },
    rounds: { type: 'string', default: '3' },
    out: { type: 'string', default: 'out/listings' },
  },
});
if (!positionals[0]) throw new Error('Give the folder that has listings/: npm run bench:listings -- EVAL_FOLDER');
const folder = join(positionals[0], 'listings');
const crawls =
  values.crawls?.split(',') ?? readdirSync(folder).filter((name) => existsSync(join(folder, name, 'pairs.jsonl')));
const checkouts = ['.', ...(values.against ? [values.against] : [])];
const programs = checkouts.map((each) => join(each, 'dist/cli/main.js'));
mkdirSync(values.out, { recursive: true });

const rows: (string | number)[][] = [];
for (const crawl of crawls) {
  const input = join(folder, crawl, 'pairs.jsonl');
  const runs = [];
  for (const [i, program] of programs.entries()) {
    const model = join(values.out, `${crawl}-${i}.model`);
    const training = await job(process.execPath, program, 'train', input, '--out', model);
    runs.push({ program, model, training, times: [] as number[] });
  }
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const { program, model, times } of runs) {
      const flags = ['--model', model, '--out', join(values.out, 'cleaned.jsonl')];
      times.push((await job(process.execPath, program, 'clean', input, ...flags)).seconds);
    }
  }
  const pairs = readPairs(input);
  const characters = pairs.reduce((sum, { text }) => sum + text.length, 0) / pairs.length;
  const figures = [
    runs.map(({ times }) => pairs.length / median(times)),
    runs.map(({ training }) => training.seconds),
    runs.map(({ training }) => training.megabytes),
  ];
  rows.push([crawl, Math.round(characters), ...figures.map((own) => own.map(Math.round).join(' against '))]);
  console.error(rows.at(-1)?.join('; '));
}
console.log(markdownTable(['crawl', 'characters in a text', 'pairs a second', 'seconds to train', 'MB'], rows));

const linesIn = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .reduce((sum, name) => sum + readFileSync(join(folder, name), 'utf8').split('\n').length - 1, 0);
const lines = checkouts.map((each) => linesIn(join(each, 'src/align')) + linesIn(join(each, 'src/clean')));
console.log(`\nLines in src/align and src/clean: ${lines.join(' against ')}`);
