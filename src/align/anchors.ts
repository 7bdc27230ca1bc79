// The places that the network learns from: where a text most likely states its own table's values. They decide no finding.
import { contains, lengthOf, overlaps, type Range } from '../text/compare.js';
import { groupsBy } from '../util/frequencies.js';
import type { Lexicon } from './lexicon.js';
import { agrees, type Claim, isSpelled, MOST_OF_VALUE, settle } from './matching.js';
import type { ParsedItem, ParsedPair } from './parse.js';
import type { NameMatch } from './slots/names.js';
import { LISTINGS, type Slot } from './slots/slot.js';
import { countOf, shareOf } from './tally.js';
import { fillersIn } from './wordings/blanks.js';
import { type Hit, ownMatches, valueOf } from './wordings/hits.js';
import { liftOf, precisionOf, redundancyOf, TAKES_THE_PLACE, type Wording } from './wordings/table.js';

/** A `firm` one fixes a pseudo label, and any other only allows it. */
export interface Anchor extends Claim {
  isFirm: boolean;
}

/** Words with this much evidence for the table's value fix their label, unless others have twice as much. */
const FIRM_AT = 0.25;
/** Words that are this often a slot's value may be it where the table says otherwise, or nothing. */
const ALLOWED_AT = 0.3;

/** Words with a lower lift are about as common without the value. */
const LEAST_LIFT = 2;

/** A longer text has many words that only go with a value, as `saddle` does with `leather`. None of them fixes a label. */
const SHORT_TEXT_WORDS = 60;

const takesThePlace = (wording: Wording, slot: Slot): boolean =>
  redundancyOf(wording, slot.spelledShare) < TAKES_THE_PLACE;

export function anchorsOf(pair: ParsedPair, lexicon: Lexicon): Anchor[] {
  const listed = new Set(pair.items.map(({ slot }) => slot));
  const hits = lexicon.wordings.find(
    pair,
    fillersIn(pair),
    (wording) => listed.has(wording.slot) || precisionOf(wording) >= ALLOWED_AT,
  );
  const hitsOf = groupsBy(hits, ({ wording }) => wording.slot);
  const names = lexicon.namesIn(pair);
  const toOwner = ownerFinder(pair, hits, names, lexicon);
  const claims = pair.items.flatMap((item) => claimsOf(item, hitsOf.get(item.slot) ?? [], pair, lexicon)).map(toOwner);
  const settled = new Set(settle(claims, pair.words.length));
  // A maker's name inside a model's name loses its words, but its slot is stated all the same. So is the capacity
  // where a seller has put `500 ml capacity` under another slot too.
  const isShared = (claim: Anchor, slot = lexicon.slots[claim.slot]): boolean =>
    [...settled].some(
      (other) =>
        overlaps(other, claim) &&
        (slot.data.sharesWordsWith.includes(other.slot) || names.get(slot)?.some((name) => contains(other, name))),
    );
  const possible = hits
    .filter(({ wording }) => precisionOf(wording) >= ALLOWED_AT && takesThePlace(wording, lexicon.slots[wording.slot]))
    .map(({ from, to, wording }) => toOwner({ from, to, slot: wording.slot, weight: 0, isFirm: false }));
  return [
    ...claims.filter((claim) => settled.has(claim) || (claim.isFirm && claim.weight === 1 && isShared(claim))),
    ...possible,
  ];
}

/**
 * Where the wordings of two slots have a word, moves its anchor to the one that is named beside it, unless the text gives
 * that one a value elsewhere: the `low` of `low price` is no rating.
 */
function ownerFinder(
  pair: ParsedPair,
  hits: readonly Hit[],
  names: Map<Slot, NameMatch[]>,
  lexicon: Lexicon,
): (claim: Anchor) => Anchor {
  const isNamed = (range: Range, slot: Slot): boolean =>
    !slot.isYesOrNo && (names.get(slot)?.some((name) => standsBeside(name, range, pair)) ?? false);
  const isSpelledApart = (range: Range, slot: number): boolean =>
    pair.items.some(
      (item) => item.slot === slot && isSpelled(item) && !item.matches.some((each) => overlaps(each, range)),
    );
  const named = hits.filter(({ filler, wording }) => !filler && names.has(lexicon.slots[wording.slot]));
  return (claim) => {
    const own = lexicon.slots[claim.slot];
    if (lengthOf(claim) > 1 || pair.words[claim.from].term.kind !== 'word' || isNamed(claim, own)) return claim;
    const isRival = (slot: number): boolean =>
      own.competesWith(slot) && isNamed(claim, lexicon.slots[slot]) && !isSpelledApart(claim, slot);
    const rival = named.find((hit) => overlaps(hit, claim) && isRival(hit.wording.slot));
    return rival ? { ...claim, slot: rival.wording.slot } : claim;
  };
}

/** True if no more than a stopword or two of their clause stand between them. */
function standsBeside(name: Range, range: Range, { words }: ParsedPair): boolean {
  const [from, to] = name.from < range.from ? [name.to, range.from] : [range.to, name.from];
  if (overlaps(name, range) || to - from > 2 || words[name.from].clause !== words[range.from].clause) return false;
  return words.slice(from, to).every(({ term }) => term.isStopword);
}

function claimsOf(item: ParsedItem, hits: readonly Hit[], pair: ParsedPair, lexicon: Lexicon): Anchor[] {
  if (item.slot < 0) return [];
  const slot = lexicon.slots[item.slot];
  const read = hits.map((hit) => ({ hit, isOwn: agrees(item, hit, valueOf(hit, pair), pair) }));
  const chance = shareOf(countOf(slot.values.get(item.value.key)?.tally, LISTINGS.listed), slot.data.pairs + 1);
  /** How much more often than by chance tables agree with the words. */
  const overChance = ({ wording }: Hit): number => (precisionOf(wording) - chance) / (1 - chance);
  const places: (Range & { evidence: number; weight: number })[] = [];

  for (const match of ownMatches(item, hits, pair)) {
    const isNegated = item.value.truth === undefined && pair.hedges.isNegated(match, 1);
    if (match.coverage < MOST_OF_VALUE || isNegated) continue;
    const own = read.filter(({ hit, isOwn }) => isOwn && overlaps(hit, match)).map(({ hit }) => hit);
    // Any text may have a small number, or a common word.
    const mayBeChance =
      (match.fit === 'loose' && lengthOf(match) === 1) ||
      own.some(({ wording, filler }) => !filler && liftOf(wording, slot, item.value, lexicon.data.pairs) < LEAST_LIFT);
    const evidence = own.length
      ? Math.max(...own.map((hit) => (mayBeChance ? overChance(hit) : precisionOf(hit.wording))))
      : match.coverage / 2;
    places.push({ from: match.from, to: match.to, evidence, weight: match.fit === 'exact' ? 1 : 0.8 });
  }
  for (const { hit, isOwn } of places.length ? [] : read) {
    if (!isOwn || !takesThePlace(hit.wording, slot)) continue;
    const evidence = pair.words.length > SHORT_TEXT_WORDS ? 0 : overChance(hit);
    places.push({ from: hit.from, to: hit.to, evidence, weight: 0.6 });
  }
  const least = Math.max(FIRM_AT, ...places.map(({ evidence }) => evidence / 2));
  return places.map(({ from, to, evidence, weight }) => {
    const isFirm = evidence >= least;
    return { from, to, slot: item.slot, isFirm, weight: isFirm ? weight : 0.2 };
  });
}
