import type { NoiseVerdict } from '../../pair/finding.js';
import type { Filter } from '../views/filter.js';
import type { ModelChange } from '../views/overview.js';

/** Some pairs, and how many of them have the verdict. */
export interface Share {
  pairs: number;
  hits: number;
}

/** What is watched: one verdict on one slot of a source or, where `slot` is null, on any of its slots. */
export interface Series {
  source: string;
  slot: string | null;
  verdict: NoiseVerdict;
}

/** A stretch of time in which a series was far above its usual rate. Times are in milliseconds. */
export interface Incident extends Series {
  /** The start of the bucket in which it began, and that bucket's width. */
  since: number;
  step: number;
  /** The end of the last bucket that has pairs of it. */
  lastAt: number;
  before: Share;
  during: Share;
  /** Absent while it is open. `settled` is a rate that stayed up for so long that it became the usual one. */
  end?: { at: number; kind: 'recovered' | 'settled' };
  /** A change of model at about `since`. */
  swap?: ModelChange;
}

/** How many more pairs have the verdict than would have at the usual rate. */
export function excessOf({ before, during }: Incident): number {
  return during.hits - (during.pairs * before.hits) / before.pairs;
}

/** What selects its pairs. */
export function filterOf({ source, slot, verdict, since, end }: Incident): Filter {
  return { source, slot: slot ?? undefined, verdict, during: `${since}-${end?.at ?? ''}` };
}
