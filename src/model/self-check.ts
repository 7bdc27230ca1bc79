import { Parser } from '../align/parse.js';
import { corrupt } from '../evaluate/corruption.js';
import { scoreLabelled } from '../evaluate/score.js';
import type { Pair } from '../pair/pair.js';
import type { Model, ModelInfo } from './types.js';

export const NO_SELF_CHECK: ModelInfo['selfCheck'] = { f1: 0, faults: 0 };

const MAX_PAIRS = 400;

/** Drops and swaps values that some training texts spell out, and counts how many the model puts back. */
export function selfCheckOf(model: Model, pairs: readonly Pair[], seed: number): ModelInfo['selfCheck'] {
  const step = Math.ceil(pairs.length / MAX_PAIRS);
  const faulty = corrupt(
    pairs.filter((_, i) => i % step === 0),
    seed,
    new Parser(model.info.settings),
  );
  const faults = faulty.flatMap(({ truth }) => truth.filter(({ accept }) => accept)).length;
  return faults ? { f1: scoreLabelled(faulty, model.clean(faulty)).repair.f1, faults } : NO_SELF_CHECK;
}
