import type { Plan } from '../../src/model/methods.js';

/** How to undo each departure from the paper. docs/model.md describes them. */
export const DEPARTURES = {
  scorer: () => {}, // It is taken out of the trained model.
  'informed-labels': (plan) => (plan.labels = 'exact'),
  'hidden-items': (plan) => (plan.hyperparameters.hiddenItems = 0),
  decoys: (plan) => (plan.decoys = 0),
  'unknown-penalty': (plan) => (plan.hyperparameters.unknownPenalty = 0),
  'empty-item': (plan) => (plan.sizes.mayIgnoreItems = false),
  shapes: (plan) => (plan.sizes.shapeDims = 0),
} satisfies Record<string, (plan: Plan) => void>;

export type Departure = keyof typeof DEPARTURES;
