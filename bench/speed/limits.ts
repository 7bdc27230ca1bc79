// What input at the stated limits costs. Times are of the processor, in this process.
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { readEmbeddings } from '../../src/align/network/vocabulary.js';
import { train } from '../../src/model/train.js';
import { LIMITS } from '../../src/pair/limits.js';
import type { Pair } from '../../src/pair/pair.js';
import { english } from '../../src/text/languages/english.js';
import { median } from './jobs.js';

const FEW_PAIRS = 400;
const MANY_SLOTS = 4000;
const VECTORS = { lines: 400_000, dims: 100 };

async function seconds(work: () => unknown): Promise<number> {
  const taken: number[] = [];
  for (let round = 0; round < 3; round++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    taken.push((user + system) / 1e6);
  }
  return median(taken);
}

/** The corpus's texts and tables run together, up to a share of the limits. */
const largePair = (pairs: readonly Pair[], share: number): Pair => ({
  id: 'large',
  text: pairs
    .map(({ text }) => text)
    .join('\n')
    .slice(0, share * LIMITS.textLength),
  mr: pairs.flatMap(({ mr }) => mr).slice(0, share * LIMITS.items),
});

/** A made-up word for each number. */
const wordAt = (number: number): string =>
  [...`${number + 1e6}`].reduceRight(
    (word, digit) => word + 'ba de fi go ku la me ni po ru'.split(' ')[Number(digit)],
    '',
  );

/** Eight pairs to a family, whose five slots no other family has. Each text states its values. */
function manySlotted(): Pair[] {
  return Array.from({ length: (8 * MANY_SLOTS) / 5 }, (_, i) => {
    const mr = [0, 1, 2, 3, 4].map((at) => {
      const slot = 5 * (i >> 3) + at;
      return { slot: wordAt(slot), value: wordAt(MANY_SLOTS + 8 * slot + (i & 7)) };
    });
    return { id: `${i}`, text: mr.map(({ slot, value }) => `Its ${slot} is ${value}.`).join(' '), mr };
  });
}

async function megabytesKeptByVectors(path: string): Promise<number> {
  const file = openSync(path, 'w');
  for (let line = 0; line < VECTORS.lines; line++)
    writeSync(file, `${wordAt(line)}${' 0.12345'.repeat(VECTORS.dims)}\n`);
  closeSync(file);
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const heap = (): number => (collect(), process.memoryUsage().heapUsed / 2 ** 20);
  const words = Array.from({ length: 1000 }, (_, i): [string, number] => [wordAt(400 * i), 2]);
  const before = heap();
  const vectors = await readEmbeddings(path, { words, shapes: [] }, english);
  const kept = heap() - before;
  if (vectors.size !== words.length) throw new Error(`Only ${vectors.size} of the vectors were read`);
  return kept;
}

export async function atLimits(folder: string, pairs: readonly Pair[]): Promise<Record<string, number>> {
  const few = pairs.slice(-FEW_PAIRS);
  const [large, tenth] = [largePair(pairs, 1), largePair(pairs, 0.1)];
  const settings = { epochs: 1, language: 'en' };
  const model = await train(few, settings);
  const slotted = manySlotted();
  const wide = await train(slotted, settings);
  return {
    limitPairTrainTime:
      (await seconds(() => train([...few, large], settings))) / (await seconds(() => train(few, settings))),
    limitPairCleanTime: (await seconds(() => model.clean([large]))) / (await seconds(() => model.clean([tenth]))),
    manySlotsLearned: wide.info.slots.filter(({ status }) => status === 'learned').length,
    manySlotsModelMegabytes: wide.toBytes().length / 2 ** 20,
    manySlotsOnePairMilliseconds: 10 * (await seconds(() => slotted.slice(0, 100).map((pair) => wide.clean([pair])))),
    vectorsKeptMegabytes: await megabytesKeptByVectors(join(folder, 'vectors.txt')),
  };
}
