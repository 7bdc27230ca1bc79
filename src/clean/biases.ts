// What answers teach: a logistic regression whose offset is the scorer's own log odds. It has a bias for each slot,
// each value and so on, and a Gaussian prior holds each near 0 until answers say otherwise.
import { type Change, type Proposal, slotKey, valueKey } from '../pair/change.js';

/** Log odds to add to a change, by feature. Plain data, kept in the model file. */
export type Biases = Record<string, number>;

/** A change that was answered. Its `confidence` is the scorer's, before any bias. */
export interface AnsweredChange extends Proposal {
  isRight: boolean;
}

/** Changes that agree in a feature's `key` share a bias. The narrower the feature, the further one answer moves it. */
const FEATURES: { name: string; variance: number; key: (change: Change) => string[] }[] = [
  { name: 'verdict', variance: 0.5, key: ({ verdict }) => [verdict] },
  { name: 'slot', variance: 1.5, key: ({ verdict, slot }) => [verdict, slotKey(slot)] },
  {
    name: 'value',
    variance: 2,
    key: ({ verdict, slot, after, before }) => [
      slotKey(slot),
      verdict === 'unmentioned' ? `-${valueKey(before)}` : valueKey(after),
    ],
  },
];

/** The prior variance of each of a change's features, in the order of `featuresOf`. */
export const PRIOR_VARIANCES = FEATURES.map(({ variance }) => variance);

const MOST_SWEEPS = 50;
const SETTLED = 1e-3;
/** Confidences are rounded, and no scorer is surer than this. */
const LEAST_DOUBT = 0.005;

export function featuresOf(change: Change): string[] {
  return FEATURES.map(({ name, key }) => [name, ...key(change)].join(' '));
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
