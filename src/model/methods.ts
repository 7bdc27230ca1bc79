import type { Hyperparameters } from '../align/network/train.js';
import type { NetworkShape } from '../align/network/weights.js';
import type { Method, Preset, TrainSettings } from './types.js';

/** Each method is a choice among the same parts. */
interface Parts {
  /** What the CRF learns from. `local` is the local model's alignments. With none, there is no CRF. */
  labels?: 'informed' | 'exact' | 'distant' | 'local';
  localModel: boolean;
  memory: boolean;
}

const PARTS: Record<Method, Parts> = {
  l2ga: { labels: 'informed', localModel: true, memory: true },
  paper: { labels: 'exact', localModel: true, memory: true },
  mil: { localModel: true, memory: false },
  'distant-crf': { labels: 'distant', localModel: false, memory: false },
  'modified-crf': { labels: 'exact', localModel: false, memory: false },
  'local-crf': { labels: 'local', localModel: true, memory: false },
  lexicon: { localModel: false, memory: false },
};

export const isOurs = (method: Method): boolean => method === 'l2ga' || method === 'lexicon';
export const decoderOf = (method: Method): 'global' | 'local' => (method === 'mil' ? 'local' : 'global');

export interface Plan {
  sizes: Omit<NetworkShape, 'vocabulary' | 'shapes' | 'slots'>;
  labels: Parts['labels'];
  /** The share of a table's matched items that the memory is shown wrong, where the text has another value of the slot. */
  decoys: number;
  hyperparameters: Hyperparameters;
  /** Passes of the local model alone, and then of the whole. */
  localPasses: number;
  passes: number;
  /** The learning rate after `done` of `all` passes. */
  rate: (done: number, all: number) => number;
}

/** The paper gives 400 and 600 units, which we read as both directions together. */
const PUBLISHED_UNITS: Record<Exclude<Preset, 'default'>, number> = { 'paper-e2e': 200, 'paper-computer': 300 };

export function planOf(settings: TrainSettings, corpus: { tokens: number; slots: number }): Plan {
  const { method = 'l2ga', preset = 'default' } = settings;
  const { labels, localModel, memory } = PARTS[method];
  const ours = isOurs(method);
  const sizes = {
    wordDims: 32,
    charDims: 16,
    shapeDims: ours ? 8 : 0,
    slotDims: memory ? 16 : 0,
    hidden: 32,
    mayIgnoreItems: ours,
  };
  const hyperparameters: Hyperparameters = {
    optimizer: 'adam',
    batchTokens: Math.min(512, Math.max(128, corpus.tokens / 128)),
    margin: localModel ? 0.1 : 0,
    dropout: 0.2,
    hiddenItems: ours ? 0.75 : 0,
    unknownPenalty: ours ? -0.6 : 0,
    unmatchedShare: ours ? 0.15 : 1,
  };
  // A large corpus needs little more reading than a small one; one with many slots needs more.
  const tokensToRead = Math.max(8e5, 4.5e5 * Math.min(2.5, Math.sqrt(corpus.slots / 8)));
  // After three passes it learns a crawl's own gaps by heart. Only a very small corpus needs more, to get enough steps.
  const mostPasses = ours ? Math.min(6, Math.max(3, 6e4 / corpus.tokens)) : 12;
  const passes = settings.epochs ?? Math.min(mostPasses, tokensToRead / corpus.tokens);
  const localPasses = localModel ? passes * (ours ? 0.08 : 0.5) : 0;
  const plan: Plan = {
    sizes,
    labels,
    decoys: ours ? 0.35 : 0,
    hyperparameters,
    localPasses,
    passes,
    rate: (done, all) => (ours ? 0.012 : 0.008) * (1.02 - done / all),
  };

  if (preset !== 'default') {
    Object.assign(sizes, { wordDims: 100, charDims: 30, slotDims: memory ? 32 : 0, hidden: PUBLISHED_UNITS[preset] });
    hyperparameters.optimizer = 'sgd';
    plan.localPasses = localModel ? 5 : 0;
    plan.passes = settings.epochs ?? 10;
    plan.rate = (done) => 0.015 * 0.9 ** Math.max(0, Math.floor(done) - 4);
  }
  sizes.hidden = settings.hidden ?? sizes.hidden;
  return plan;
}

/** The schedule for a teacher's readings, after training. */
export const READING_PLAN: Pick<Plan, 'localPasses' | 'passes' | 'rate'> = {
  localPasses: 0,
  passes: 4,
  rate: (done, all) => 0.003 * (1.02 - done / all),
};
