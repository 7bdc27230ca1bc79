// npm run bench:speed -- SHARED_FOLDER [--json] [--growth] [--python PATH]
// Runs the PyTorch baseline and ours in turn. docs/speed.md has the method. Run nothing else meanwhile.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decodeModel } from '../../src/model/file.js';
import type { Pair } from '../../src/pair/pair.js';
import { Tokenizer } from '../../src/text/tokens.js';
import { startServices } from '../../test/support/services.js';
import { markdownTable } from '../table.js';
import { growth } from './growth.js';
import { job, l2ga, median, readPairs, writePairs } from './jobs.js';
import { atLimits } from './limits.js';
import { backlogSeconds, latency } from './stream.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: 'boolean' },
    growth: { type: 'boolean' },
    /** From an earlier run on this machine, to save its quarter of an hour. */
    'baseline-train-seconds': { type: 'string' },
    /** One that has torch and numpy. By default they are installed under --out. */
    python: { type: 'string' },
    /** A model of the long texts, to save training one. Its training is not timed. */
    'long-model': { type: 'string' },
    out: { type: 'string', default: 'out/speed' },
  },
});
const [shared] = positionals;
if (!shared) throw new Error('Give the folder with eval/ and peers/: npm run bench:speed -- SHARED_FOLDER');
mkdirSync(values.out, { recursive: true });
const out = (name: string): string => join(values.out, name);
const ROUNDS = 3;

const python = values.python ?? out('.venv/bin/python');
if (!values.python && !existsSync(out('.venv/bin/torchrun'))) {
  await job('python3', '-m', 'venv', out('.venv'));
  await job(python, '-m', 'pip', 'install', 'torch', 'numpy');
}

/** The baseline times itself, from reading to writing. Ours is timed with its start-up. */
async function baseline(
  train: string,
  input: string,
  ...flags: string[]
): Promise<{ trainSeconds: number; cleanPairsPerSecond: number }> {
  return JSON.parse(
    (await job(python, join(shared, 'peers/l2ga_torch.py'), train, input, out('baseline.jsonl'), ...flags)).stdout,
  );
}

const fileOf = (corpus: string, part: string): string => join(shared, 'eval', corpus, `${part}.jsonl`);
const [short, long] = ['e2e', 'electronics'].map((corpus) =>
  readPairs(fileOf(corpus, 'train'), fileOf(corpus, 'stream')),
);
const [shortFile, longFile] = [writePairs(out('short.jsonl'), short), writePairs(out('long.jsonl'), long)];
const fewFile = writePairs(
  out('few.jsonl'),
  short.filter((_, i) => i % 25 === 0),
);
const [model, longModel] = [out('short.model'), values['long-model'] ?? out('long.model')];
if (!values['long-model']) await l2ga('train', fileOf('electronics', 'train'), '--out', longModel);

const taken: Record<string, number[]> = {};
function note(name: string, figure: number): void {
  (taken[name] ??= []).push(figure);
  console.error(`${name}: ${figure.toFixed(2)}`);
}
const tokensIn = (pairs: Pair[], tokenizer = new Tokenizer()): number =>
  pairs.reduce((sum, { text }) => sum + tokenizer.tokenize(text).tokens.length, 0);
const cleanSeconds = async (input: string, ...flags: string[]): Promise<number> =>
  (await l2ga('clean', input, '--out', out('cleaned.jsonl'), ...flags)).seconds;

note(
  'baselineTrainSeconds',
  Number(values['baseline-train-seconds'] ?? (await baseline(fileOf('e2e', 'train'), fewFile)).trainSeconds),
);
for (let round = 0; round < ROUNDS; round++) {
  note('trainSeconds', (await l2ga('train', fileOf('e2e', 'train'), '--out', model)).seconds);
  const hidden = `${decodeModel(readFileSync(model)).contents.network?.hidden}`;
  const briefly = ['--local-epochs', '0', '--epochs', '1'];
  note('baselinePairsPerSecond', (await baseline(fewFile, shortFile, ...briefly)).cleanPairsPerSecond);
  note('pairsPerSecond', short.length / (await cleanSeconds(shortFile, '--model', model)));
  note(
    'sameSizePairsPerSecond',
    (await baseline(fewFile, shortFile, ...briefly, '--hidden', hidden)).cleanPairsPerSecond,
  );
  note('longTokensPerSecond', tokensIn(long) / (await cleanSeconds(longFile, '--model', longModel)));
  note('helpMilliseconds', 1000 * (await l2ga('--help')).seconds);
}
note('wasmPairsPerSecond', short.length / (await cleanSeconds(shortFile, '--model', model, '--backend', 'wasm')));

const services = await startServices();
try {
  for (let round = 0; round < ROUNDS; round++)
    note('streamPairsPerSecond', short.length / (await backlogSeconds(services.brokers, model, short)));
  note('latencyMilliseconds', await latency(services.brokers, model, short, median(taken.streamPairsPerSecond) / 10));
} finally {
  await services.stop();
}

const medians = Object.fromEntries(Object.entries(taken).map(([name, figures]) => [name, median(figures)]));
const figures = {
  cleanRatio: medians.pairsPerSecond / medians.baselinePairsPerSecond,
  sameSizeRatio: medians.pairsPerSecond / medians.sameSizePairsPerSecond,
  longTextShare: medians.longTokensPerSecond / ((medians.pairsPerSecond * tokensIn(short)) / short.length),
  trainRatio: medians.baselineTrainSeconds / medians.trainSeconds,
  streamShare: medians.streamPairsPerSecond / medians.pairsPerSecond,
  ...medians,
  ...(values.growth && (await growth(values.out, model, short))),
  ...(values.growth && (await atLimits(values.out, readPairs(fileOf('laptops', 'train'))))),
};
const rounded = Object.entries(figures).map(([name, figure]): [string, number] => [
  name,
  Number(figure.toPrecision(3)),
]);
console.log(markdownTable(['figure', 'median'], rounded));
if (values.json) console.log(JSON.stringify(Object.fromEntries(rounded)));
