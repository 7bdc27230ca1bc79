// What answers teach: a logistic regression whose offset is the scorer's own log odds. It has a bias for each slot,
// each value and so on, and a Gaussian prior holds each near 0 until answers say otherwise.
import { type Change, type Proposal, valueKey } from '../pair/change.js';
import { slotKey } from '../pair/slot-name.js';

/** Log odds to add to a change, by feature. Plain data, kept in the model file. */
export type Biases = Record<string, number>;

/** A change that was answered. Its `confidence` is the scorer's, before any bias. */
export interface AnsweredChange extends Proposal {
  isRight: boolean;
}

/** `a 0` for `Windows 11`: a slot may be right where its value is a number, and wrong where it is a phrase. */
function shapeOf(value: string): string {
  return value
    .replace(/[\p{L}\p{M}]+/gu, 'a')
    .replace(/\d+/g, '0')
    .replace(/(a ?){3,}/, 'aaa')
    .slice(0, 8);
}

/**
 * Changes with one verdict that agree in a feature's `key` share a bias. The variances were chosen on the benchmark's
 * crawls. Model files keep biases under these names and keys, so a change to either needs a migration.
 */
const FEATURES: { name: string; variance: number; key: (slot: string, change: Change) => string }[] = [
  { name: 'all', variance: 0.3, key: () => '' },
  { name: 'slot', variance: 0.7, key: (slot) => slot },
  { name: 'shape', variance: 0.7, key: (slot, { after, before }) => `${slot} ${shapeOf(after ?? before ?? '')}` },
  { name: 'before', variance: 0.5, key: (slot, { before }) => `${slot} ${valueKey(before)}` },
  { name: 'after', variance: 1.5, key: (slot, { after, before }) => `${slot} ${valueKey(after ?? before)}` },
];

/** The prior variance of each of a change's features, in the order of `featuresOf`. */
export const PRIOR_VARIANCES = FEATURES.map(({ variance }) => variance);

const MOST_SWEEPS = 50;
const SETTLED = 1e-3;
/** Confidences are rounded, and one of 0 or 1 has no log odds. */
const LEAST_DOUBT = 1e-5;

export function featuresOf(change: Change): string[] {
  const slot = slotKey(change.slot);
  return FEATURES.map(({ name, key }) => `${change.verdict} ${name} ${key(slot, change)}`);
}

export function logOddsOf(confidence: number): number {
  const probability = Math.min(1 - LEAST_DOUBT, Math.max(LEAST_DOUBT, confidence));
  return Math.log(probability / (1 - probability));
}

export function probabilityOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** What to add to the log odds of a change. */
export function shiftOf(biases: Biases, change: Change): number {
  return featuresOf(change).reduce((sum, feature) => sum + (biases[feature] ?? 0), 0);
}

/** The most probable biases, by Newton steps on one at a time. */
export function fitBiases(examples: readonly AnsweredChange[]): Biases {
  const logOdds = examples.map(({ confidence }) => logOddsOf(confidence));
  const features = new Map<string, { variance: number; rows: number[]; bias: number }>();
  examples.forEach((example, row) =>
    featuresOf(example).forEach((name, kind) => {
      if (!features.has(name)) features.set(name, { variance: PRIOR_VARIANCES[kind], rows: [], bias: 0 });
      features.get(name)!.rows.push(row);
    }),
  );

  for (let sweep = 0, largest = Infinity; sweep < MOST_SWEEPS && largest > SETTLED; sweep++) {
    largest = 0;
    for (const feature of features.values()) {
      let [slope, curvature] = [-feature.bias / feature.variance, 1 / feature.variance];
      for (const row of feature.rows) {
        const probability = probabilityOf(logOdds[row]);
        slope += Number(examples[row].isRight) - probability;
        curvature += probability * (1 - probability);
      }
      // Where the scorer is sure and wrong the curvature is tiny, and a whole step would overshoot.
      const step = Math.max(-1, Math.min(1, slope / curvature));
      feature.bias += step;
      for (const row of feature.rows) logOdds[row] += step;
      largest = Math.max(largest, Math.abs(step));
    }
  }
  return Object.fromEntries([...features].map(([name, { bias }]) => [name, Math.round(bias * 1000) / 1000]));
}

/** Has the last word on the scorer's probability that a change is right. */
export type Steering = (change: Change, probability: number) => number;

/** `asSeen` gives the change in the user's terms, which is how answers name it, or nothing if it is ruled out. */
export function steeringOf(
  biases: Biases | undefined,
  asSeen: (change: Change) => Change | undefined = (change) => change,
): Steering {
  return (change, probability) => {
    const seen = asSeen(change);
    const shift = seen && biases ? shiftOf(biases, seen) : 0;
    return !seen ? 0 : shift === 0 ? probability : probabilityOf(logOddsOf(probability) + shift);
  };
}
