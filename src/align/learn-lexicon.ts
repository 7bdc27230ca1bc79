import { entryOf, Frequencies } from '../util/frequencies.js';
import { type Anchor, anchorsOf } from './anchors.js';
import { optionalWordsOf } from './slots/optional-words.js';
import { Lexicon } from './lexicon.js';
import type { ParsedPair } from './parse.js';
import { describeSlot, type ItemInPair, relateSlots } from './slots/learn.js';
import { markPlaceholders } from './slots/placeholders.js';
import { sameValuesOf } from './slots/same-values.js';
import { BLANK_SLOT, type SlotData, type SlotStatus } from './slots/slot.js';
import { countOf } from './tally.js';
import { learnWordings } from './wordings/learn.js';
import { USES } from './wordings/table.js';

/** The network learns a slot from at least this many stated values, which are this share of its items. */
const MIN_MATCHED = 4;
const MIN_MATCHED_SHARE = 0.06;
/** With fewer tables, that share says nothing. */
const MIN_TABLES = 20;

/** Reads the corpus's counts, and gives each pair's anchors under them. Its items are left matched. */
export function learnLexicon(pairs: readonly ParsedPair[]): { lexicon: Lexicon; anchors: Anchor[][] } {
  const listingsByKey = new Map<string, ItemInPair[]>();
  const texts = new Frequencies<string>();
  for (const pair of pairs) {
    for (const item of pair.items) entryOf(listingsByKey, item.name.key, () => []).push({ pair, item });
    for (const key of new Set(pair.words.map(({ term }) => term.key))) texts.add(key);
  }
  const keys = [...listingsByKey.keys()].sort();
  const listings = keys.map((key) => listingsByKey.get(key) as ItemInPair[]);
  const corpus = { pairs: pairs.length, frequencies: [...texts].filter(([, count]) => count > 2), wordings: [] };

  // Matching is done twice: the first time shows which words it should not wait for, and which values are one.
  const matchWith = (learned: Partial<SlotData>[]): void => {
    const matcher = new Lexicon({
      ...corpus,
      slots: keys.map((key, i) => ({ ...BLANK_SLOT, key, name: key, ...learned[i] })),
    });
    for (const pair of pairs) matcher.match(pair);
  };
  matchWith([]);
  const learned = listings.map((own) => ({ optionalWords: optionalWordsOf(own), sameValues: sameValuesOf(own) }));
  matchWith(learned);
  const slots = listings.map((own, i) => ({ ...describeSlot(own), ...learned[i] }));
  markPlaceholders(slots, listings);
  relateSlots(pairs, slots);
  const wordings = learnWordings(pairs, new Lexicon({ ...corpus, slots }).slots, listings);

  const lexicon = new Lexicon({ ...corpus, slots, wordings });
  const anchors = pairs.map((pair) => anchorsOf(pair, lexicon));
  pairs.forEach(({ items }, i) => {
    const firm = new Set(anchors[i].flatMap(({ slot, isFirm }) => (isFirm ? slot : [])));
    for (const { slot } of items) if (firm.delete(slot)) slots[slot].matched++;
  });
  for (const slot of slots) slot.status = statusOf(slot);
  // Stock numbers and the like would swell the model, and no text has them.
  const kept = wordings.filter(
    ({ slot, tally }) => countOf(tally, USES.found) || slots[slot].status !== 'never-stated',
  );
  return { lexicon: new Lexicon({ ...corpus, slots, wordings: kept }), anchors };
}

function statusOf({ pairs, matched, duplicateOf }: SlotData): SlotStatus {
  if (pairs >= MIN_TABLES && matched < MIN_MATCHED_SHARE * pairs) return 'never-stated';
  if (matched < MIN_MATCHED) return 'too-few';
  return duplicateOf === undefined ? 'learned' : 'duplicate';
}
