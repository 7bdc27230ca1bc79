// Features of a whole question: how a mention compares with the text's others, and what the table says.
import { type ParsedItem, valuesIn } from '../../../align/parse.js';
import { LISTINGS } from '../../../align/slots/slot.js';
import { countOf, shareOf } from '../../../align/tally.js';
import { lengthOf, overlaps } from '../../../text/compare.js';
import { numbersDiffer, shareWithin } from '../../../text/relation.js';
import type { Token } from '../../../text/tokens.js';
import type { Candidate } from '../../candidate-set.js';
import type { Mention, Question } from '../../questions.js';
import {
  backsItem,
  doubtsItem,
  either,
  type FeatureGroup,
  type FeatureValue,
  lowers,
  raises,
  type Reader,
} from '../feature.js';
import { otherSlots, paraphrase } from './corpus.js';
import { position } from './text.js';

type Group = FeatureGroup<Question>;

const probabilityOf = (mention: Mention): number => (mention.length ? mention[0].probability : 0);

/** The mention's share of the probability, against the best candidate that has some of its words and passes the test. */
const overOverlapping =
  (test: (other: Candidate, own: Candidate) => boolean): Reader<Question> =>
  ({ mention, byWord }) => {
    if (!mention.length) return undefined;
    const own = mention[0];
    let most = 0;
    for (let at = own.from; at < own.to; at++)
      most = Math.max(most, byWord[at]?.find((other) => test(other, own))?.probability ?? 0);
    return own.probability / (own.probability + most);
  };

const isOtherValue = (other: Candidate, own: Candidate): boolean =>
  other.slot === own.slot && other.value.key !== own.value.key && (!own.item || other.item !== own.item);

const rivals: Group = {
  inFavour: 'the text gives the slot no better value',
  against: 'the text gives the slot other values too',
  features: {
    overRivals: raises(({ mention, ofSlot }) => {
      const isRival = (other: Candidate): boolean =>
        !mention.length || (isOtherValue(other, mention[0]) && !mention.some((own) => overlaps(own, other)));
      return probabilityOf(mention) - (ofSlot.find(isRival)?.probability ?? 0);
    }),
    overLonger: raises(overOverlapping((other, own) => isOtherValue(other, own) && lengthOf(other) > lengthOf(own))),
  },
};

const competitors: Group = {
  ...otherSlots,
  features: {
    overOtherSlots: raises(
      overOverlapping(
        (other, { slot }) => other.slot !== slot && !slot.data.sharesWordsWith.includes(other.slot.index),
      ),
    ),
    isListedElsewhere: lowers(({ mention: [own], slot, kind }, { pair }) =>
      pair.items.some(
        (item) =>
          item.slot !== slot.index &&
          (kind === 'add' || !slot.data.sharesWordsWith.includes(item.slot)) &&
          item.value.truth === undefined &&
          valuesIn(item).some(({ key }) => key === own?.value.key),
      ),
    ),
  },
};

/** Bounds the work for a long text. */
const MAX_PLACES = 16;

const hints: Group = {
  ...paraphrase,
  features: {
    // One paraphrase may state a value. Many in one text are a seller's template, all of whose words go with its tables.
    paraphraseCount: lowers(({ mention }) => {
      if (mention[0]?.wording?.source !== 'paraphrase') return 0;
      const isApart = ({ from, to }: Candidate, rank: number): boolean =>
        !mention.slice(0, rank).some((other) => overlaps(other, { from: from - 2, to: to + 2 }));
      const apart = mention.slice(0, MAX_PLACES).filter(isApart);
      return new Set(apart.flatMap(({ wording }) => (wording?.source === 'paraphrase' ? wording : []))).size;
    }),
  },
};

const prominence: Group = {
  ...position,
  features: { inTitle: raises(({ mention }, { pair }) => mention.some(({ from }) => pair.words[from].line === 0)) },
};

/** A change takes a table whose value means unknown for one that lacks the slot. */
const heldBy = ({ item, kind, slot }: Question): ParsedItem | undefined =>
  item && (kind === 'stated' || !slot.isPlaceholder(item.value)) ? item : undefined;

const ofItem =
  (read: (item: ParsedItem, question: Question) => FeatureValue): Reader<Question> =>
  (question) => {
    const item = heldBy(question);
    return item && read(item, question);
  };

/** Of the item's value and the new one; for `stated`, the likeliest other one. */
const ofBoth = (read: (item: ParsedItem, other: Candidate) => FeatureValue): Reader<Question> =>
  ofItem((item, { kind, mention, ofSlot }) => {
    const other = kind === 'stated' ? ofSlot.find((each) => !each.item) : mention[0];
    return other && read(item, other);
  });

/** The share of the item's words that are anywhere in the text, by their weight; for a list, of its best member. */
function wordsFound(item: ParsedItem, { slot, context }: Question): number {
  if (item.matches[0]?.coverage === 1) return 1;
  let most = 0;
  for (const { words } of valuesIn(item)) {
    let found = 0;
    let total = 0;
    for (const { term } of words) {
      const weight = term.isStopword ? 0.1 : context.lexicon.weightIn(slot, term.key);
      total += weight;
      if (context.hasStem(term.hash)) found += weight;
    }
    most = Math.max(most, total && found / total);
  }
  return most;
}

/** True if the text has the start of the item's value, and then another number: `Drive 600` for `Drive 450`. */
function goesOnWithOtherNumber({ item, support: [best], context: { pair } }: Question): boolean {
  if (!item || !best || best.match?.coverage === 1) return false;
  const next = pair.words[best.to] as Token | undefined;
  if (next?.term.kind !== 'number' || next.term.unit || next.clause !== pair.words[best.to - 1].clause) return false;
  return numbersDiffer(item.value.words, pair.words.slice(best.from, best.to + 1));
}

const otherNumbers = ofBoth((item, { value }) => numbersDiffer(item.value.words, value.words));

const FITS = { partial: 1, loose: 2, exact: 3 };

const tableValue: Group = {
  inFavour: "the text has the table's value",
  against: "the text lacks the table's value",
  ofChange: { inFavour: "the text does not bear out the table's value", against: "the table's value may hold too" },
  features: {
    support: backsItem(ofItem((_, { support }) => probabilityOf(support))),
    supportInSameWords: backsItem(
      ofItem((_, { support, mention }) => support.find((each) => overlaps(each, mention[0]))?.probability ?? 0),
    ),
    supportShare: backsItem(
      ofItem(({ value }, { support: [best] }) =>
        best ? (best.match?.coverage ?? shareWithin(value.words, best.value.words)) : 0,
      ),
    ),
    matchFit: backsItem(ofItem(({ matches }) => (matches.length ? FITS[matches[0].fit] : 0))),
    matchCoverage: backsItem(ofItem(({ matches }) => (matches.length ? matches[0].coverage : 0))),
    wordsFound: backsItem(ofItem(wordsFound)),
    itemSpelled: either(
      ofItem(({ value }, { slot, context: { pair } }) => {
        const tally = slot.values.get(value.key)?.tally;
        return shareOf(countOf(tally, LISTINGS.spelled, pair.fold), countOf(tally, LISTINGS.listed, pair.fold), 0.5);
      }),
    ),
    // A yes or a no, words, a bare number, or a quantity.
    itemKind: either(
      ofItem(({ value: { truth, words } }) =>
        truth !== undefined ? -1 : words[0]?.term.kind !== 'number' ? 0 : words[0].term.unit ? 2 : 1,
      ),
    ),
    // Words of the slot that give no known value are mostly a paraphrase of the table's.
    slotAligned: backsItem(({ slot, context: { alignment, pair } }) =>
      alignment.hasMarginals && slot.data.status === 'learned'
        ? alignment.peak({ from: 0, to: pair.words.length }, slot.index)
        : undefined,
    ),
    knownRival: doubtsItem(
      ofItem((_, { ofSlot }) => ofSlot.find((each) => !each.item && each.listings)?.probability ?? 0),
    ),
    oldWithinNew: backsItem(
      ofBoth((item, { value, slot }) =>
        shareWithin(
          item.value.words.filter(({ term }) => !slot.optionalWords.has(term.key)),
          value.words,
        ),
      ),
    ),
    numbersDiffer: doubtsItem(
      (question, context) => goesOnWithOtherNumber(question) || otherNumbers(question, context),
    ),
  },
};

const kindOfSlot: Group = {
  inFavour: 'texts often state this slot',
  against: 'texts seldom state this slot plainly',
  features: {
    // Filling an empty slot, replacing a value, or adding a further one.
    kind: either((question) => (!heldBy(question) ? 0 : question.kind === 'replace' ? 1 : 2)),
    slotListShare: either(({ slot }) => slot.data.listShare),
    slotSpelled: raises(({ slot }) => slot.spelledShare),
    slotMatched: raises(({ slot: { data } }) => shareOf(data.matched, data.pairs)),
    slotNamed: raises(({ slot }, context) =>
      context.namesOf(slot).reduce((most, { coverage }) => Math.max(most, coverage), 0),
    ),
  },
};

export const QUESTION_GROUPS = [rivals, competitors, hints, prominence, tableValue, kindOfSlot];
