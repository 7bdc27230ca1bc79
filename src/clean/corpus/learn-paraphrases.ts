import { phrasingsOf } from '../../align/lexicon/phrasings.js';
import type { ItemInPair } from '../../align/lexicon/learn-words.js';
import { type ParsedPair, type Value, valuesIn } from '../../align/parse.js';
import { entryOf, Frequencies } from '../../util/frequencies.js';
import { findOriginals } from './near-copies.js';
import type { Paraphrase } from './profile.js';

const MIN_USES = 4;
const MAX_PER_VALUE = 12;
/** In standard deviations: thousands of words are tried for each value. */
const LEAST_SIGNIFICANCE = 3.2;

/** Finds, for one slot, the words that texts have where they do not spell its value, and seldom beside its other values. */
export function paraphraseLearner(pairs: readonly ParsedPair[]): (listings: readonly ItemInPair[]) => Paraphrase[] {
  const ids = new Map<string, number>();
  const uses: number[] = [];
  const all = pairs.map(({ words }) => {
    const own = Int32Array.from(
      new Set(phrasingsOf(words).map(({ key }) => entryOf(ids, key, () => uses.push(0) - 1))),
    );
    for (const id of own) uses[id]++;
    return own;
  });
  const keys = [...ids.keys()];
  const phrasings = new Map(pairs.map((pair, i) => [pair, all[i].filter((id) => uses[id] >= MIN_USES)]));
  const [inSlot, inSpelled, inUnspelled] = [0, 1, 2].map(() => new Int32Array(keys.length));
  const count = (counts: Int32Array, among: Iterable<ParsedPair>, amount: number): void => {
    for (const pair of among) for (const id of phrasings.get(pair) as Int32Array) counts[id] += amount;
  };

  const originalOf = findOriginals(pairs);

  return (listingsOfSlot) => {
    // A seller's copies of one text are one witness, or every word of it would foretell the value.
    const witnesses = new Map(
      listingsOfSlot.map((each) => [`${originalOf.get(each.pair)} ${each.item.value.hash}`, each]),
    );
    const listings = [...witnesses.values()];
    const byValue = new Map<number, { value: Value; spelled: Set<ParsedPair>; unspelled: Set<ParsedPair> }>();
    for (const { pair, item } of listings) {
      for (const value of valuesIn(item)) {
        const entry = entryOf(byValue, value.hash, () => ({ value, spelled: new Set(), unspelled: new Set() }));
        // The spelled members of a list say nothing of the others, so such a pair is no evidence of a paraphrase.
        (item.matches[0]?.fit === 'exact' ? entry.spelled : entry.unspelled).add(pair);
      }
    }
    const wanted = [...byValue.values()].filter(({ unspelled }) => unspelled.size >= MIN_USES);
    if (!wanted.length) return [];
    const listed = new Set(listings.map(({ pair }) => pair));
    count(inSlot, listed, 1);
    const paraphrases = wanted.flatMap(({ value, spelled, unspelled }) => {
      count(inSpelled, spelled, 1);
      count(inUnspelled, unspelled, 1);
      const others = Math.max(0, listed.size - spelled.size - unspelled.size);
      const significance = new Frequencies<number>();
      const rates = (id: number): [own: number, other: number] => [
        inUnspelled[id] / unspelled.size,
        (Math.max(0, inSlot[id] - inSpelled[id] - inUnspelled[id]) + 0.5) / (others + 1),
      ];
      for (const pair of unspelled) {
        for (const id of phrasings.get(pair) as Int32Array) {
          if (inUnspelled[id] < MIN_USES || significance.has(id)) continue;
          const [own, other] = rates(id);
          const pooled = (own * unspelled.size + other * others) / (unspelled.size + others);
          const foretells = own >= 2 * other && inSpelled[id] + inUnspelled[id] >= 0.5 * inSlot[id];
          significance.set(
            id,
            foretells ? (own - other) / Math.sqrt(pooled * (1 - pooled) * (1 / unspelled.size + 1 / others)) : 0,
          );
        }
      }
      const found: Paraphrase[] = [];
      for (const [id, score] of significance.ranked()) {
        if (!(score >= LEAST_SIGNIFICANCE) || found.length === MAX_PER_VALUE) break;
        if (keys[id].split(' ').some((stem) => found.some(({ key }) => key === stem))) continue;
        const [own, other] = rates(id);
        const substitution = own / ((inSpelled[id] + own) / (spelled.size + 1));
        found.push({
          key: keys[id],
          value: value.text,
          lift: Math.round(own / other),
          substitution: spelled.size < MIN_USES ? undefined : Number(substitution.toPrecision(2)),
          significance: Math.round(score),
          slots: 0,
        });
      }
      count(inSpelled, spelled, -1);
      count(inUnspelled, unspelled, -1);
      return found;
    });
    count(inSlot, listed, -1);
    return paraphrases;
  };
}
