import { NOISE_VERDICTS } from '../../pair/finding.js';
import { STATUSES } from '../../pair/finding-status.js';
import { changesIn } from '../counts/cells.js';
import type { Examples } from './examples.js';
import type { Filter } from './filter.js';
import type { Overview } from './overview.js';

/** How much of what a filter selects is in the sample. */
export interface Coverage {
  unit: 'pair' | 'change';
  sampled: number;
  /** Absent where the counts don't have this filter's total. */
  counted?: number;
  /** More may have been counted under `(other)`. */
  isLowerBound?: boolean;
}

/** `overview` and `examples` are those of the same filter. */
export function coverageOf(
  filter: Filter,
  { total, corrections, crowded }: Pick<Overview, 'total' | 'corrections' | 'crowded'>,
  { matching, findings }: Omit<Examples, 'pairs'>,
): Coverage {
  const { show, from, to } = filter;
  const verdict = NOISE_VERDICTS.find((each) => each === filter.verdict);
  const status = STATUSES.find((each) => each === show);
  const isLowerBound = crowded && (filter.source ?? filter.category) !== undefined;
  // A live sample is read a moment apart from the counts, and may be ahead of them.
  const of = (unit: Coverage['unit'], sampled: number, counted?: number): Coverage =>
    counted === undefined ? { unit, sampled } : { unit, sampled, counted: Math.max(sampled, counted), isLowerBound };

  if ((from ?? to) !== undefined) {
    const correction = corrections.find((each) => each.from === (from ?? null) && each.to === to);
    return of('change', findings, show === 'noisy' && filter.slot !== undefined ? correction?.count : undefined);
  }
  if (status || show === 'found') {
    return of('change', findings, total.itemised === total.pairs ? changesIn(total, { verdict, status }) : undefined);
  }
  if (show === 'noisy' || show === 'changed') return of('pair', matching, verdict ? undefined : total[show]);
  return of('pair', matching, total[verdict ?? 'pairs']);
}
