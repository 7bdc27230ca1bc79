import { lengthOf, type Range } from '../text/compare.js';
import { initialMatches, type Match, partialMatches, totalMatches, wholeMatches } from '../text/search.js';
import type { ParsedItem, ParsedPair, Value } from './parse.js';

/** How much a word tells: the rarer in texts, the more. */
export type WordWeight = (key: string) => number;

const isExact = ({ fit }: Match): boolean => fit === 'exact';

/** Where the text spells the item's value: the exact places if there are any, else the next best. */
export function matchItem({ value, name }: ParsedItem, { words, tokens }: ParsedPair, weightOf: WordWeight): Match[] {
  // A yes or no is stated by naming the slot.
  if (value.truth !== undefined) {
    const content = name.words.filter(({ term }) => !term.isStopword);
    return wholeMatches(content, words);
  }
  let whole = wholeMatches(value.words, words);
  const forms: Value[] = [value];
  if (value.members.length || value.synonyms.length) {
    forms.push(...value.synonyms, ...value.members.flatMap((member) => [member, ...member.synonyms]));
    whole = whole.concat(forms.slice(1).flatMap((form) => wholeMatches(form.words, words)));
  }
  if (whole.some(isExact)) return whole.filter(isExact);

  if (value.words.length === 1 && value.words[0].term.kind === 'number') {
    return totalMatches(value.words, words, tokens).concat(whole);
  }
  if (!whole.length) whole = initialMatches(value.words, words);
  if (whole.length) return whole;
  const parts = value.members.length ? value.members : [value];
  return parts.flatMap((part) => partialMatches(part.words, words, weightOf)).sort((a, b) => b.coverage - a.coverage);
}

export interface Claim extends Range {
  slot: number;
  /** How sure the match is, from 0 to 1. */
  weight: number;
}

/**
 * Section 3.2: of matches that overlap, keeps those that cover the most words in all.
 * Claims on the very same words are kept or lost together.
 */
export function settle<T extends Claim>(claims: readonly T[], length: number): T[] {
  const byEnd = claims.toSorted((a, b) => a.to - b.to);
  const covered = new Float64Array(length + 1); // The most that can be covered before each word.
  const lastClaim = new Array<T | undefined>(length + 1);
  for (let to = 1, next = 0; to <= length; to++) {
    covered[to] = covered[to - 1];
    for (; next < byEnd.length && byEnd[next].to === to; next++) {
      const claim = byEnd[next];
      // The small charge makes one long match beat two that add up to it.
      const total = covered[claim.from] + lengthOf(claim) * claim.weight - 0.01;
      if (total > covered[to]) [covered[to], lastClaim[to]] = [total, claim];
    }
  }
  const winnerAt = new Map<number, T>();
  for (let to = length; to > 0; to = lastClaim[to]?.from ?? to - 1) {
    const claim = lastClaim[to];
    if (claim) winnerAt.set(to, claim);
  }
  return byEnd.filter(({ from, to }) => winnerAt.get(to)?.from === from);
}
