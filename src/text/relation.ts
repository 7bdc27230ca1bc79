// How two values of one slot stand to each other.
import { isAlike, isSame } from './compare.js';
import { mayBeDate } from './dates.js';
import type { Term } from './terms.js';
import type { Token } from './tokens.js';

export const isSameValue = (a: readonly Token[], b: readonly Token[]): boolean =>
  a.length === b.length && a.every(({ term }, i) => isSame(term, b[i].term));

/** True if `rough` is `exact` with decimals cut off, as 15 is of 15.6 and 15.0 is not, or a date's year. */
function roundsOff(rough: Term, exact: Term): boolean {
  if (exact.amount === undefined) return mayBeDate(rough, exact);
  if (rough.amount === undefined || (rough.unit && exact.unit && rough.unit !== exact.unit)) return false;
  return !/[.,]\d/.test(rough.surface) && Math.trunc(exact.amount) === rough.amount;
}

/** The share of the words of `part` that `whole` has too, if only more exactly. Stopwords do not count. */
export function shareWithin(part: readonly Token[], whole: readonly Token[]): number {
  let found = 0;
  let all = 0;
  for (const { term } of part) {
    if (term.isStopword) continue;
    all++;
    if (whole.some((other) => isAlike(term, other.term) || roundsOff(term, other.term))) found++;
  }
  return all && found / all;
}

/** True if each has a number that the other lacks: `Drive 450` and `Drive 600`. */
export function numbersDiffer(a: readonly Token[], b: readonly Token[]): boolean {
  const hasOwn = (one: readonly Token[], other: readonly Token[]): boolean =>
    one.some(({ term }) => term.kind === 'number' && !other.some((each) => isSame(term, each.term)));
  return hasOwn(a, b) && hasOwn(b, a);
}
