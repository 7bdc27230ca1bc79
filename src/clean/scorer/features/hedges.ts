// Whether the words are negated, or said as a limit, an offer or of another product.
import { OUT_OF_REACH } from '../../../text/hedges.js';
import type { HedgeKind } from '../../../text/languages/language.js';
import type { PairContext } from '../../context.js';
import type { Mention } from '../../mentions.js';
import { type Feature, type FeatureGroup, raises } from '../feature.js';

type Hedge = readonly [kind: HedgeKind, side: 'before' | 'after'];

/** The hedges that nearly always put a value in doubt. */
const STRONG: Hedge[] = [
  ['negation', 'before'],
  ['negation', 'after'],
  ['limit', 'before'],
  ['offer', 'before'],
  ['offer', 'after'],
  ['fit', 'before'],
  ['comparison', 'before'],
];

/** How far the nearest of some hedges is from the mention's least hedged place. */
export function hedgeDistance({ places }: Mention, { pair }: PairContext, hedges = STRONG): number {
  let most = 0;
  for (const place of places) {
    // A yes or a no is read from the negation, and so is not in doubt because of it.
    const isRead =
      place.value?.truth !== undefined ||
      (place.valueProbabilities !== undefined && !place.valueProbabilities.includes(1));
    let least = OUT_OF_REACH;
    for (const [kind, side] of hedges)
      if (kind !== 'negation' || !isRead)
        least = Math.min(least, pair.hedges[side](kind, place.match?.fit === 'exact' ? place.match : place));
    most = Math.max(most, least);
  }
  return most;
}

function distanceTo(kind: HedgeKind, side: Hedge[1], hedges: Hedge[] = [[kind, side]]): Feature {
  return raises(({ mention, context }) => mention && hedgeDistance(mention, context, hedges));
}

export const negation: FeatureGroup = {
  inFavour: 'nothing negates it',
  against: 'it is negated',
  features: { fromNegation: distanceTo('negation', 'before'), toNegation: distanceTo('negation', 'after') },
};

export const hedging: FeatureGroup = {
  inFavour: 'it is said plainly of this product',
  against: 'it may be a limit, an offer, or said of another product',
  features: {
    fromAnyHedge: raises(({ mention, context }) => mention && hedgeDistance(mention, context)),
    fromLimit: distanceTo('limit', 'before'),
    toLimit: distanceTo('limit', 'after'),
    fromOffer: distanceTo('offer', 'before'),
    toOffer: distanceTo('offer', 'after'),
    fromFit: distanceTo('fit', 'before'),
    toFit: distanceTo('fit', 'after'),
    fromBundle: distanceTo('bundle', 'before'),
    fromComparison: distanceTo('comparison', 'before'),
    toComparison: distanceTo('comparison', 'after'),
    fromPurpose: distanceTo('purpose', 'before'),
    slotHedgedShare: raises(({ statistics, slot }) => statistics.profileOf(slot).hedgedShare),
  },
};
