// What the tables show of each slot, before any wording is known.
import { entryOf, Frequencies, groupsBy } from '../../util/frequencies.js';
import { overlaps } from '../../text/compare.js';
import { isSpelled, MOST_OF_VALUE } from '../matching.js';
import { type ParsedItem, type ParsedPair, type Value, valuesIn } from '../parse.js';
import { addTo, countOf, emptyTally } from '../tally.js';
import { usualMarksOf } from './marks.js';
import { BLANK_SLOT, formOf, LISTINGS, logAmountOf, type SlotData, type ValueData, YES_OR_NO } from './slot.js';

export interface ItemInPair {
  pair: ParsedPair;
  item: ParsedItem;
}

/** A longer value is prose, which no other table will repeat. */
export const MAX_VALUE_WORDS = 10;
const MIN_AMOUNTS = 3;
/** A table's slots are compared two by two. In a wider one, that is done only for slots that other tables have. */
const WIDE_TABLE = 256;

const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const rounded = (number: number): number => Number(number.toPrecision(3));

/** `listings` are the slot's items in the whole corpus, which have been matched. */
export function describeSlot(listings: readonly ItemInPair[]): SlotData {
  const [names, languages] = [new Frequencies<string>(), new Frequencies<string>()];
  const singles = new Set(listings.map(({ item }) => item.value.key));
  const tally = emptyTally(LISTINGS);
  const byPair = groupsBy(listings, ({ pair }) => pair);
  let lists = 0;
  for (const [pair, own] of byPair) {
    names.add(own[0].item.raw.slot);
    languages.add(pair.parser.code);
    addTo(tally, LISTINGS.listed, pair.fold);
    if (own.some(({ item }) => isSpelled(item))) addTo(tally, LISTINGS.spelled, pair.fold);
    // A comma makes a list only of values that also stand alone: `Acme, Inc.` is one value.
    const held = own.flatMap(({ item }) => valuesIn(item).flatMap(({ key }) => (singles.has(key) ? key : [])));
    lists += Number(new Set(held).size > 1);
  }
  return {
    ...structuredClone(BLANK_SLOT),
    key: listings[0].item.name.key,
    name: names.ranked()[0][0],
    pairs: byPair.size,
    listShare: lists > 1 ? rounded(lists / byPair.size) : 0,
    tally,
    values: countValues(listings),
    languages: [...languages],
    usualMarks: usualMarksOf(listings),
    ...describeForms(listings),
  };
}

function countValues(listings: readonly ItemInPair[]): SlotData['values'] {
  const values = new Map<string, { spellings: Frequencies<string>; tally: ValueData['tally'] }>();
  for (const { pair, item } of listings) {
    for (const { key, text, words } of valuesIn(item)) {
      if (words.length > MAX_VALUE_WORDS) continue;
      const blank = { spellings: new Frequencies<string>(), tally: emptyTally(LISTINGS) };
      const { spellings, tally } = entryOf(values, key, () => blank);
      spellings.add(text.replace(/\p{Cf}/gu, '').trim());
      addTo(tally, LISTINGS.listed, pair.fold);
      if (isSpelled(item)) addTo(tally, LISTINGS.spelled, pair.fold);
    }
  }
  return [...values].map(([key, { spellings, tally }]) => [key, { spelling: spellings.ranked()[0][0], tally }]);
}

function describeForms(listings: readonly ItemInPair[]): Pick<SlotData, 'forms' | 'amounts' | 'valueWords'> {
  const [forms, stems] = [new Frequencies<string>(), new Frequencies<string>()];
  const logs = new Map<string, number[]>();
  const note = ({ words, truth }: Pick<Value, 'words' | 'truth'>): void => {
    if (!words.length) return;
    forms.add(truth === undefined ? formOf(words) : YES_OR_NO);
    const [{ term }] = words;
    if (term.amount !== undefined) entryOf(logs, term.unit?.base ?? '', () => []).push(logAmountOf(term));
  };
  for (const { pair, item } of listings) {
    valuesIn(item).forEach(note);
    for (const { term } of item.value.words) if (term.kind === 'word') stems.add(term.stem);
    if (!isSpelled(item)) continue;
    const [{ from, to }] = item.matches;
    note({ words: pair.words.slice(from, to), truth: item.value.truth });
  }
  const all = forms.total();
  const usual = (own: number[], middle = median(own)): [number, number] => [
    rounded(middle),
    rounded(own.reduce((sum, each) => sum + Math.abs(each - middle), 0.5) / own.length),
  ];
  return {
    forms: [...forms].map(([form, count]) => [form, rounded(count / all)]),
    amounts: [...logs].filter(([, own]) => own.length >= MIN_AMOUNTS).map(([base, own]) => [base, usual(own)]),
    valueWords: [...stems].flatMap(([stem, count]) => (count > 1 ? stem : [])),
  };
}

/** Fills in which slots stand in one table, which have the same words in texts, and which repeat another's value. */
export function relateSlots(pairs: readonly ParsedPair[], slots: SlotData[]): void {
  const [beside, alike, bothSpelled, shared] = [0, 1, 2, 3].map(() => slots.map(() => new Frequencies<number>()));
  const sharesWords = (a: ParsedItem, b: ParsedItem): boolean =>
    a.matches.some(
      (match) =>
        match.fit !== 'loose' && b.matches.some((other) => other.coverage >= MOST_OF_VALUE && overlaps(match, other)),
    );
  for (const { items } of pairs) {
    const compared = [...new Map(items.map((item) => [item.slot, item])).values()].filter(
      ({ slot }) => items.length <= WIDE_TABLE || slots[slot].pairs > 1,
    );
    for (const item of compared) {
      for (const other of compared) {
        if (other === item) continue;
        beside[item.slot].add(other.slot);
        if (item.value.truth === undefined && other.value.key === item.value.key) alike[item.slot].add(other.slot);
        if (!isSpelled(item) || !isSpelled(other)) continue;
        bothSpelled[item.slot].add(other.slot);
        // Two slots with one scale, such as high to low, often have the same value by chance.
        if (sharesWords(item, other)) shared[item.slot].add(other.slot, other.value.key === item.value.key ? 0.5 : 1);
      }
    }
  }
  const spelled = ({ tally }: SlotData): number => countOf(tally, LISTINGS.spelled);
  slots.forEach((slot, index) => {
    slot.beside = [...beside[index]];
    slot.sharesWordsWith = [...shared[index]].flatMap(([other, count]) =>
      count >= Math.max(2, 0.25 * bothSpelled[index].of(other)) ? other : [],
    );
    const copies = ([other, same]: [number, number]): boolean =>
      same >= Math.max(5, 0.5 * beside[index].of(other)) &&
      beside[index].of(other) >= 0.5 * slot.pairs &&
      (spelled(slots[other]) - spelled(slot) || index - other) > 0;
    slot.duplicateOf = alike[index].ranked().find(copies)?.[0];
  });
}
