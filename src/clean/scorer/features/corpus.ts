// Features of some words, as a value of a slot: what the corpus, the readings and the network say of them.
import { formOf, LISTINGS, logAmountOf, type Slot } from '../../../align/slots/slot.js';
import { countOf, FOLDS, shareOf } from '../../../align/tally.js';
import { precisionOf, redundancyOf, usageOf, USES, type Wording } from '../../../align/wordings/table.js';
import { abbreviates, lengthOf, phraseKey } from '../../../text/compare.js';
import { shareWithin } from '../../../text/relation.js';
import type { Token } from '../../../text/tokens.js';
import type { Candidate } from '../../candidate-set.js';
import type { PairContext } from '../../context.js';
import { either, type FeatureGroup, lowers, raises, type Reader } from '../feature.js';

type Group = FeatureGroup<Candidate>;

/** Reads one of the candidate's wordings, with the pair's own fold left out. */
const ofWording =
  (
    role: 'wording' | 'frame' | 'quotedWording' | 'quotedFrame',
    read: (wording: Wording, fold: number, candidate: Candidate, context: PairContext) => number,
  ): Reader<Candidate> =>
  (candidate, context) => {
    const wording = candidate[role];
    return wording && read(wording, context.foldFor(wording), candidate, context);
  };

/** The share of the slot's tables that have the value, whatever their texts say. */
const chanceOf = ({ listings, slot }: Candidate, fold: number): number =>
  shareOf(countOf(listings, LISTINGS.listed, fold), countOf(slot.data.tally, LISTINGS.listed, fold) + 1);

function overChance(wording: Wording, fold: number, candidate: Candidate): number {
  const chance = chanceOf(candidate, fold);
  return (precisionOf(wording, fold) - chance) / (1 - chance);
}

/** The log of how much commoner the value is in tables whose text has the words than in all. */
function usageOverChance({ tally }: Wording, fold: number, { listings }: Candidate, { lexicon }: PairContext): number {
  const share = (countOf(listings, LISTINGS.listed, fold) + 0.5) / (lexicon.data.pairs * (1 - 1 / FOLDS));
  return Math.log((countOf(tally, USES.agreed, fold) + 0.5) / (countOf(tally, USES.found, fold) * share + 0.5));
}

const spanOf = ({ from, to }: Candidate, { pair }: PairContext): Token[] => pair.words.slice(from, to);

const isVerbatim = ({ match, value, from }: Candidate, { pair }: PairContext): boolean =>
  match?.coverage === 1 || value.words[0] === pair.words[from];

const tables: Group = {
  inFavour: 'other tables agree with these words',
  against: 'other tables seldom bear these words out',
  features: {
    wordingPrecision: raises(ofWording('wording', precisionOf)),
    wordingUsage: raises(ofWording('wording', usageOf)),
    usageOverChance: raises(ofWording('wording', usageOverChance)),
    wordingOverChance: raises(ofWording('wording', overChance)),
    wordingRedundancy: lowers(
      ofWording('wording', (wording, fold, { slot }) => redundancyOf(wording, slot.spelledShare, fold)),
    ),
  },
};

const readings: Group = {
  inFavour: 'readings of other listings took these words so',
  against: 'readings of other listings seldom took these words so',
  features: {
    quotedPrecision: raises(ofWording('quotedWording', precisionOf)),
    quotedFramePrecision: raises(ofWording('quotedFrame', precisionOf)),
  },
};

const surroundings: Group = {
  inFavour: "the words around it are those that stand around this slot's values",
  against: "the words around it are unlike those around this slot's values",
  features: {
    framePrecision: raises(ofWording('frame', precisionOf)),
    frameUsage: raises(ofWording('frame', usageOf)),
    frameOverChance: raises(ofWording('frame', overChance)),
  },
};

const aligned =
  (read: Reader<Candidate>): Reader<Candidate> =>
  (candidate, context) =>
    context.alignment.hasMarginals && candidate.slot.data.status === 'learned' ? read(candidate, context) : undefined;

/** The network knows a slot well from about e⁶ = 400 stated values. */
const WELL_KNOWN = 6;

const trustIn = ({ data }: Slot): number => Math.min(1, Math.log(data.matched + 1) / WELL_KNOWN);

const network: Group = {
  inFavour: 'the network aligns these words with the slot',
  against: 'the network does not align these words with the slot',
  features: {
    networkMean: raises(aligned((candidate, { alignment }) => alignment.mean(candidate, candidate.slot.index))),
    networkPeak: raises(aligned((candidate, { alignment }) => alignment.peak(candidate, candidate.slot.index))),
    networkMargin: raises(
      aligned((candidate, { alignment }) => {
        const { slot } = candidate;
        const others = alignment.meanAmong(candidate, (other) => other !== slot.index);
        return (alignment.mean(candidate, slot.index) - others) * trustIn(slot);
      }),
    ),
    // It is low too if the slot's span goes on past these words.
    networkWhole: raises(
      aligned((candidate, { alignment, pair }) => {
        const { from, to, slot } = candidate;
        const before = from && alignment.probabilityAt(from - 1, slot.index);
        const after = to < pair.words.length ? alignment.probabilityAt(to, slot.index) : 0;
        return alignment.mean(candidate, slot.index) * (1 - Math.max(before, after));
      }),
    ),
  },
};

export const paraphrase: Group = {
  inFavour: 'the words spell the value',
  against: 'the words only hint at the value',
  features: {
    spelledShare: raises((candidate, context) =>
      isVerbatim(candidate, context) ? 1 : shareWithin(candidate.value.words, spanOf(candidate, context)),
    ),
    isAbbreviation: raises(
      (candidate, context) =>
        isVerbatim(candidate, context) || abbreviates(phraseKey(spanOf(candidate, context)), candidate.value.key),
    ),
  },
};

/** `4G` is a network, and `2.5Gb` is bits, as often as either is a size. */
const AMBIGUOUS_UNIT = /(?:[\d ][A-Z]b?|in|['’])$/;

/** With a lower share of a slot's values, a unit was matched by chance. */
const RARE_FORM = 0.03;
/** In spreads from the slot's usual amount: further off than any amount in the right unit. */
const OTHER_MEASURE = 50;

/** True for a quantity of a kind that the slot does not hold, as `3 minutes` is no count of beds. */
function isOtherMeasure(candidate: Candidate, context: PairContext): boolean {
  const { slot, frame, from, to } = candidate;
  const isMeasured = to - from === 1 && slot.amounts.size > 0 && frame?.factor === undefined;
  return isMeasured && slot.forms.of(formOf(spanOf(candidate, context))) < RARE_FORM;
}

const familiarity: Group = {
  inFavour: 'tables have such a value for this slot',
  against: 'it is not the kind of value that tables give this slot',
  features: {
    valueShare: either((candidate, { pair }) => chanceOf(candidate, pair.fold)),
    valueSpelled: either(({ listings }, { pair: { fold } }) =>
      shareOf(countOf(listings, LISTINGS.spelled, fold), countOf(listings, LISTINGS.listed, fold), 0.5),
    ),
    valueExpected: raises(({ listings, slot }, { pair }) =>
      countOf(listings, LISTINGS.listed, pair.fold) ? 1 : slot.novelty,
    ),
    slotNovelty: either(({ slot }) => slot.novelty),
    lengthIsUnusual: lowers(({ slot, value }) => slot.spreadsFromUsualLength(value.text)),
    valueWords: raises(({ slot, value }) => slot.shareOfValueWords(value.words)),
    formShare: raises((candidate, context) => {
      const { value, slot } = candidate;
      return value.truth === undefined && slot.forms.size
        ? slot.forms.of(formOf(spanOf(candidate, context)))
        : undefined;
    }),
    amountIsUnusual: lowers((candidate, context) => {
      const { value, slot, to } = candidate;
      const { words } = value;
      const { unit, surface } = context.pair.words[to - 1].term;
      if (unit && isOtherMeasure(candidate, context)) return OTHER_MEASURE;
      const usual = words.length ? slot.amounts.get(words[0].term.unit?.base ?? '') : undefined;
      if (!usual) return undefined;
      const spreads = Math.abs(logAmountOf(words[0].term) - usual[0]) / usual[1];
      return unit && AMBIGUOUS_UNIT.test(surface) ? 2 * spreads : spreads;
    }),
  },
};

const CLAIMS = { shared: 1, loose: 2, exact: 3, longer: 4 };

export const otherSlots: Group = {
  inFavour: 'no other slot has a better claim to the words',
  against: "the words may be another slot's",
  features: {
    networkRival: lowers((candidate, { alignment }) => {
      const { slot } = candidate;
      if (!alignment.hasMarginals) return undefined;
      return alignment.meanAmong(candidate, (other) => slot.competesWith(other)) * trustIn(slot);
    }),
    // How surely the words are the value of another of the table's slots.
    claimed: lowers(({ from, to, slot }, { claimsAt, items }) => {
      let most = 0;
      for (let at = from; at < to; at++) {
        for (const { item, match } of claimsAt[at] ?? []) {
          const isShared = slot.data.sharesWordsWith.includes(item.slot);
          // A table that has both twins should have the value in both.
          if (item.name.key === slot.data.key || (isShared && items.has(slot))) continue;
          const fit = match.fit !== 'exact' ? 'loose' : lengthOf(match) > to - from ? 'longer' : 'exact';
          most = Math.max(most, CLAIMS[isShared ? 'shared' : fit]);
        }
      }
      return most;
    }),
  },
};

const fit: Group = {
  inFavour: 'tables like this one have the slot',
  against: 'tables like this one seldom have the slot',
  features: {
    slotFit: raises(({ slot }, context) => (context.items.has(slot) ? undefined : context.fitOf(slot))),
    // A slot that few tables of any kind have is not out of place in this one.
    slotFitOverShare: raises(({ slot }, context) =>
      context.items.has(slot) ? undefined : Math.log(context.fitOf(slot) / context.lexicon.shareOf(slot)),
    ),
  },
};

export const CORPUS_GROUPS = [tables, readings, surroundings, network, paraphrase, familiarity, otherSlots, fit];
