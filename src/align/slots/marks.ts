// What stands around some words and would, for most slots, mean that they are not the product's value.
import type { Range } from '../../text/compare.js';
import { HEDGE_KINDS, type HedgeKind } from '../../text/languages/language.js';
import { joinerOf } from '../../text/tokens.js';
import { Frequencies } from '../../util/frequencies.js';
import { isSpelled } from '../matching.js';
import type { ParsedPair } from '../parse.js';
import type { ItemInPair } from './learn.js';

const MIN_USES = 3;
const LEAST_SHARE = 0.1;
/** In words. */
const HEDGE_REACH = 3;

/** Where a number stands in dimensions or a range: `_x` is first, `x_x` between, `x_` last, and `_-` and `-_` are ends. */
export function pieceOf({ words, tokens }: ParsedPair, { from, to }: Range): string | undefined {
  const [before, after] = [words[from].index - 1, words[to - 1].index + 1].map((at) => joinerOf(tokens, at));
  const sign = (joiner: typeof before): string => (joiner === 'times' ? 'x' : joiner ? '-' : '');
  return before || after ? `${sign(before)}_${sign(after)}` : undefined;
}

function marksOf(pair: ParsedPair, range: Range): string[] {
  const isNear = (kind: HedgeKind): boolean =>
    kind !== 'negation' && Math.min(pair.hedges.before(kind, range), pair.hedges.after(kind, range)) < HEDGE_REACH;
  return [...HEDGE_KINDS.filter(isNear), pieceOf(pair, range) ?? []].flat();
}

/** The hedges and pieces with which texts often state the slot: `up to` a top speed, or the first of three sides. */
export function usualMarksOf(listings: readonly ItemInPair[]): string[] {
  const stated = listings.filter(({ item }) => isSpelled(item));
  const uses = new Frequencies<string>();
  for (const { pair, item } of stated) {
    // If the value is said plainly too, the table may have it from there.
    const [first, ...others] = item.matches.map((match) => marksOf(pair, match));
    for (const mark of first) if (others.every((marks) => marks.includes(mark))) uses.add(mark);
  }
  return [...uses].flatMap(([mark, count]) => (count >= Math.max(MIN_USES, LEAST_SHARE * stated.length) ? mark : []));
}
