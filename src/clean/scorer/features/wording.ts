// What the text itself shows: the slot's name, the span's edges, its form and its place.
import { shapeOf, zoneOf } from '../../../align/lexicon/slot.js';
import { cutsWord, lengthOf, overlaps } from '../../../text/compare.js';
import { joinerOf, type Token } from '../../../text/tokens.js';
import { type Candidate, SOURCES } from '../../candidates/candidate.js';
import { isInPack, joinsCode } from '../../candidates/spans.js';
import { logAmountOf } from '../../corpus/learn-profiles.js';
import type { Question } from '../../questions.js';
import { either, type Feature, type FeatureGroup, lowers, ofPlace, raises } from '../feature.js';

const isCapitalised = (word: Token | undefined): boolean => word?.term.shape[0] === 'A';

/** The most that a name within `reach` words of any of the mention's places has of the slot's. */
const nameWithin = (reach: number): Feature =>
  raises(
    ofPlace((_, { context, slot }, { places }) => {
      const { words } = context.pair;
      let most = 0;
      for (const name of context.namesOf(slot)) {
        const isNear = ({ from, to }: Candidate): boolean =>
          Math.max(from - name.to, name.from - to) <= reach &&
          (name.from < from
            ? name.isLabel || words[name.from].line === words[from].line
            : !name.isLabel && words[name.from].clause === words[to - 1].clause);
        if (name.coverage > most && places.some(isNear)) most = name.coverage;
      }
      return most;
    }),
  );

export const naming: FeatureGroup = {
  inFavour: 'the text names the slot beside it',
  against: 'the text does not name the slot beside it',
  features: {
    nameAdjacent: nameWithin(0),
    nameNear: nameWithin(3),
    labelCoverage: raises(
      ofPlace(({ from }, { context, slot }) => {
        const label = context.labelOver(from);
        const name = context.namesOf(slot).find(({ to, isLabel }) => isLabel && (to === label + 1 || to === from));
        return name?.coverage ?? (label >= 0 && from - label < 4 ? -1 : 0);
      }),
    ),
    labelIsLonger: lowers(
      ofPlace(({ from }, { context, slot }) => {
        const name = context.namesOf(slot).find(({ to }) => to === from);
        return name && !context.symbolBefore(name.from) && !context.pair.words[name.from - 1].term.isStopword;
      }),
    ),
    otherNameBefore: lowers(
      ofPlace(({ from, slot }, { context }) =>
        ['', ':'].includes(context.symbolBefore(from)) ? context.otherNameAt(from - 1, slot) : 0,
      ),
    ),
    otherNameAfter: either(
      ofPlace(({ to, slot }, { context }) => (context.symbolAfter(to - 1) ? 0 : context.otherNameAt(to, slot))),
    ),
    byLabel: raises(ofPlace(({ sources }) => (sources & SOURCES.label) !== 0)),
    byName: either(ofPlace(({ sources }) => (sources & SOURCES.name) !== 0)),
    nameAnywhere: raises(({ context, slot }) =>
      context.namesOf(slot).reduce((most, { coverage }) => Math.max(most, coverage), 0),
    ),
    isNameItself: lowers(
      ofPlace(
        ({ span, slot, value }) =>
          value?.truth === undefined &&
          span.every(({ term }) => slot.name.words.some((word) => word.term.stem === term.stem)),
      ),
    ),
  },
};

/** How a number at the span's edge is joined to one outside it. */
const joinedBy = (joiner: 'times' | 'range'): Feature =>
  lowers(
    ofPlace(({ from, to }, { context: { pair } }) =>
      [pair.words[from].index - 1, pair.words[to - 1].index + 1].some((at) => joinerOf(pair.tokens, at) === joiner),
    ),
  );

export const edges: FeatureGroup = {
  inFavour: 'the words are a whole value',
  against: 'the words may be only a part of a name, a list or a figure',
  features: {
    cutsWord: lowers(ofPlace((place, { context }) => cutsWord(context.pair.words, place))),
    cutsCode: lowers(ofPlace(({ from, to }, { context: { pair } }) => joinsCode(pair, from) || joinsCode(pair, to))),
    cutsCodeInSlotOfCodes: lowers(
      ofPlace(({ from, to, slot }, { context: { pair }, statistics }) =>
        joinsCode(pair, from) || joinsCode(pair, to) ? statistics.profileOf(slot).codeShare : 0,
      ),
    ),
    startsClause: either(ofPlace(({ from }, { context }) => context.symbolBefore(from) !== '')),
    endsClause: raises(
      ofPlace(({ to }, { context: { pair } }) => pair.words[to]?.clause !== pair.words[to - 1].clause),
    ),
    endsLine: either(ofPlace(({ to }, { context: { pair } }) => pair.words[to]?.line !== pair.words[to - 1].line)),
    spansClauses: either(
      ofPlace(({ from, to }, { context: { pair } }) => pair.words[to - 1].clause - pair.words[from].clause),
    ),
    isLabelItself: lowers(
      ofPlace(({ to, value }, { context }) => value?.truth === undefined && context.symbolAfter(to - 1) === ':'),
    ),
    holdsLabel: lowers(
      ofPlace(({ from, span }, { context }) =>
        span.slice(0, -1).some(({ term }, i) => term.kind === 'word' && context.symbolAfter(from + i) === ':'),
      ),
    ),
    hasStopwordEdge: lowers(
      ofPlace(
        ({ from, to }, { context: { pair } }) => pair.words[from].term.isStopword || pair.words[to - 1].term.isStopword,
      ),
    ),
    nextWordRarity: either(
      ofPlace(({ to }, { context }) => {
        const next = context.symbolAfter(to - 1) ? undefined : context.pair.words[to].term;
        return next && (next.isStopword ? 0 : context.lexicon.weightOf(next.key));
      }),
    ),
    previousWordRarity: either(
      ofPlace(({ from }, { context }) => {
        const previous = context.symbolBefore(from) ? undefined : context.pair.words[from - 1].term;
        return previous && (previous.isStopword ? 0 : context.lexicon.weightOf(previous.key));
      }),
    ),
    // The words of a name are about as rare as one another.
    rarityOverNext: either(
      ofPlace(({ to }, { context: { pair, lexicon } }) =>
        pair.words[to]?.clause === pair.words[to - 1].clause
          ? lexicon.weightOf(pair.words[to - 1].term.key) - lexicon.weightOf(pair.words[to].term.key)
          : undefined,
      ),
    ),
    rarityOfLastOverFirst: either(
      ofPlace(
        ({ from, to }, { context: { pair, lexicon } }) =>
          lexicon.weightOf(pair.words[to - 1].term.key) - lexicon.weightOf(pair.words[from].term.key),
      ),
    ),
    nextIsCapitalised: either(
      ofPlace(({ to }, { context }) => !context.symbolAfter(to - 1) && isCapitalised(context.pair.words[to])),
    ),
    alwaysGoesOn: lowers(
      ofPlace(({ to }, { context: { pair } }, { places }) =>
        places.length > 1
          ? places.every((other) => pair.words[other.to]?.term.key === pair.words[to]?.term.key)
          : undefined,
      ),
    ),
    variantFollows: lowers(ofPlace(({ to, slot }, { context }) => slot.isVariantWord(context.pair.words, to))),
    inDimensions: joinedBy('times'),
    inRange: joinedBy('range'),
    inPack: lowers(ofPlace((place, { context }) => isInPack(place, context.pair))),
    overLonger: raises(
      ofPlace((place, { mentions }, { roughScore }) => {
        const longer = mentions.find(({ places }) =>
          places.some((other) => overlaps(other, place) && lengthOf(other) > lengthOf(place)),
        );
        return roughScore - (longer?.roughScore ?? 0);
      }),
    ),
    overShorter: raises(
      ofPlace((place, { mentions }, { roughScore }) => {
        const shorter = mentions.find(({ places }) =>
          places.some((other) => overlaps(other, place) && lengthOf(other) < lengthOf(place)),
        );
        return roughScore - (shorter?.roughScore ?? 0);
      }),
    ),
  },
};

/** For each of the span's words but numbers, the share of texts that have it, from the lowest. */
const textShares = ({ span }: Candidate, { context }: Question): number[] =>
  span.flatMap(({ term }) => (term.kind === 'word' ? context.lexicon.shareOf(term.key) : [])).sort((a, b) => a - b);

export const form: FeatureGroup = {
  inFavour: "it has the form of this slot's values",
  against: "it lacks the form of this slot's values",
  features: {
    length: either(ofPlace((place) => Math.min(8, lengthOf(place)))),
    lengthOverUsual: either(
      ofPlace(({ words, slot }, { statistics }) => words.length / (statistics.profileOf(slot).length ?? NaN)),
    ),
    shapeShare: raises(ofPlace((place, { context, slot }) => slot.shapes.get(shapeOf(context.pair.words, place)) ?? 0)),
    isNumber: either(ofPlace(({ from }, { context }) => context.pair.words[from].term.kind === 'number')),
    hasUnit: either(ofPlace((place) => place.span.some(({ term }) => term.unit))),
    lacksUnit: lowers(ofPlace((place, q) => (place.span.some(({ term }) => term.unit) ? 0 : q.slot.unitShare))),
    unitIsForeign: lowers(
      ofPlace(({ words, slot }, { statistics }) => {
        const base = words.find(({ term }) => term.unit)?.term.unit?.base;
        return (
          base !== undefined &&
          !statistics.profileOf(slot).amounts[base] &&
          !slot.data.shapes.some(([shape]) => shape.includes(`#${base}`))
        );
      }),
    ),
    // `4G` is a network, and `2.5Gb` is bits, as often as either is a size.
    unitIsAmbiguous: lowers(
      ofPlace((place) => place.span.some(({ term }) => term.unit && /(?:[\d ][A-Z]b?|in|['’])$/.test(term.surface))),
    ),
    amountIsUnusual: lowers(
      ofPlace(({ words: [first], slot }, { statistics }) => {
        const usual = first && statistics.profileOf(slot).amounts[first.term.unit?.base ?? ''];
        return usual && Math.abs(logAmountOf(first.term) - usual[0]) / usual[1];
      }),
    ),
    isCode: either(ofPlace(({ sources }) => (sources & SOURCES.code) !== 0)),
    isCapitalised: either(ofPlace(({ from }, { context }) => isCapitalised(context.pair.words[from]))),
    commonestWord: either(ofPlace((place, q) => textShares(place, q).at(-1))),
    rarestWord: either(ofPlace((place, q) => textShares(place, q)[0])),
  },
};

export const position: FeatureGroup = {
  inFavour: 'it stands where a text says what the product is',
  against: 'it is said only in passing',
  features: {
    firstWord: either(ofPlace((_, __, { places }) => Math.min(100, ...places.map(({ from }) => from)))),
    inFirstLine: raises(
      ofPlace((_, { context }, { places }) => places.some(({ from }) => context.pair.words[from].line === 0)),
    ),
    zoneShare: raises(
      ofPlace((_, { context, slot }, { places }) => slot.data.zones[zoneOf(context.pair.words, places)]),
    ),
    byOpening: either(ofPlace(({ sources }) => (sources & SOURCES.opening) !== 0)),
    // The longer a text, the more it says of other things.
    textLength: either(ofPlace((_, { context }) => Math.round(Math.log2(context.pair.words.length)))),
    repeats: raises(ofPlace((_, __, { places }) => Math.min(6, places.length))),
  },
};
