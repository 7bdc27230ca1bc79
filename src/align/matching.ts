import { lengthOf, type Range } from '../text/compare.js';
import { isSameValue, numbersDiffer, shareWithin } from '../text/relation.js';
import { initialMatches, type Match, partialMatches, totalMatches, wholeMatches } from '../text/search.js';
import type { ParsedItem, ParsedPair, Value } from './parse.js';

/** How much a word tells: the rarer in texts, the more. */
export type WordWeight = (key: string) => number;

/** A match with this share of a value spells it. */
export const MOST_OF_VALUE = 0.5;

const isExact = ({ fit }: Match): boolean => fit === 'exact';

export const isSpelled = ({ matches }: ParsedItem): boolean =>
  matches.length > 0 && matches[0].coverage >= MOST_OF_VALUE;

/** Where the text spells the item's value: the exact places if there are any, else the next best. */
export function matchItem({ value, name }: ParsedItem, pair: ParsedPair, weightOf: WordWeight): Match[] {
  const { words, tokens, hedges } = pair;
  // A yes is stated by naming the slot, and a no by negating the name.
  if (value.truth !== undefined) {
    const content = name.words.filter(({ term }) => !term.isStopword);
    return wholeMatches(content, words).filter((match) => hedges.isAffirmed(match) === value.truth);
  }
  let whole = wholeMatches(value.words, words);
  if (value.members.length || value.synonyms.length) {
    const forms = [...value.synonyms, ...value.members.flatMap((member) => [member, ...member.synonyms])];
    whole = whole.concat(forms.flatMap((form) => wholeMatches(form.words, words)));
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

/** True if the item has the value, alone or in its list, in any spelling or unit. */
export function holds({ value: own }: Pick<ParsedItem, 'value'>, value: Value): boolean {
  if (own.truth !== undefined || value.truth !== undefined) return own.truth === value.truth;
  if (own.key === value.key || isSameValue(own.words, value.words)) return true;
  for (const other of own.members) if (holds({ value: other }, value)) return true;
  for (const { key } of own.synonyms) if (key === value.key) return true;
  return false;
}

/** The same, or the value is the words at `range`, which are the text's best spelling of the item's and have most of it. */
export function agrees(item: ParsedItem, range: Range, value: Value, { words }: ParsedPair): boolean {
  if (holds(item, value)) return true;
  if (!isSpelled(item) || value.truth !== undefined) return false;
  const best = item.matches[0].coverage;
  const isBest = item.matches.some(
    ({ from, to, coverage }) => from === range.from && to === range.to && coverage === best,
  );
  if (!isBest || shareWithin(words.slice(range.from, range.to), value.words) < 1) return false;
  if (best === 1 || shareWithin(value.words, item.value.words) === 1) return true;
  // `light oak veneer` has most of `light ash veneer`. If tables have both, they are two values.
  const isFromTables = value.words[0] !== words[range.from];
  return !isFromTables && !numbersDiffer(item.value.words, value.words);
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
