// What else lays claim to the words or the slot, what the table says, and what kind of slot it is.
import { valuesIn } from '../../../align/parse.js';
import { lengthOf, overlaps } from '../../../text/compare.js';
import { isHint } from '../../candidates/candidate.js';
import { isInPack } from '../../candidates/spans.js';
import type { Mention } from '../../mentions.js';
import { type ItemEvidence, type Question, shareOfValue } from '../../questions.js';
import {
  backsItem,
  capped,
  doubtsItem,
  either,
  type FeatureGroup,
  type FeatureValue,
  lowers,
  ofPlace,
  raises,
  shareOf,
} from '../feature.js';
import { slotCount, valueCount } from './corpus.js';
import { hedgeDistance } from './hedges.js';

const highest = (mentions: readonly Mention[], read: (mention: Mention) => number): number =>
  mentions.reduce((most, mention) => Math.max(most, read(mention)), 0);

export const otherSlots: FeatureGroup = {
  inFavour: 'no other slot has a better claim to the words',
  against: "the words may be another slot's",
  features: {
    claimed: lowers(
      ofPlace((_, { context, slot }, { places }) =>
        Math.min(
          ...places
            .slice(0, 4)
            .map((place) =>
              Math.max(
                0,
                ...context
                  .claimsOn(place, slot)
                  .map(({ item, match }) =>
                    slot.data.sharesWordsWith.includes(item.slot) ? 0.3 : match.fit === 'exact' ? 1 : 0.6,
                  ),
              ),
            ),
        ),
      ),
    ),
    valueIsListedElsewhere: lowers(
      ofPlace(({ valueHash }, { context, slot }) =>
        context.pair.items.some(
          (item) =>
            item.name.key !== slot.data.key &&
            item.value.truth === undefined &&
            valuesIn(item).some(({ hash }) => hash === valueHash),
        ),
      ),
    ),
    overOtherSlots: raises(
      ofPlace((_, { competitors }, { roughScore }) => roughScore - highest(competitors, (other) => other.roughScore)),
    ),
    overOtherSlotsInContext: raises(
      ofPlace(
        (place, { competitors }) =>
          place.contextAgreement + 5 - highest(competitors, ({ places }) => places[0].contextAgreement + 5),
      ),
    ),
    overLikelierSlots: raises(
      ofPlace((_, { competitors, context, slot }, { roughScore }) => {
        const weight = roughScore * context.fitOf(slot);
        return (
          weight / (weight + highest(competitors, (other) => other.roughScore * context.fitOf(other.places[0].slot)))
        );
      }),
    ),
  },
};

/** The slot's mentions of other values, in other words. */
const rivalsOf = ({ mentions, mention }: Question): Mention[] =>
  mentions
    .slice(0, 8)
    .filter(
      (other) =>
        other !== mention &&
        !isHint(other.places[0]) &&
        !(mention && other.places.some((place) => overlaps(place, mention.places[0]))),
    );

export const otherValues: FeatureGroup = {
  inFavour: 'the text gives the slot no better value',
  against: 'the text gives the slot other values too',
  features: {
    overRivals: raises((q) => (q.mention?.roughScore ?? 0) - (rivalsOf(q)[0]?.roughScore ?? 0)),
    rivalWeight: lowers((q) => rivalsOf(q).reduce((sum, { roughScore }) => sum + roughScore, 0)),
    isInList: either(
      ofPlace(({ from, to }, q) =>
        rivalsOf(q).some(
          ({ places, roughScore }) =>
            roughScore > 0.1 && places.some((other) => Math.max(other.from - to, from - other.to) <= 1),
        ),
      ),
    ),
  },
};

const ofItem =
  (read: (current: ItemEvidence, question: Question) => FeatureValue) =>
  (question: Question): FeatureValue =>
    question.current && read(question.current, question);

const FITS = { partial: 1, loose: 2, exact: 3 };

export const tableValue: FeatureGroup = {
  inFavour: "the text has the table's value",
  against: "the text lacks the table's value",
  ofChange: { inFavour: "the text does not bear out the table's value", against: "the table's value may hold too" },
  features: {
    matchFit: backsItem(ofItem(({ match }) => (match ? FITS[match.fit] : 0))),
    matchCoverage: backsItem(ofItem(({ match }) => match?.coverage ?? 0)),
    matchCharacters: backsItem(
      ofItem(({ match }, { context: { pair } }) =>
        match ? Math.min(12, pair.words[match.to - 1].end - pair.words[match.from].start) : 0,
      ),
    ),
    wordsFound: backsItem(ofItem(({ wordsFound }) => wordsFound)),
    lettersFound: backsItem(ofItem(({ lettersFound }) => lettersFound)),
    supportIsHint: either(ofItem(({ support }) => support && isHint(support.places[0]))),
    supportShare: backsItem(ofItem(({ support, item }) => (support ? shareOfValue(support.places[0], item) : 0))),
    supportRoughScore: backsItem(ofItem(({ support }) => support?.roughScore ?? 0)),
    supportOverRival: backsItem(ofItem(({ support, rival }) => (support?.roughScore ?? 0) - (rival?.roughScore ?? 0))),
    supportIsHedged: doubtsItem(ofItem(({ support }, { context }) => !!support && hedgeDistance(support, context) < 2)),
    matchIsAnotherValue: doubtsItem(ofItem(({ item }, { context }) => context.otherValueAt.has(item.matches[0]))),
    isMisfiled: doubtsItem(ofItem(({ item }, { context, slot }) => slot.isMisfiled(item.value.words, context.pair))),
    supportIsInPack: doubtsItem(
      ofItem(({ support }, { context: { pair } }) => !!support?.places.every((place) => isInPack(place, pair))),
    ),
    supportGivenElsewhere: doubtsItem(
      ofItem(({ support }, { context: { alignment }, slot }) =>
        support && alignment.hasMarginals && slot.isAligned
          ? Math.min(...support.places.map((place) => alignment.elsewhere(place, slot.index)))
          : undefined,
      ),
    ),
    itemShare: either(
      ofItem(({ item }, q) => shareOf(valueCount('valueListed', item.value.hash, q), slotCount('slotListed', q))),
    ),
    itemStatedShare: either(
      ofItem(({ item: { value } }, q) =>
        shareOf(valueCount('valueStated', value.hash, q), valueCount('valueListed', value.hash, q), 0.5),
      ),
    ),
    itemOpposedShare: either(
      ofItem(({ item: { value } }, q) =>
        shareOf(valueCount('valueOpposed', value.hash, q), valueCount('valueListed', value.hash, q)),
      ),
    ),
    itemLength: either(ofItem(({ item }) => Math.min(10, item.value.words.length))),
    itemIsList: either(ofItem(({ item }) => item.value.members.length > 0)),
    itemIsNumber: either(ofItem(({ item }) => item.value.words[0]?.term.kind === 'number')),
    relation: either(
      ofItem(({ item }, { mention, slot }) => {
        const relations = mention && valuesIn(item).map(({ words }) => slot.relation(words, mention.places[0].words));
        return relations && (relations.includes('related') ? 2 : Number(relations.includes('rival')));
      }),
    ),
    overlapsMatch: either(
      ofItem(({ item }, { mention }) => {
        const match = mention && item.matches.find((each) => overlaps(each, mention.places[0]));
        return mention && (match ? lengthOf(match) / lengthOf(mention.places[0]) : 0);
      }),
    ),
    amountGap: either(
      ofItem(({ item }, { mention, kind, current }) => {
        const other = kind === 'stated' ? current?.rival : mention;
        const [a, b] = [item.value.words[0]?.term, other?.places[0].words[0]?.term];
        if (!a?.amount || !b?.amount) return undefined;
        const sizes = a.unit && b.unit ? a.unit.sizes[0] / b.unit.sizes[0] : 1;
        return Math.abs(Math.log((a.amount * sizes) / b.amount));
      }),
    ),
  },
};

export const kindOfSlot: FeatureGroup = {
  inFavour: 'texts often state this slot',
  against: 'texts seldom state this slot plainly',
  features: {
    replaces: either(({ kind }) => kind === 'replace'),
    addsToListed: either(({ kind, current }) => kind === 'add' && current !== undefined),
    slotTables: either((q) => capped(slotCount('slotListed', q))),
    slotStatedShare: raises((q) => shareOf(slotCount('slotStated', q), slotCount('slotListed', q))),
    slotListShare: either(({ slot: { data } }) => data.listShare ?? Number(data.multiValued) / 2),
    slotDistinctShare: either(({ statistics, slot }) => statistics.profileOf(slot).distinctShare),
    slotTopShare: either(({ statistics, slot }) => statistics.profileOf(slot).topShare),
    slotQuantityShare: either(({ slot }) => slot.quantityShare),
    isYesOrNo: either(({ slot, current }) => slot.classifier?.isYesOrNo ?? current?.item.value.truth !== undefined),
  },
};
