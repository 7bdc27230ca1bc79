import { Parser } from '../align/parse.js';
import { entryOf } from '../util/frequencies.js';
import { pick, seededRandom } from '../util/random.js';
import type { LabelledPair, Truth } from '../pair/labelled.js';
import type { Item, Pair } from '../pair/pair.js';
import { wholeMatches } from '../text/search.js';

const SHARES = { dropped: 0.15, swapped: 0.15, planted: 0.1 };

/**
 * Labels with no labeller. Values that a text spells out are dropped from its table or swapped for another pair's, and
 * values that it does not have are planted. No model is used, so that two models can be scored on the same faults.
 * A planted value may in truth be contradicted, so even a perfect model scores under 100.
 */
export function corrupt(pairs: readonly Pair[], seed: number, parser = new Parser()): LabelledPair[] {
  const random = seededRandom(seed);
  const known = new Map<string, string[]>();
  for (const { mr } of pairs) for (const { slot, value } of mr) entryOf(known, slot, () => []).push(value);
  const slots = [...known.keys()];

  return pairs.map((pair) => {
    const { words } = parser.parse(pair);
    const isSpelled = (value: string): boolean =>
      wholeMatches(parser.value(value).words, words).some(({ fit }) => fit === 'exact');
    const mr: Item[] = [];
    const truth: Truth[] = [];
    for (const item of pair.mr) {
      const { slot, value } = item;
      const isPlain = pair.mr.filter((other) => other.slot === slot || other.value === value).length === 1;
      if (!isPlain || parser.value(value).members.length || !isSpelled(value)) {
        mr.push(item);
        continue;
      }
      const [lot, other] = [random(), pick(known.get(slot) ?? [], random)];
      if (lot < SHARES.dropped) truth.push({ slot, verdict: 'missing', accept: [value] });
      else {
        const isSwapped = lot < SHARES.dropped + SHARES.swapped && !isSpelled(other);
        mr.push(isSwapped ? { slot, value: other } : item);
        truth.push(isSwapped ? { slot, verdict: 'contradicted', accept: [value] } : { slot, verdict: 'supported' });
      }
    }
    if (slots.length && random() < SHARES.planted) {
      const slot = pick(slots, random);
      const values = Array.from({ length: 20 }, () => pick(known.get(slot) ?? [], random));
      if (!pair.mr.some((item) => item.slot === slot) && !values.some(isSpelled)) {
        mr.push({ slot, value: values[0] });
        truth.push({ slot, verdict: 'unmentioned' });
      }
    }
    return { ...pair, mr, truth };
  });
}
