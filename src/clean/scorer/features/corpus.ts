// What the rest of the corpus says of these words, and what the network does.
import { precisionOf } from '../../../align/lexicon/phrases.js';
import { abbreviates, isSame, phraseKey } from '../../../text/compare.js';
import { hashOf } from '../../../util/hash.js';
import type { Token } from '../../../text/tokens.js';
import { type Candidate, SOURCES } from '../../candidates/candidate.js';
import { patternHashOf } from '../../corpus/clues.js';
import type { Question } from '../../questions.js';
import { capped, either, type FeatureGroup, type FeatureValue, lowers, ofPlace, raises, shareOf } from '../feature.js';

type Counted = 'wordingFound' | 'wordingSeen' | 'wordingAgreed' | 'wordingBeside';

/** A model of format 1 has only the lexicon's counts, which take in every fold. */
function wording(counted: Counted, place: Candidate, { statistics, context }: Question): number {
  const count = statistics.count(counted, context.pair.fold, place.slot.hash, place.wordingHash);
  if (!Number.isNaN(count) || counted === 'wordingFound' || counted === 'wordingBeside') return count;
  return place.phrase?.[counted === 'wordingSeen' ? 'seen' : 'agreed'] ?? 0;
}

const pattern = (
  counted: 'patternFound' | 'patternSeen' | 'patternAgreed',
  place: Candidate,
  question: Question,
): number => question.statistics.count(counted, question.context.pair.fold, place.slot.hash, patternHashOf(place));

export const valueCount = (
  counted: 'valueListed' | 'valueStated' | 'valueOpposed',
  valueHash: number,
  { statistics, context, slot }: Question,
): number => statistics.count(counted, context.pair.fold, slot.hash, valueHash);

export const slotCount = (counted: 'slotListed' | 'slotStated', { statistics, context, slot }: Question): number => {
  const count = statistics.count(counted, context.pair.fold, slot.hash);
  return Number.isNaN(count) ? slot.data[counted === 'slotListed' ? 'pairs' : 'matched'] : count;
};

/** The log odds that a table which lists the slot has this value, whatever its text says. */
function logOddsByChance({ valueHash }: Candidate, question: Question): number {
  const share = shareOf(valueCount('valueListed', valueHash, question), slotCount('slotListed', question), 0.5);
  return Math.log(Math.max(0.1, share) / (1 - share));
}

const from = (source: number): ReturnType<typeof ofPlace> => ofPlace((_, __, { sources }) => (sources & source) !== 0);

export const agreement: FeatureGroup = {
  inFavour: 'other tables agree with these words',
  against: 'other tables seldom bear these words out',
  features: {
    agreement: raises(ofPlace((place) => place.agreement)),
    agreementOverChance: raises(ofPlace((place, q) => place.agreement - logOddsByChance(place, q))),
    roughScore: raises(({ mention }) => mention?.roughScore),
    wordingPrecision: raises(
      ofPlace((place, q) => shareOf(wording('wordingAgreed', place, q), wording('wordingSeen', place, q))),
    ),
    wordingAgreed: raises(ofPlace((place, q) => capped(wording('wordingAgreed', place, q)))),
    wordingDisagreed: lowers(
      ofPlace((place, q) => capped(wording('wordingSeen', place, q) - wording('wordingAgreed', place, q))),
    ),
    wordingBesideAnother: lowers(
      ofPlace((place, q) => shareOf(wording('wordingBeside', place, q), wording('wordingSeen', place, q))),
    ),
    wordingOverChance: raises(
      ofPlace((place, q) => {
        const byChance = shareOf(valueCount('valueListed', place.valueHash, q), slotCount('slotListed', q));
        return shareOf(wording('wordingAgreed', place, q), wording('wordingSeen', place, q), byChance) / byChance;
      }),
    ),
    wordingIsThisSlots: raises(
      ofPlace((place, q) => {
        const { pair } = q.context;
        const anySlot = q.statistics.count('wordsAgreed', pair.fold, 0, hashOf(phraseKey(place.span)));
        return shareOf(wording('wordingAgreed', place, q), anySlot, 0.5);
      }),
    ),
    isBackground: lowers(ofPlace(({ phrase }) => phrase?.isBackground === true)),
    isCommonOrFragment: lowers(
      ofPlace(({ phrase, sources }) => (sources & SOURCES.known) !== 0 && phrase?.onlySupports === true),
    ),
  },
};

export const surroundings: FeatureGroup = {
  inFavour: "the words around it are those that stand around this slot's values",
  against: "the words around it are unlike those around this slot's values",
  features: {
    contextAgreement: raises(ofPlace((place) => place.contextAgreement)),
    contextOverChance: raises(ofPlace((place, q) => place.contextAgreement - logOddsByChance(place, q))),
    patternPrecision: raises(
      ofPlace((place, q) => shareOf(pattern('patternAgreed', place, q), pattern('patternSeen', place, q))),
    ),
    patternAgreed: raises(ofPlace((place, q) => capped(pattern('patternAgreed', place, q)))),
    byNeighbour: either(from(SOURCES.neighbour)),
    byQuantity: either(from(SOURCES.quantity)),
  },
};

const aligned = (read: (place: Candidate, question: Question) => FeatureValue): ReturnType<typeof ofPlace> =>
  ofPlace((place, q) => (q.context.alignment.hasMarginals && q.slot.isAligned ? read(place, q) : undefined));

export const network: FeatureGroup = {
  inFavour: 'the network aligns these words with the slot',
  against: 'the network does not align these words with the slot',
  features: {
    networkMean: raises(aligned((place, { context, slot }) => context.alignment.mean(place, slot.index))),
    networkPeak: raises(aligned((place, { context, slot }) => context.alignment.peak(place, slot.index))),
    networkElsewhere: lowers(
      ofPlace((place, { context: { alignment }, slot }) =>
        alignment.hasMarginals ? alignment.elsewhere(place, slot.index) : undefined,
      ),
    ),
    networkGoesOn: lowers(
      aligned(({ from, to }, { context: { alignment, pair }, slot }) =>
        Math.max(
          from && alignment.probabilityAt(from - 1, slot.index),
          to < pair.words.length ? alignment.probabilityAt(to, slot.index) : 0,
        ),
      ),
    ),
  },
};

export const familiarity: FeatureGroup = {
  inFavour: 'tables have such a value for this slot',
  against: 'it is not the kind of value that tables give this slot',
  features: {
    byKnownValue: raises(from(SOURCES.known)),
    valueListed: raises(ofPlace((place, q) => capped(valueCount('valueListed', place.valueHash, q)))),
    valueShare: either(
      ofPlace((place, q) => shareOf(valueCount('valueListed', place.valueHash, q), slotCount('slotListed', q))),
    ),
    valueStatedShare: either(
      ofPlace(({ valueHash }, q) =>
        shareOf(valueCount('valueStated', valueHash, q), valueCount('valueListed', valueHash, q), 0.5),
      ),
    ),
    valueWordsShare: raises(
      ofPlace(({ words, slot }) => {
        const own = words.filter(({ term }) => term.kind === 'word');
        return own.filter(({ term }) => slot.isValueWord(term.key)).length / own.length;
      }),
    ),
  },
};

export const paraphrase: FeatureGroup = {
  inFavour: 'these words stand for the value in other texts',
  against: 'the words only hint at the value',
  features: {
    spelledShare: raises(
      ofPlace(({ span, words, match }) => {
        const isSpelled = ({ term }: Token): boolean =>
          span.some((word) => isSame(word.term, term) || word.term.stem.slice(0, 4) === term.stem.slice(0, 4));
        return match?.coverage === 1 ? 1 : words.filter(isSpelled).length / words.length;
      }),
    ),
    paraphraseLift: raises(ofPlace((place) => place.paraphrase?.lift)),
    paraphraseSubstitution: raises(ofPlace((place) => place.paraphrase?.substitution)),
    paraphraseSignificance: raises(ofPlace((place) => place.paraphrase?.significance)),
    paraphraseSlots: lowers(ofPlace((place) => place.paraphrase?.slots)),
    isAbbreviation: raises(
      ofPlace(
        ({ span, words, match }) =>
          span === words || match?.coverage === 1 || abbreviates(phraseKey(span), phraseKey(words)),
      ),
    ),
    byParaphrase: either(ofPlace(({ sources }) => (sources & SOURCES.paraphrase) !== 0)),
    isConverted: either(ofPlace(({ tolerance }) => tolerance !== undefined)),
    clarity: raises(
      ofPlace(({ valueProbabilities, slot: { classifier } }) => {
        if (!valueProbabilities || !classifier) return undefined;
        const best = classifier.classes[valueProbabilities.indexOf(Math.max(...valueProbabilities))];
        const own = valueProbabilities.filter((_, v) => classifier.classes[v] === best);
        const byChance = own.length / valueProbabilities.length;
        return (own.reduce((sum, probability) => sum + probability) - byChance) / (1 - byChance);
      }),
    ),
  },
};

export const fit: FeatureGroup = {
  inFavour: 'tables like this one have the slot',
  against: 'tables like this one seldom have the slot',
  features: {
    slotFit: raises(({ context, slot, current }) => (current ? undefined : context.fitOf(slot))),
    slotShareInCategory: raises(({ context: { pair, lexicon }, slot, current }) => {
      const pairs = pair.category === undefined || current ? undefined : lexicon.categorySizes.get(pair.category);
      return pairs && slot.categories.of(pair.category as string) / pairs;
    }),
    listedWithWording: raises(
      ofPlace((place, q) =>
        q.current
          ? undefined
          : shareOf(wording('wordingSeen', place, q), wording('wordingFound', place, q), q.context.fitOf(q.slot)),
      ),
    ),
    // A value that a dozen tables have, and that would be added to hundreds, is a common word.
    unlistedPerAgreed: lowers(
      ofPlace(
        (place, q) =>
          (wording('wordingFound', place, q) - wording('wordingSeen', place, q)) /
          (wording('wordingAgreed', place, q) + 1),
      ),
    ),
    wordingDrawsSlot: raises(
      ofPlace((place, q) => {
        const share = shareOf(slotCount('slotListed', q), q.context.lexicon.data.pairs);
        return q.current
          ? undefined
          : shareOf(wording('wordingSeen', place, q), wording('wordingFound', place, q), share) / share;
      }),
    ),
    listedWithPattern: raises(
      ofPlace((place, q) =>
        q.current ? undefined : shareOf(pattern('patternSeen', place, q), pattern('patternFound', place, q)),
      ),
    ),
    twinIsListed: lowers(({ context, slot }) =>
      [...context.items.keys()].some(
        ({ index, data }) => index === slot.data.duplicateOf || data.duplicateOf === slot.index,
      ),
    ),
    nestedPrecision: raises(
      ofPlace((place, { context, slot }) =>
        context.claimsOn(place, slot).some(({ match }) => match.to - match.from > place.to - place.from)
          ? precisionOf(slot.data.nested)
          : 1,
      ),
    ),
  },
};
