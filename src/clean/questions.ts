// What the scorer is asked about one pair: is each item stated, and is each possible change right?
import { holdsSeveral, type Slot } from '../align/lexicon/slot.js';
import { type ParsedItem, valuesIn } from '../align/parse.js';
import { isAlike, overlaps } from '../text/compare.js';
import type { Match } from '../text/search.js';
import type { Term } from '../text/terms.js';
import {
  agreesWith,
  type Candidate,
  probabilityOfValue,
  hasValueOf,
  isHint,
  isRivalOf,
  SOURCES,
} from './candidates/candidate.js';
import type { PairContext } from './context.js';
import type { Statistics } from './corpus/statistics.js';
import { LEAST_ROUGH_SCORE, type Mention } from './mentions.js';

/** The scorer's time goes to each slot's best few mentions. The benchmark's ceiling counts what this loses. */
const SHORTLIST = 4;
/** An item is compared with this many of its slot's mentions, and with any that spell it. */
const MAX_COMPARED = 64;

/** What the text has for one item of the table. */
export interface ItemEvidence {
  item: ParsedItem;
  /** The best place where the text spells its value, or a part. */
  match: Match | undefined;
  /** The best mention of its value, or of a part or a variant of it. */
  support: Mention | undefined;
  /** The most promising mention of any other value, in other words. */
  rival: Mention | undefined;
  /** The share of its words that are anywhere in the text, by their weight; for a list, of its best member. */
  wordsFound: number;
  /** The same, with its numbers left out. */
  lettersFound: number;
}

/** Everything that features may look at. */
export interface Question {
  kind: 'stated' | 'replace' | 'add';
  context: PairContext;
  statistics: Statistics;
  slot: Slot;
  /** The item that is asked about or replaced; for an addition, the best stated item that the slot already has. */
  current: ItemEvidence | undefined;
  /** The new value; for `stated`, the item's support. */
  mention: Mention | undefined;
  /** All the slot's mentions. */
  mentions: readonly Mention[];
  /** The other slots' shortlisted mentions that share a word with this one's best place. */
  competitors: readonly Mention[];
}

export interface Questions {
  /** One for each item, in order. */
  items: Question[];
  changes: Question[];
}

export function questionsOf(context: PairContext, bySlot: Map<Slot, Mention[]>, statistics: Statistics): Questions {
  const { pair, lexicon } = context;
  const shortlists = [...bySlot]
    .sort(([a], [b]) => a.index - b.index)
    .map(([slot, mentions]) => ({
      slot,
      shortlist: mentions.filter(({ roughScore }) => roughScore >= LEAST_ROUGH_SCORE),
    }));
  const atWord = new Array<Mention[] | undefined>(pair.words.length);
  for (const { shortlist } of shortlists)
    for (const mention of shortlist.slice(0, SHORTLIST))
      for (const place of mention.places)
        for (let at = place.from; at < place.to && !isHint(place); at++) (atWord[at] ??= []).push(mention);

  const ask = (
    kind: Question['kind'],
    slot: Slot,
    current: ItemEvidence | undefined,
    mention: Mention | undefined,
  ): Question => {
    const competitors: Mention[] = [];
    const place = mention?.places[0];
    for (let at = place?.from ?? 0; place && at < place.to; at++)
      for (const other of atWord[at] ?? []) if (other.places[0].slot !== slot) competitors.push(other);
    return { kind, context, statistics, slot, current, mention, mentions: bySlot.get(slot) ?? [], competitors };
  };
  const stems = new Set(pair.words.map(({ term }) => term.hash));
  const items = pair.items.map((item) => {
    const slot = lexicon.slotOf(item);
    const evidence = evidenceFor(item, bySlot.get(slot) ?? [], context, stems);
    return ask('stated', slot, evidence, evidence.support);
  });

  const changes = shortlists.flatMap(({ slot, shortlist }) => {
    if (!shortlist.length) return [];
    const own = context.items.has(slot) ? items.flatMap((each) => (each.slot === slot && each.current) || []) : [];
    const [best] = own.sort(
      (a, b) => (b.support?.roughScore ?? 0) - (a.support?.roughScore ?? 0) || a.item.value.hash - b.item.value.hash,
    );
    const isOneValue = own.every(({ item }) => item.value.hash === best.item.value.hash);
    const kinds: Question['kind'][] = [];
    if (best && isOneValue && !holdsSeveral(slot.data)) kinds.push('replace');
    if (!best || !isOneValue || slot.data.multiValued) kinds.push('add');
    const isNew = ({ places, sources }: Mention): boolean =>
      (sources !== SOURCES.table || places[0].value?.truth !== undefined) &&
      !own.some(({ item }) => agreesWith(places[0], item));
    const asked: Mention[] = [];
    for (const mention of shortlist) if (asked.length < SHORTLIST && isNew(mention)) asked.push(mention);
    return asked.flatMap((mention) => kinds.map((kind) => ask(kind, slot, best, mention)));
  });
  return { items, changes };
}

/** How much of the item's value the candidate gives, from 0 to 1. */
export function shareOfValue(place: Candidate, item: ParsedItem): number {
  const { slot, valueProbabilities, match, span: words } = place;
  if (hasValueOf(place, item)) return 1;
  const listed = slot.classifier?.indexOf(item.value) ?? -1;
  if (valueProbabilities && listed >= 0) return probabilityOfValue(valueProbabilities, slot, listed);
  if (item.value.truth !== undefined || isHint(place)) return 0;
  if (match && item.matches.includes(match)) return isRivalOf(place, item) ? 0 : match.coverage;
  const isRelated = valuesIn(item).some(
    (value) =>
      value.words.some(({ term }) => !term.isStopword && words.some((word) => isAlike(term, word.term))) &&
      slot.relation(value.words, words) === 'related',
  );
  return isRelated ? 0.3 : 0;
}

function evidenceFor(
  item: ParsedItem,
  mentions: readonly Mention[],
  { lexicon, otherValueAt, pair }: PairContext,
  stems: Set<number>,
): ItemEvidence {
  const slot = lexicon.slotOf(item);
  // A yes or a no is matched by its slot's name, which states it only if the negation agrees.
  const { truth } = item.value;
  const match = item.matches.find((each) =>
    truth === undefined ? !otherValueAt.has(each) : pair.hedges.isNegated(each) !== truth,
  );
  const otherValues = item.matches.flatMap((match) => otherValueAt.get(match) ?? []);
  let [support, bestRank]: [Mention | undefined, number] = [undefined, 0];
  const unrelated: Mention[] = [];
  for (let at = 0; at < mentions.length; at++) {
    const mention = mentions[at];
    const place = mention.places[0];
    if (at >= MAX_COMPARED && place.valueHash !== item.value.hash && !item.matches.includes(place.match as Match))
      continue;
    const share = otherValues.some((other) => overlaps(other, place)) ? 0 : shareOfValue(place, item);
    const rank = share * (mention.roughScore + (isHint(place) ? 0 : 0.3));
    if (share < (place.valueProbabilities ? 0.2 : 0.01)) unrelated.push(mention);
    else if (rank > bestRank) [support, bestRank] = [mention, rank];
  }
  const shareFound = (counts: (term: Term) => boolean): number =>
    valuesIn(item).reduce(
      (most, { words }) => {
        let [found, total] = [0, 0];
        for (const { term } of words) {
          const weight = !counts(term) ? 0 : term.isStopword ? 0.1 : lexicon.weightIn(slot, term.key);
          total += weight;
          if (stems.has(term.hash)) found += weight;
        }
        return Math.max(most, total && found / total);
      },
      Number(match?.coverage === 1),
    );
  const rival = unrelated.find(({ places }) => !support || !overlaps(places[0], support.places[0]));
  return {
    item,
    match,
    support,
    rival,
    wordsFound: shareFound(() => true),
    lettersFound: shareFound(({ kind }) => kind === 'word'),
  };
}
