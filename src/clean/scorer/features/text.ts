// Features of some words, as a value of a slot: what the text itself shows.
import { pieceOf } from '../../../align/slots/marks.js';
import type { NameMatch } from '../../../align/slots/names.js';
import { cutsWord, lengthOf } from '../../../text/compare.js';
import { joinsCode, symbolAfter, symbolBefore } from '../../../text/figures.js';
import { NEGATION_REACH, OUT_OF_REACH } from '../../../text/hedges.js';
import type { HedgeKind } from '../../../text/languages/language.js';
import { packAt } from '../../../text/search.js';
import type { Candidate } from '../../candidate-set.js';
import type { PairContext } from '../../context.js';
import { either, type FeatureGroup, lowers, raises, type Reader } from '../feature.js';

type Group = FeatureGroup<Candidate>;

const NAME_REACH = 3;

const naming: Group = {
  inFavour: 'the text names the slot beside it',
  against: 'the text does not name the slot beside it',
  features: {
    nameNear: raises(({ from, to, slot }, context) => {
      const { words } = context.pair;
      let most = 0;
      for (const name of context.namesOf(slot)) {
        if (name.coverage <= most || Math.max(from - name.to, name.from - to) > NAME_REACH) continue;
        const isBeside =
          name.from < from
            ? name.isLabel || words[name.from].line === words[from].line
            : (!name.isLabel || slot.isYesOrNo) && words[name.from].clause === words[to - 1].clause;
        if (isBeside) most = name.coverage;
      }
      return most;
    }),
    // Below 0 after a label that is not the slot's, and halved where the label has more words.
    label: raises(({ from, slot }, context) => {
      // The words of a yes or a no are the name itself.
      const name = context
        .namesOf(slot)
        .find((each) => each.isLabel && (each.to === from || (slot.isYesOrNo && each.from === from)));
      if (!name) return symbolBefore(context.pair, from) === ':' ? -1 : 0;
      const isWholeLabel = symbolBefore(context.pair, name.from) || context.pair.words[name.from].glued;
      return isWholeLabel ? name.coverage : name.coverage / 2;
    }),
    // The `Colour` of `Strap Colour`: 2 if that is another slot's name, and 1 if it is just some word.
    nameIsPart: lowers(({ from, to, slot }, context) => {
      const { pair, nameAt } = context;
      const name = context.namesOf(slot).find((each) => each.to === from || each.from === to);
      if (!name) return undefined;
      if (lengthOf(nameAt[name.from] as NameMatch) > lengthOf(name)) return 2;
      return name.to === from && !symbolBefore(pair, name.from) && !pair.words[name.from - 1].term.isStopword;
    }),
    otherNameBefore: lowers(({ from, slot }, { nameAt, pair }) => {
      const name = ['', ':'].includes(symbolBefore(pair, from)) ? nameAt[from - 1] : undefined;
      return name && name.slot !== slot ? name.coverage : 0;
    }),
    // The share of the words that are themselves a name or a label.
    nameInside: lowers(({ from, to, value }, { nameAt, pair }) => {
      let inside = 0;
      for (let at = from; at < to && value.truth === undefined; at++)
        inside += symbolAfter(pair, at) === ':' ? 1 : (nameAt[at]?.coverage ?? 0);
      return inside / (to - from);
    }),
  },
};

/** How many words stand between a negation and the candidate, unless it is too far off or negates something nearer. */
function afterNegation({ from, to, listings }: Candidate, { pair, nameAt }: PairContext): number {
  const { hedges, words } = pair;
  // New words may open with their own negation, as `no green` does. A value that tables have, `No Frost`, is not negated.
  if (!listings && to - from > 1 && !hedges.before('negation', { from: from + 1, to })) return 0;
  const distance = hedges.before('negation', { from, to });
  if (distance >= NEGATION_REACH) return OUT_OF_REACH;
  // A compound takes its negation, as in `non-stick steel`, and so does a yes or no: `no smoking hotel`.
  for (let at = from - 1; at > 0 && hedges.before('negation', { from: at, to }) <= distance; at--) {
    const isCompound = symbolBefore(pair, at) === '-' && pair.parser.isNegator(words[at - 1].term);
    if (isCompound || nameAt[at]?.slot.isYesOrNo) return OUT_OF_REACH;
  }
  return distance;
}

/** How many words stand between the candidate and the nearest of some hedges. */
const distanceTo =
  (before: HedgeKind[], after: HedgeKind[]): Reader<Candidate> =>
  (candidate, context) => {
    const { hedges } = context.pair;
    let least = OUT_OF_REACH;
    const consider = (kind: HedgeKind, distance: number): void => {
      if (distance >= least) return;
      // A yes or a no is read from the negation, and so is not in doubt because of it.
      if (kind === 'negation' ? candidate.value.truth === undefined : !candidate.slot.isUsual(kind)) least = distance;
    };
    for (const kind of before)
      consider(kind, kind === 'negation' ? afterNegation(candidate, context) : hedges.before(kind, candidate));
    for (const kind of after) consider(kind, hedges.after(kind, candidate));
    return least;
  };

const negation: Group = {
  inFavour: 'nothing negates it',
  against: 'it is negated',
  features: { fromNegation: raises(distanceTo(['negation'], ['negation'])) },
};

const hedging: Group = {
  inFavour: 'it is said plainly of this product',
  against: 'it may be a limit, an offer, or said of another product',
  features: {
    fromHedge: raises(
      distanceTo(['negation', 'limit', 'offer', 'fit', 'comparison', 'predecessor'], ['negation', 'limit', 'offer']),
    ),
    fromWeakHedge: raises(distanceTo(['bundle', 'purpose'], ['fit', 'bundle', 'comparison'])),
  },
};

const edges: Group = {
  inFavour: 'the words are a whole value',
  against: 'the words may be only a part of a name, a list or a figure',
  features: {
    // 3 in a range, dimensions or a pack; 2 in a code; 1 in a word.
    isPiece: lowers((candidate, { pair }) => {
      const { words } = pair;
      const { from, to } = candidate;
      const piece = pieceOf(pair, candidate);
      if (piece) return candidate.slot.isUsual(piece) ? 0 : 3;
      if (to - from === 1 && words[from].term.unit && packAt(words, from)) return 3;
      const isCount = (at: number): boolean => words[at].term.kind === 'number' && !words[at].term.unit;
      if (joinsCode(pair, from) && (isCount(from - 1) || words[from - 1].glued)) return 2;
      if (joinsCode(pair, to) && (isCount(to) || joinsCode(pair, to + 1))) return 2;
      return !words[from].term.unit && cutsWord(words, candidate);
    }),
    // 2 at the end of a line.
    endsClause: raises(({ to }, { pair: { words } }) =>
      words[to]?.line !== words[to - 1].line ? 2 : words[to].clause !== words[to - 1].clause,
    ),
    rarity: either(({ from, to }, context) => {
      let most = 0;
      for (let at = from; at < to; at++) most = Math.max(most, context.rarityAt(at));
      return most;
    }),
  },
};

export const position: Group = {
  inFavour: 'it stands where a text says what the product is',
  against: 'it is said only in passing',
  features: { position: either(({ from }) => Math.min(200, from)) },
};

export const TEXT_GROUPS = [naming, negation, hedging, edges, position];
