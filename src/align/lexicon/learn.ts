import { pick, type Random } from '../../util/random.js';
import { wholeMatches } from '../../text/search.js';
import { MatchIndex } from '../match-index.js';
import { type ParsedItem, type ParsedPair, type Parser, valuesIn } from '../parse.js';
import { entryOf, Frequencies } from '../../util/frequencies.js';
import { BLANK_SLOT, type LexiconData, type SlotData } from './data.js';
import { fewValues, learnEnum } from './learn-enum.js';
import { type Anchored, learnTriggers } from './learn-triggers.js';
import { learnPhrases } from './learn-phrases.js';
import { learnSynonyms } from './learn-synonyms.js';
import { learnWords, type ItemInPair } from './learn-words.js';
import { Lexicon } from './lexicon.js';

/** The network learns a slot from at least this many stated values, which are this share of its items beyond chance. */
const MIN_MATCHED = 4;
const MIN_MATCHED_SHARE = 0.06;
const WIDE_TABLE = 256;

/** Reads the corpus's counts. Each pair's items are left matched. */
export function learnLexicon(pairs: readonly ParsedPair[], parser: Parser, random: Random): Lexicon {
  const listingsByKey = new Map<string, ItemInPair[]>();
  const frequencies = new Frequencies<string>();
  for (const pair of pairs) {
    for (const item of pair.items) entryOf(listingsByKey, item.name.key, () => []).push({ pair, item });
    for (const key of new Set(pair.words.map(({ term }) => term.key))) frequencies.add(key);
  }
  const listings = [...listingsByKey.keys()].sort().map((key) => listingsByKey.get(key) as ItemInPair[]);
  const slots = listings.map((each) => describeSlot(each, parser));
  const data: LexiconData = {
    pairs: pairs.length,
    slots,
    frequencies: [...frequencies].filter(([, texts]) => texts > 2),
    phrases: [],
    cues: [],
  };

  // Each step reads the corpus with what the steps before it have found.
  let lexicon = new Lexicon(data, parser);
  for (const pair of pairs) lexicon.match(pair);
  data.phrases = learnPhrases(pairs, slots);
  slots.forEach((slot, index) => {
    Object.assign(slot, learnWords(listings[index]));
    if (!slot.choice) slot.synonyms = learnSynonyms(listings[index]);
  });

  lexicon = new Lexicon(data, parser);
  for (const pair of pairs) lexicon.match(pair);
  const anchored = (): Anchored[] => pairs.map((pair) => ({ pair, anchors: lexicon.anchors(pair) }));
  data.cues = learnTriggers(anchored(), lexicon);

  lexicon = new Lexicon(data, parser);
  const corpus = anchored().map((each) => ({ ...each, cues: lexicon.triggersIn(each.pair) }));
  for (const slot of lexicon.slots) {
    if (slot.classifier) slot.data.choice = learnEnum(slot, slot.classifier, corpus, lexicon, random);
  }
  classifySlots(
    corpus,
    lexicon,
    listings.map((each) => coincidenceRate(each, random)),
  );
  findSharedWords(pairs, slots);
  // Stock numbers and the like would swell the model, and no text has them.
  data.phrases = data.phrases.filter(({ slot, seen }) => seen > 0 || slots[slot].status !== 'never-stated');
  return new Lexicon(data, parser);
}

function describeSlot(listings: readonly ItemInPair[], parser: Parser): SlotData {
  const names = new Frequencies<string>();
  const categories = new Frequencies<string>();
  const held = new Map<ParsedPair, Set<string>>();
  const singles = new Set(listings.map(({ item }) => item.value.key));
  for (const { pair, item } of listings) {
    names.add(item.raw.slot);
    if (pair.category !== undefined && !held.has(pair)) categories.add(pair.category);
    // A comma makes a list only of values that also stand alone: `Acme, Inc.` is one value.
    const values = valuesIn(item).filter(({ key }) => singles.has(key));
    const keys = entryOf(held, pair, () => new Set<string>());
    for (const { key } of values.length ? values : [item.value]) keys.add(key);
  }
  const lists = [...held.values()].filter(({ size }) => size > 1).length;
  const multiValued = lists >= Math.max(2, 0.08 * held.size);
  const values = multiValued
    ? undefined
    : fewValues(
        listings.map(({ item }) => item),
        parser,
      );
  return {
    ...structuredClone(BLANK_SLOT),
    key: listings[0].item.name.key,
    name: names.ranked()[0][0],
    pairs: held.size,
    status: 'learned',
    multiValued,
    numberShare: listings.filter(({ item }) => item.value.words[0]?.term.kind === 'number').length / listings.length,
    listShare: lists / held.size,
    categories: [...categories],
    choice: values && { values, classes: values.map((_, index) => index), votes: [] },
  };
}

/** A table's slots are compared two by two. In a very wide one, that is worth doing only for slots that others have. */
const isCompared = (slot: number, { items }: ParsedPair, slots: readonly SlotData[]): boolean =>
  items.length <= WIDE_TABLE || slots[slot].pairs > 1;

function findSharedWords(pairs: readonly ParsedPair[], slots: SlotData[]): void {
  const [bothStated, shared] = [slots.map(() => new Frequencies<number>()), slots.map(() => new Frequencies<number>())];
  for (const pair of pairs) {
    const items = pair.items.filter((item) => item.matches[0]?.coverage >= 0.5 && isCompared(item.slot, pair, slots));
    const [stated, matches] = [new Frequencies<number>(), new MatchIndex({ ...pair, items })];
    for (const { slot } of items) stated.add(slot);
    for (const [a, ofA] of stated) for (const [b, ofB] of stated) if (a !== b) bothStated[a].add(b, ofA * ofB);
    for (const { slot, matches: own } of items) {
      const overlapping = new Set<ParsedItem>();
      for (const { from, to } of own)
        for (let at = from; at < to; at++)
          for (const { item } of matches.at(at)) if (item.slot !== slot) overlapping.add(item);
      for (const other of overlapping) shared[slot].add(other.slot);
    }
  }
  slots.forEach((slot, index) => {
    slot.sharesWordsWith = [...shared[index]]
      .filter(([other, count]) => count >= Math.max(2, 0.25 * bothStated[index].of(other)))
      .map(([other]) => other);
  });
}

/** How often a text spells the value of some other pair: a `2` is in most long texts. */
function coincidenceRate(listings: readonly ItemInPair[], random: Random): number {
  const draws = Array.from({ length: 200 }, () => [pick(listings, random), pick(listings, random)]).filter(
    ([a, b]) => a.item.value.key !== b.item.value.key,
  );
  return draws.filter(([a, b]) => wholeMatches(a.item.value.words, b.pair.words).length).length / (draws.length + 1);
}

function classifySlots(corpus: readonly Anchored[], lexicon: Lexicon, coincidenceRates: number[]): void {
  const { slots } = lexicon.data;
  const beside = slots.map(() => new Frequencies<number>());
  const alike = slots.map(() => new Frequencies<number>());
  for (const { pair, anchors } of corpus) {
    const listed = new Map(pair.items.map((item) => [item.slot, item.value]));
    const stated = new Set(
      anchors.filter(({ isFirm, item }) => isFirm && item.matches[0].coverage >= 0.4).map(({ slot }) => slot),
    );
    for (const trigger of lexicon.triggersIn(pair))
      if (trigger.isSure) for (const slot of trigger.slots) stated.add(slot);
    for (const slot of listed.keys()) slots[slot].matched += Number(stated.has(slot));
    const compared = [...listed].filter(([slot]) => isCompared(slot, pair, slots));
    for (const [slot, value] of compared) {
      for (const [other, otherValue] of compared) {
        if (other === slot) continue;
        beside[slot].add(other);
        if (value.truth === undefined && otherValue.key === value.key) alike[slot].add(other);
      }
    }
  }

  slots.forEach((slot, index) => {
    const copies = (other: number, same: number): boolean =>
      same >= Math.max(5, 0.5 * beside[index].of(other)) &&
      beside[index].of(other) >= 0.5 * slot.pairs &&
      (slots[other].matched - slot.matched || index - other) > 0;
    slot.duplicateOf = alike[index].ranked().find(([other, same]) => copies(other, same))?.[0];
    if (slot.matched < (MIN_MATCHED_SHARE + coincidenceRates[index]) * slot.pairs && slot.pairs >= 20)
      slot.status = 'never-stated';
    else if (slot.matched < MIN_MATCHED) slot.status = 'too-few';
    else if (slot.duplicateOf !== undefined) slot.status = 'duplicate';
    slot.beside = [...beside[index]];
  });
}
