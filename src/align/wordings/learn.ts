// The wordings that a corpus's own tables teach.
import { shareWithin } from '../../text/relation.js';
import { overlaps } from '../../text/compare.js';
import type { Token } from '../../text/tokens.js';
import { entryOf, groupsBy } from '../../util/frequencies.js';
import { agrees, isSpelled } from '../matching.js';
import { type ParsedItem, type ParsedPair, type Value, valuesIn } from '../parse.js';
import { type ItemInPair, MAX_VALUE_WORDS } from '../slots/learn.js';
import type { Slot } from '../slots/slot.js';
import { addTo, countOf } from '../tally.js';
import { fillersIn } from './blanks.js';
import { Drafts } from './draft.js';
import { findParaphrases } from './paraphrases.js';
import { type Hit, valueOf } from './hits.js';
import { liftOf, precisionOf, redundancyOf, stemsOf, USES, type Wording, WordingTable } from './table.js';

/** A wording with a blank is kept from this many uses, and this share of the slot's tables. */
const MIN_USES = 2;
const MIN_SHARE = 1 / 400;
/** With less, a blank would be tried in most texts, and hardly ever be right. */
const LEAST_PRECISION = 0.08;

/** Of a paraphrase. */
const LEAST_LIFT = 4;
/** A smaller difference in precision does not tell which of two slots the words state. */
const CLEARLY_BETTER = 0.2;

const saysNoMore = (value: Value, words: readonly Token[], { optionalWords }: Slot): boolean =>
  shareWithin(
    value.words.filter(({ term }) => !optionalWords.has(term.key)),
    words,
  ) === 1;

function draftWordings(pairs: readonly ParsedPair[], slots: Slot[], listings: ItemInPair[][]): Wording[] {
  const drafts = new Drafts();
  const spellings = slots.map(() => new Set<string>());
  const addSpelling = (slot: number, words: readonly Token[], value: string | undefined): void => {
    const stems = stemsOf(words);
    if (words.length > MAX_VALUE_WORDS || words.every(({ term }) => term.isStopword)) return;
    spellings[slot].add(stems.join());
    drafts.add({ words: stems, slot, value, source: 'spelling' });
  };
  for (const { items } of pairs)
    for (const item of items)
      for (const { key, words, truth } of valuesIn(item))
        if (
          truth === undefined &&
          !slots[item.slot].values.get(key)?.isPlaceholder &&
          !spellings[item.slot].has(stemsOf(words).join())
        )
          addSpelling(item.slot, words, slots[item.slot].values.get(key)?.spelling);

  for (const pair of pairs) {
    const fillers = fillersIn(pair);
    for (const { slot, value, matches } of pair.items.filter(isSpelled)) {
      const best = matches.filter(({ coverage }) => coverage === matches[0].coverage);
      const words = pair.words.slice(best[0].from, best[0].to);
      if (value.truth !== undefined) {
        drafts.add({ words: stemsOf(words), slot, value: pair.parser.truthValue(true).text, source: 'spelling' });
        continue;
      }
      for (const match of best) drafts.addAround(pair, fillers, match, slot, value);
      if (words.length > MAX_VALUE_WORDS || spellings[slot].has(stemsOf(words).join())) continue;
      const draft = drafts.add({ words: stemsOf(words), slot, source: 'spelling' });
      // The text's words may stand for the table's spelling, if that says no more than they do.
      const spelling = slots[slot].values.get(value.key)?.spelling;
      if (spelling !== undefined && (best[0].coverage === 1 || saysNoMore(value, words, slots[slot])))
        (draft.values ??= []).push(spelling);
    }
  }
  for (const wording of findParaphrases(pairs, slots, listings)) drafts.add(wording);
  listings.forEach((own, slot) => conversionsOf(own, slot).forEach((wording) => (drafts.add(wording).uses = Infinity)));

  return drafts.finish(
    ({ wording, uses }) =>
      wording.source !== 'blank' || uses >= Math.max(MIN_USES, MIN_SHARE * slots[wording.slot].data.pairs),
  );
}

/** The pairs have been matched. `listings` are their items, by slot. */
export function learnWordings(pairs: readonly ParsedPair[], slots: Slot[], listings: ItemInPair[][]): Wording[] {
  const wordings = draftWordings(pairs, slots, listings);
  const table = new WordingTable(wordings);
  for (const pair of pairs)
    count(
      pair,
      table.find(pair, fillersIn(pair), () => true),
      slots,
    );
  const sameWords = groupsBy(wordings, ({ words }) => words.join(' '));
  return wordings.filter((wording) => {
    const isPrecise = precisionOf(wording) >= LEAST_PRECISION;
    if (wording.source === 'blank') return isPrecise && countOf(wording.tally, USES.agreed) > 0;
    if (wording.source === 'spelling') return true;
    const slot = slots[wording.slot];
    const value = listings[wording.slot][0].pair.parser.value(wording.value as string);
    // Matching says how much of a value is enough.
    const isPartOfValue = wording.words.every((word) => value.words.some(({ term }) => term.stem === word));
    const onlyGoesWithIt = redundancyOf(wording, slot.spelledShare) > 0.8;
    const meansAnother = sameWords.get(wording.words.join(' '))?.some((other) => isBetter(other, wording, slot));
    const tells = isPrecise && liftOf(wording, slot, value, pairs.length) >= LEAST_LIFT;
    return tells && !isPartOfValue && !onlyGoesWithIt && !meansAnother;
  });
}

/** True if the same words foretell a competing slot better: `Touring` is an estate car, and only often a certain model. */
const isBetter = (other: Wording, wording: Wording, slot: Slot): boolean =>
  slot.competesWith(other.slot) && precisionOf(other) > precisionOf(wording) + CLEARLY_BETTER;

/** A text counts once for each wording and value. */
function count(pair: ParsedPair, hits: readonly Hit[], slots: readonly Slot[]): void {
  const { fold } = pair;
  const itemsOf = groupsBy(pair.items, ({ slot }) => slot);
  for (const [wording, own] of groupsBy(hits, (hit) => hit.wording)) {
    const { tally } = wording;
    const items = itemsOf.get(wording.slot);
    if (!items) {
      addTo(tally, USES.found, fold);
      continue;
    }
    const read = own.map((hit) => ({ hit, value: valueOf(hit, pair) }));
    for (const same of groupsBy(read, ({ value }) => value.key).values()) {
      const item = items.find((each) => same.some(({ hit, value }) => agrees(each, hit, value, pair)));
      const isSpelledElsewhere = (each: ParsedItem): boolean =>
        isSpelled(each) && !each.matches.some((match) => same.some(({ hit }) => overlaps(match, hit)));
      addTo(tally, USES.found, fold);
      if (!item && slots[wording.slot].isPlaceholder(items[0].value)) continue;
      addTo(tally, USES.listed, fold);
      if (item) addTo(tally, USES.agreed, fold);
      if (item ? isSpelledElsewhere(item) : items.some(isSpelledElsewhere))
        addTo(tally, item ? USES.redundant : USES.opposed, fold);
    }
  }
}

const MIN_CONVERSIONS = 3;

/** Where tables have bare numbers and texts another unit, the factor is a ratio of the two that most pairs bear out. */
function conversionsOf(listings: readonly ItemInPair[], slot: number): Omit<Wording, 'tally'>[] {
  const byUnit = new Map<string, { ratio: number; listed: number }[]>();
  for (const { pair, item } of listings) {
    const { words } = item.value;
    if (words.length !== 1 || words[0].term.unit || !words[0].term.amount) continue;
    const listed = words[0].term.amount;
    for (const { term } of pair.words)
      if (term.unit && term.amount)
        entryOf(byUnit, term.unit.name, () => []).push({ ratio: listed / term.amount, listed });
  }
  return [...byUnit].flatMap(([unit, all]): Omit<Wording, 'tally'> | [] => {
    const factor = all.sort((a, b) => a.ratio - b.ratio)[all.length >> 1].ratio;
    const near = all.filter(({ ratio }) => Math.abs(ratio / factor - 1) < 0.02);
    const isBorneOut =
      near.length >= 0.6 * all.length && new Set(near.map(({ listed }) => listed)).size >= MIN_CONVERSIONS;
    return isBorneOut && factor !== 1
      ? { words: [`_#${unit}`], slot, value: '#', source: 'blank', factor: Number(factor.toPrecision(4)) }
      : [];
  });
}
