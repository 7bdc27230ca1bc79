import { pick, type Random } from '../../util/random.js';
import { overlaps } from '../../text/compare.js';
import { wholeMatches } from '../../text/search.js';
import { type ParsedPair, type Parser, valuesIn } from '../parse.js';
import { entryOf, Frequencies } from '../../util/frequencies.js';
import { BLANK_SLOT, type LexiconData, type SlotData } from './data.js';
import { fewValues, learnChoice } from './learn-choice.js';
import { type Anchored, learnCues } from './learn-cues.js';
import { learnPhrases } from './learn-phrases.js';
import { learnSynonyms } from './learn-synonyms.js';
import { learnWords, type Sighting } from './learn-words.js';
import { Lexicon } from './lexicon.js';

/** The network learns a slot from at least this many stated values, which are this share of its cells beyond chance. */
const MIN_MATCHED = 4;
const MIN_MATCHED_SHARE = 0.06;

/** Reads the corpus's counts. Each pair's cells are left matched. */
export function learnLexicon(pairs: readonly ParsedPair[], parser: Parser, random: Random): Lexicon {
  const sightingsByKey = new Map<string, Sighting[]>();
  const frequencies = new Frequencies<string>();
  for (const pair of pairs) {
    for (const cell of pair.cells) entryOf(sightingsByKey, cell.name.key, () => []).push({ pair, cell });
    for (const key of new Set(pair.words.map(({ term }) => term.key))) frequencies.add(key);
  }
  const sightings = [...sightingsByKey.keys()].sort().map((key) => sightingsByKey.get(key) as Sighting[]);
  const slots = sightings.map((each) => describeSlot(each, parser));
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
    Object.assign(slot, learnWords(sightings[index]));
    if (!slot.choice) slot.synonyms = learnSynonyms(sightings[index]);
  });

  lexicon = new Lexicon(data, parser);
  for (const pair of pairs) lexicon.match(pair);
  const anchored = (): Anchored[] => pairs.map((pair) => ({ pair, anchors: lexicon.anchors(pair) }));
  data.cues = learnCues(anchored(), lexicon);

  lexicon = new Lexicon(data, parser);
  const corpus = anchored().map((each) => ({ ...each, cues: lexicon.cuesIn(each.pair) }));
  for (const slot of lexicon.slots) {
    if (slot.choice) slot.data.choice = learnChoice(slot, slot.choice, corpus, lexicon, random);
  }
  classifySlots(
    corpus,
    lexicon,
    sightings.map((each) => chanceShare(each, random)),
  );
  findSharedWords(pairs, slots);
  // Stock numbers and the like would swell the model, and no text has them.
  data.phrases = data.phrases.filter(({ slot, seen }) => seen > 0 || slots[slot].status !== 'never-stated');
  return new Lexicon(data, parser);
}

function describeSlot(sightings: readonly Sighting[], parser: Parser): SlotData {
  const names = new Frequencies<string>();
  const categories = new Frequencies<string>();
  const held = new Map<ParsedPair, Set<string>>();
  const singles = new Set(sightings.map(({ cell }) => cell.value.key));
  for (const { pair, cell } of sightings) {
    names.add(cell.item.slot);
    if (pair.category !== undefined && !held.has(pair)) categories.add(pair.category);
    // A comma makes a list only of values that also stand alone: `Acme, Inc.` is one value.
    const values = valuesIn(cell).filter(({ key }) => singles.has(key));
    const keys = entryOf(held, pair, () => new Set<string>());
    for (const { key } of values.length ? values : [cell.value]) keys.add(key);
  }
  const lists = [...held.values()].filter(({ size }) => size > 1).length;
  const multiValued = lists >= Math.max(2, 0.08 * held.size);
  const values = multiValued
    ? undefined
    : fewValues(
        sightings.map(({ cell }) => cell),
        parser,
      );
  return {
    ...structuredClone(BLANK_SLOT),
    key: sightings[0].cell.name.key,
    name: names.ranked()[0][0],
    pairs: held.size,
    status: 'learned',
    multiValued,
    numberShare: sightings.filter(({ cell }) => cell.value.words[0]?.term.kind === 'number').length / sightings.length,
    listShare: lists / held.size,
    categories: [...categories],
    choice: values && { values, classes: values.map((_, index) => index), votes: [] },
  };
}

function findSharedWords(pairs: readonly ParsedPair[], slots: SlotData[]): void {
  const [bothStated, shared] = [slots.map(() => new Frequencies<number>()), slots.map(() => new Frequencies<number>())];
  for (const { cells } of pairs) {
    const stated = cells.filter(({ matches }) => matches[0]?.coverage >= 0.5);
    for (const a of stated) {
      for (const b of stated) {
        if (a.slot === b.slot) continue;
        bothStated[a.slot].add(b.slot);
        if (a.matches.some((match) => b.matches.some((other) => overlaps(match, other)))) shared[a.slot].add(b.slot);
      }
    }
  }
  slots.forEach((slot, index) => {
    slot.sharesWordsWith = [...shared[index]]
      .filter(([other, count]) => count >= Math.max(2, 0.25 * bothStated[index].of(other)))
      .map(([other]) => other);
  });
}

/** How often a text spells the value of some other pair: a `2` is in most long texts. */
function chanceShare(sightings: readonly Sighting[], random: Random): number {
  const draws = Array.from({ length: 200 }, () => [pick(sightings, random), pick(sightings, random)]).filter(
    ([a, b]) => a.cell.value.key !== b.cell.value.key,
  );
  return draws.filter(([a, b]) => wholeMatches(a.cell.value.words, b.pair.words).length).length / (draws.length + 1);
}

function classifySlots(corpus: readonly Anchored[], lexicon: Lexicon, chanceShares: number[]): void {
  const { slots } = lexicon.data;
  const beside = slots.map(() => new Frequencies<number>());
  const alike = slots.map(() => new Frequencies<number>());
  for (const { pair, anchors } of corpus) {
    const listed = new Map(pair.cells.map((cell) => [cell.slot, cell.value]));
    const stated = new Set(
      anchors.filter(({ isFirm, cell }) => isFirm && cell.matches[0].coverage >= 0.4).map(({ slot }) => slot),
    );
    for (const cue of lexicon.cuesIn(pair)) if (cue.isSure) for (const slot of cue.slots) stated.add(slot);
    for (const [slot, value] of listed) {
      slots[slot].matched += Number(stated.has(slot));
      for (const [other, otherValue] of listed) {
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
    if (slot.matched < (MIN_MATCHED_SHARE + chanceShares[index]) * slot.pairs && slot.pairs >= 20)
      slot.status = 'never-stated';
    else if (slot.matched < MIN_MATCHED) slot.status = 'too-few';
    else if (slot.duplicateOf !== undefined) slot.status = 'duplicate';
    slot.beside = [...beside[index]];
  });
}
