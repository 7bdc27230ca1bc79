import { wholeMatches } from '../../text/search.js';
import { type ParsedPair, type Value, valuesIn } from '../parse.js';
import { entryOf } from '../../util/frequencies.js';
import type { SlotData } from './data.js';
import type { ItemInPair } from './learn-words.js';

const MIN_UNSPELLED = 6;

const MAX_NAME_WORDS = 8;

const holds = (outer: Pick<Value, 'words'>, inner: Value): boolean =>
  wholeMatches(inner.words, outer.words).some(({ fit }) => fit === 'exact');

const shareWith = (name: Value, pairs: readonly ParsedPair[]): number =>
  pairs.filter((pair) => holds(pair, name)).length / (pairs.length || 1);

/**
 * Other names for the values of a slot that has many. Most texts that do not spell a value have its other name, far
 * more than the slot's other texts do, and some table has the two in one value, as in `A4 297 mm`. The last test keeps
 * out a mistake that a shop always makes.
 */
export function learnSynonyms(listings: readonly ItemInPair[]): SlotData['synonyms'] {
  const byKey = new Map<string, { value: Value; unspelledIn: ParsedPair[] }>();
  for (const { pair, item } of listings) {
    for (const value of valuesIn(item).filter(({ words }) => words.length <= MAX_NAME_WORDS)) {
      const { unspelledIn } = entryOf(byKey, value.key, () => ({ value, unspelledIn: [] }));
      if (item.matches[0]?.coverage !== 1) unspelledIn.push(pair);
    }
  }
  const values = [...byKey.values()].map(({ value }) => value);

  return [...byKey].flatMap(([key, { value, unspelledIn }]): SlotData['synonyms'] => {
    if (unspelledIn.length < MIN_UNSPELLED) return [];
    const longer = values.filter((other) => other !== value && holds(other, value));
    const isUsedInstead = (name: Value): boolean => {
      const share = shareWith(name, unspelledIn);
      if (share < Math.max(0.6, MIN_UNSPELLED / unspelledIn.length)) return false;
      const others = listings.filter(({ item }) => !holds(item.value, value) && !holds(item.value, name));
      return (
        share >=
        1.4 *
          shareWith(
            name,
            others.map(({ pair }) => pair),
          )
      );
    };
    // A part of the value is no other name for it: whether a part is enough is for matching to say.
    const names = values.filter(
      (name) => !holds(value, name) && longer.some((both) => holds(both, name)) && isUsedInstead(name),
    );
    return names.length ? [[key, names.map(({ text }) => text)]] : [];
  });
}
