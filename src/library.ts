// The model as a program meets it: what is passed in is checked here, once.
import { APPLY_MODES, type CleanOptions } from './clean/options.js';
import { parseKnown } from './clean/parse-known.js';
import { createMapper } from './mapping/map-message.js';
import { loadModel as loadUnchecked } from './model/load.js';
import { train as trainUnchecked } from './model/train.js';
import { METHODS, PRESETS, type Model as UncheckedModel, type ModelInfo, type TrainOptions } from './model/types.js';
import { L2gaError } from './util/error.js';
import { POLICIES, type CleanedPair } from './pair/finding.js';
import type { Item, Pair } from './pair/pair.js';

type Value = string | number | boolean | null;

/** A missing id becomes a hash of the content. The MR may be items, an object, or a string such as `colour[red]`. */
export interface PairInput extends Omit<Pair, 'id' | 'mr'> {
  id?: string | number;
  mr: readonly Item[] | Record<string, Value | Value[]> | string;
}

export type Pairs = Iterable<PairInput> | AsyncIterable<PairInput>;

export interface Model {
  readonly info: ModelInfo;
  /** One result for each pair, in order. Blocks the event loop while it works. */
  clean(pairs: Iterable<PairInput>, options?: CleanOptions): CleanedPair[];
  /** The same in flat memory, a batch at a time. */
  cleanStream(pairs: Pairs, options?: CleanOptions): AsyncGenerator<CleanedPair>;
  /** Writes the model file atomically. */
  save(path: string): Promise<void>;
  toBytes(): Uint8Array;
}

const BATCH_PAIRS = 512;
const map = createMapper();

/** Learns from noisy pairs, with no labels. The same pairs and options give the same model. */
export async function train(pairs: Pairs, options: TrainOptions = {}): Promise<Model> {
  checkChoice('method', options.method, METHODS);
  checkChoice('preset', options.preset, PRESETS);
  if (options.known) options = { ...options, known: parseKnown(options.known) };
  return checkedModel(await trainUnchecked(checkedPairs(pairs), options));
}

/** Opens a model file, from its path or its bytes. */
export async function loadModel(source: string | Uint8Array): Promise<Model> {
  return checkedModel(await loadUnchecked(source));
}

function checkedModel(model: UncheckedModel): Model {
  return {
    info: model.info,
    save: (path) => model.save(path),
    toBytes: () => model.toBytes(),
    clean: (pairs, options = {}) => model.clean([...pairs].map(checkedPair), checkedOptions(options)),
    async *cleanStream(pairs, options = {}) {
      options = checkedOptions(options);
      const batch: Pair[] = [];
      try {
        for await (const pair of checkedPairs(pairs)) {
          if (batch.push(pair) === BATCH_PAIRS) yield* model.clean(batch.splice(0), options);
        }
      } finally {
        // Also before a failure: these pairs have been taken from their source.
        if (batch.length > 0) yield* model.clean(batch, options);
      }
    },
  };
}

async function* checkedPairs(inputs: Pairs): AsyncGenerator<Pair> {
  let index = 0;
  for await (const input of inputs) yield checkedPair(input, index++);
}

function checkedPair(input: PairInput, index: number): Pair {
  const { pairs, rejections } = map(input);
  if (pairs.length === 1 && rejections.length === 0) return pairs[0];
  throw new L2gaError('bad-record', `Pair ${index}: ${rejections[0]?.reason ?? 'expected one text and its MR'}`);
}

function checkedOptions(options: CleanOptions): CleanOptions {
  checkChoice('policy', options.policy, POLICIES);
  checkChoice('apply', options.apply, APPLY_MODES);
  const thresholds = [options.thresholds ?? {}, ...Object.values(options.slotThresholds ?? {})];
  const isConfidence = (value: unknown): boolean =>
    value === undefined || (typeof value === 'number' && value >= 0 && value <= 1);
  if (!thresholds.every((each) => typeof each === 'object' && Object.values(each).every(isConfidence))) {
    throw new L2gaError('usage', 'Thresholds are numbers from 0 to 1 by verdict, such as { missing: 0.9 }');
  }
  return options.known ? { ...options, known: parseKnown(options.known) } : options;
}

function checkChoice(name: string, value: string | undefined, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new L2gaError('usage', `The option ${name} is "${value}"; it can be ${choices.join(', ')}`);
}
