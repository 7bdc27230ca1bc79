// Section 3.2: what string matching lets each word be. Slots are the lexicon's; NO_SLOT is the label NULL.
import { pick, type Random } from '../util/random.js';
import { overlaps, type Range } from '../text/compare.js';
import { wholeMatches } from '../text/search.js';
import { NO_SLOT } from './alignment.js';
import type { Anchor } from './anchors.js';
import type { Lexicon } from './lexicon.js';
import { settle } from './matching.js';
import type { ParsedPair } from './parse.js';
import { mayHoldSeveral } from './slots/slot.js';
import { valueOf } from './wordings/hits.js';
import type { Wording } from './wordings/table.js';

export interface PseudoLabels {
  /** For each token, the slots that it may state. */
  allowed: number[][];
  /** For each token, whether it may also be a value that matching has not found, of any slot that is not `closed`. */
  isUnknown: boolean[];
  closed: number[];
  /** For each slot, the chance that the table would have a value if the text stated one. Too large to keep for each pair. */
  propensities?: () => number[];
}

function blank({ tokens }: ParsedPair): PseudoLabels {
  const nothing = [NO_SLOT];
  return { allowed: tokens.map(() => nothing), isUnknown: tokens.map(() => false), closed: [] };
}

/** The paper's: exact matches are fixed, stopwords are NULL, and other words are unknown, or NULL if `distant`. */
export function exactLabels(pair: ParsedPair, distant: boolean): PseudoLabels {
  const { words, items } = pair;
  const labels = blank(pair);
  for (const { term, index } of words) labels.isUnknown[index] = !distant && !term.isStopword;
  const claims = items.flatMap(({ slot, name, value }) =>
    wholeMatches((value.truth === undefined ? value : name).words, words).map((match) => ({
      ...match,
      slot,
      weight: 1,
    })),
  );
  for (const { from, to, slot } of settle(claims, words.length)) {
    labels.allowed.fill([slot], words[from].index, words[to - 1].index + 1);
    labels.isUnknown.fill(false, words[from].index, words[to - 1].index + 1);
  }
  return labels;
}

/** Labels that leave no choice. */
export function fixedLabels(pair: ParsedPair, path: readonly number[]): PseudoLabels {
  return { ...blank(pair), allowed: path.map((slot) => [slot]) };
}

/** Every table is some evidence against a slot that it lacks, or unknown words would drift to any such slot. */
const LEAST_PROPENSITY = 0.05;

/** If tables of watches never have a brand, their texts are no evidence that an opening word is not one. */
function propensitiesOf({ items }: ParsedPair, lexicon: Lexicon): number[] {
  const propensities = lexicon.slots.map(lexicon.fitsBeside(items));
  for (const { slot, value } of items)
    if (slot >= 0) propensities[slot] = Number(!lexicon.slots[slot].isPlaceholder(value));
  return propensities.map((each) => Math.max(LEAST_PROPENSITY, each));
}

/** Ours: values are matched by meaning, the table of wordings counts, and a slot that is stated once is closed. */
export function informedLabels(pair: ParsedPair, anchors: readonly Anchor[], lexicon: Lexicon): PseudoLabels {
  const { words, tokens } = pair;
  const { slots } = lexicon;
  const labels = { ...blank(pair), propensities: () => propensitiesOf(pair, lexicon) };
  const firm = anchors.filter(({ isFirm }) => isFirm);
  labels.closed = [...new Set(firm.map(({ slot }) => slot))].filter((slot) => !mayHoldSeveral(slots[slot].data));
  const allow = (token: number, slot: number): void => {
    if (!labels.allowed[token].includes(slot)) labels.allowed[token] = [...labels.allowed[token], slot];
  };
  const tokensOf = ({ from, to }: Range): number[] =>
    Array.from({ length: words[to - 1].index + 1 - words[from].index }, (_, i) => words[from].index + i);

  tokens.forEach(({ term, start, end }, token) => {
    const joinsWords = tokens[token - 1]?.end === start && tokens[token + 1]?.start === end;
    labels.isUnknown[token] = joinsWords || (term.kind !== 'symbol' && !term.isStopword);
  });
  for (const anchor of firm) {
    for (const token of tokensOf(anchor)) {
      labels.allowed[token] = [...labels.allowed[token].filter((slot) => slot !== NO_SLOT), anchor.slot];
      labels.isUnknown[token] = false;
    }
  }
  // A value goes on into the rest of its code, as `X1` does in `X1-200`, whatever the table leaves out.
  for (const { to, slot } of firm) {
    const goesOn = (token: number): boolean =>
      tokens[token]?.start === tokens[token - 1].end && labels.isUnknown[token];
    for (let token = words[to - 1].index + 1; goesOn(token); token++) allow(token, slot);
  }
  for (const anchor of anchors) {
    if (anchor.isFirm || (!anchor.weight && labels.closed.includes(anchor.slot))) continue;
    for (const token of tokensOf(anchor)) if (labels.allowed[token].includes(NO_SLOT)) allow(token, anchor.slot);
  }
  return labels;
}

/**
 * The pair with some wrong items for the memory: values of a slot that the text has, but not as that slot's.
 * A memory that is always right teaches the network that a match is proof.
 */
export function withDecoys(pair: ParsedPair, { wordings }: Lexicon, share: number, random: Random): ParsedPair {
  const swapped = pair.items.filter(({ matches }) => matches.length && random() < share);
  const isWanted = ({ slot, source }: Wording): boolean =>
    source === 'spelling' && swapped.some((item) => item.slot === slot);
  const hits = swapped.length
    ? wordings.find(
        pair,
        pair.words.map(() => []),
        isWanted,
      )
    : [];
  const items = pair.items.map((item) => {
    const others = hits.filter(
      (hit) => hit.wording.slot === item.slot && !item.matches.some((match) => overlaps(match, hit)),
    );
    return others.length && swapped.includes(item) ? { ...item, value: valueOf(pick(others, random), pair) } : item;
  });
  return { ...pair, items };
}
