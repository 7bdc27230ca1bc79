// "Would the table agree, where it lists the slot?" Logistic regression on clues, fitted once without each fold.
import { FOLDS } from '../../align/parse.js';
import { sigmoid } from '../../nn/matrix.js';
import { type Random, shuffled } from '../../util/random.js';
import { VALUE_CLUES } from './clues.js';

/** There are two models for each fold: one on all clues, and one on the context alone. */
const WIDTH = 2 * FOLDS;
const WEIGHT_STEP = 1 / 24;
const MIN_USES = 3;
const MAX_KEPT_CLUES = 100_000;
const PASSES = 3;
const RATE = 0.22;
/** Most candidates are wrong, so a model with nothing to go by doubts. */
const START = -1.5;

/** A part of the model file's format. */
export interface AgreementData {
  clues: number[];
  /** Signed bytes in base64, in steps of `WEIGHT_STEP`. [clues, folds, 2] */
  weights: string;
}

export interface AgreementExample {
  clues: Int32Array;
  fold: number;
  agrees: boolean;
  /** How many examples it stands for. */
  weight: number;
  /** False where the table has a value that texts hardly ever state, such as a shop's default: it says little of the words. */
  teachesContext: boolean;
}

export class AgreementModel {
  /**
   * For each fold, a hash table with open addressing, since looking clues up is most of the work. An entry is the clue's
   * high bits and a 1, and then its two weights as bytes. Its low bits say where it is.
   */
  private readonly tables: Int32Array[];
  private readonly mask: number;

  constructor({ clues, weights }: AgreementData) {
    const steps = Buffer.from(weights, 'base64');
    this.mask = 2 ** Math.max(15, Math.ceil(Math.log2(2.5 * clues.length))) - 1;
    this.tables = Array.from({ length: FOLDS }, (_, fold) => {
      const table = new Int32Array(this.mask + 1);
      clues.forEach((clue, row) => {
        let at = clue & this.mask;
        while (table[at]) at = (at + 1) & this.mask;
        table[at] = (markOf(clue) << 16) | steps.readUInt16BE(row * WIDTH + 2 * fold);
      });
      return table;
    });
  }

  /** Sets the two log odds, by the models that never saw `fold`. */
  score(clues: Int32Array, count: number, fold: number, into: { agreement: number; contextAgreement: number }): void {
    const { mask } = this;
    const table = this.tables[fold];
    let all = 0;
    let context = 0;
    for (let i = 0; i < count; i++) {
      const mark = markOf(clues[i]);
      let at = clues[i] & mask;
      while (table[at] && table[at] >>> 16 !== mark) at = (at + 1) & mask;
      all += (table[at] << 16) >> 24;
      if (i >= VALUE_CLUES) context += (table[at] << 24) >> 24;
    }
    into.agreement = START + all * WEIGHT_STEP;
    into.contextAgreement = START + context * WEIGHT_STEP;
  }
}

const markOf = (clue: number): number => (clue >>> 14) | 1;

/** By AdaGrad. The examples' clues are overwritten with their rows. */
export function learnAgreement(examples: readonly AgreementExample[], random: Random): AgreementData {
  const uses = new Map<number, number>();
  for (const { clues } of examples) for (const clue of clues) uses.set(clue, (uses.get(clue) ?? 0) + 1);
  const common = [...uses].filter(([, count]) => count >= MIN_USES).sort((a, b) => b[1] - a[1]);
  const kept = common.slice(0, MAX_KEPT_CLUES).map(([clue]) => clue);
  const rows = new Map(kept.map((clue, row) => [clue, row * WIDTH]));
  for (const { clues } of examples) clues.forEach((clue, i) => (clues[i] = rows.get(clue) ?? -1));

  const weights = new Float32Array(kept.length * WIDTH);
  const squares = new Float32Array(kept.length * WIDTH).fill(0.5);
  const errors = new Float32Array(WIDTH);
  for (let pass = 0; pass < PASSES; pass++) {
    for (const { clues, fold, agrees, weight, teachesContext } of shuffled(examples, random)) {
      errors.fill(START);
      for (let i = 0; i < clues.length; i++) {
        const [row, step] = [clues[i], i < VALUE_CLUES ? 2 : 1];
        if (row >= 0) for (let model = 0; model < WIDTH; model += step) errors[model] += weights[row + model];
      }
      for (let model = 0; model < WIDTH; model++) {
        const learns = model >> 1 !== fold && (teachesContext || model % 2 === 0);
        errors[model] = learns ? weight * (Number(agrees) - sigmoid(errors[model])) : 0;
      }
      for (let i = 0; i < clues.length; i++) {
        const [row, step] = [clues[i], i < VALUE_CLUES ? 2 : 1];
        for (let model = 0; row >= 0 && model < WIDTH; model += step) {
          squares[row + model] += errors[model] * errors[model];
          weights[row + model] += (RATE * errors[model]) / Math.sqrt(squares[row + model]);
        }
      }
    }
  }
  const steps = Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))));
  const useful = kept.flatMap((clue, row) => {
    const own = steps.subarray(row * WIDTH, (row + 1) * WIDTH);
    return own.some((step) => Math.abs(step) > 1) ? [{ clue, own }] : [];
  });
  const packed = new Int8Array(useful.length * WIDTH);
  useful.forEach(({ own }, row) => packed.set(own, row * WIDTH));
  return { clues: useful.map(({ clue }) => clue), weights: Buffer.from(packed.buffer).toString('base64') };
}
