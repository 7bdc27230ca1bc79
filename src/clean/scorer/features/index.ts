import type { Question } from '../../questions.js';
import type { Feature, FeatureGroup } from '../feature.js';
import * as corpus from './corpus.js';
import * as hedges from './hedges.js';
import * as table from './table.js';
import * as wording from './wording.js';

const GROUPS: FeatureGroup[] = [
  corpus.agreement,
  corpus.surroundings,
  corpus.network,
  corpus.familiarity,
  corpus.paraphrase,
  corpus.fit,
  wording.naming,
  hedges.negation,
  hedges.hedging,
  wording.edges,
  wording.form,
  wording.position,
  table.otherSlots,
  table.otherValues,
  table.tableValue,
  table.kindOfSlot,
];

export type NamedFeature = Feature & { name: string; group: FeatureGroup };

/** None names a word, a slot or a corpus. The fitted trees refer to them by name, so their order is free. */
export const FEATURES: NamedFeature[] = GROUPS.flatMap((group) =>
  Object.entries(group.features).map(([name, { read, direction }]) => ({ read, direction, name, group })),
);

export function featuresNamed(names: readonly string[]): NamedFeature[] {
  return names.map((name) => {
    const feature = FEATURES.find((each) => each.name === name);
    if (!feature) throw new Error(`The scorer needs the feature ${name}. Fit it again with npm run fit:scorer.`);
    return feature;
  });
}

/** Fills `values`, with NaN for what is unknown. */
export function readFeatures(
  question: Question,
  features = FEATURES,
  values: Float32Array = new Float32Array(features.length),
): Float32Array {
  for (let i = 0; i < features.length; i++) {
    const value = features[i].read(question);
    values[i] = typeof value === 'number' ? value : value === undefined ? NaN : value ? 1 : 0;
  }
  return values;
}
