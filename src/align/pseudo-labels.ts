// Section 3.2: what string matching lets each word be. Slots are the lexicon's; NO_SLOT is the label NULL.
import { groupsBy } from '../util/frequencies.js';
import { pick, type Random } from '../util/random.js';
import { overlaps } from '../text/compare.js';
import { wholeMatches } from '../text/search.js';
import { NO_SLOT } from './alignment.js';
import type { Lexicon } from './lexicon/lexicon.js';
import { precisionOf } from './lexicon/phrases.js';
import { settle } from './matching.js';
import type { ParsedPair } from './parse.js';

export interface PseudoLabels {
  /** For each token, the slots that it may state. */
  allowed: number[][];
  /** For each token, whether it may also be a value that matching has not found, of any slot that is not `closed`. */
  isUnknown: boolean[];
  closed: number[];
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

/** Ours: values are matched by meaning, the corpus's paraphrases count, and a slot that is stated once is closed. */
export function informedLabels(pair: ParsedPair, lexicon: Lexicon): PseudoLabels {
  const { words, tokens, items } = pair;
  const labels = blank(pair);
  const anchors = lexicon.anchors(pair);
  const firm = anchors.filter(({ isFirm }) => isFirm);
  const closed = new Set(firm.map(({ slot }) => slot).filter((slot) => !lexicon.slots[slot].data.multiValued));
  const listed = new Set(items.map(({ slot }) => slot));
  labels.closed = [...closed];
  const isOpen = (slot: number): boolean => !closed.has(slot);
  const isListed = (slot: number): boolean => listed.has(slot);
  const each = (from: number, to: number, visit: (token: number) => void): void => {
    for (let token = words[from].index; token <= words[to - 1].index; token++) visit(token);
  };
  const allow = (token: number, slot: number): void => {
    if (!labels.allowed[token].includes(slot)) labels.allowed[token] = [...labels.allowed[token], slot];
  };
  const require = (token: number): void => {
    labels.allowed[token] = labels.allowed[token].filter((slot) => slot !== NO_SLOT);
    labels.isUnknown[token] = false;
  };

  tokens.forEach(({ term, start, end }, token) => {
    const joinsWords = tokens[token - 1]?.end === start && tokens[token + 1]?.start === end;
    labels.isUnknown[token] = joinsWords || (term.kind !== 'symbol' && !term.isStopword);
  });
  for (const { from, to, slot } of anchors) each(from, to, (token) => allow(token, slot));
  for (const { from, to } of firm) each(from, to, require);
  const isFixed = labels.allowed.map((slots) => !slots.includes(NO_SLOT));

  const loneWords = new Set(firm.flatMap(({ from, to }) => (to - from === 1 ? from : [])));
  const standsAlone = (at: number): boolean => loneWords.has(at);

  // A value goes on into the rest of its code, as `X1` does in `X1-200`, whatever the table leaves out.
  for (const { to, slot } of firm) {
    for (
      let token = words[to - 1].index + 1;
      tokens[token]?.start === tokens[token - 1].end && labels.isUnknown[token];
      token++
    )
      allow(token, slot);
  }
  for (const { from, to, phrase } of lexicon.phrases.hits(words)) {
    if (
      !lexicon.slots[phrase.slot].isAligned ||
      !isOpen(phrase.slot) ||
      !phrase.agreed ||
      precisionOf(phrase) < 0.3 ||
      phrase.isBackground
    )
      continue;
    const isAmbiguous =
      to - from === 1 && standsAlone(from) && lexicon.slots[phrase.slot].classifier && isListed(phrase.slot);
    each(from, to, (token) => (!isFixed[token] || isAmbiguous) && allow(token, phrase.slot));
  }
  for (const { from, to, slots, isSure } of lexicon.triggersIn(pair)) {
    const awaited = slots.filter((slot) => isOpen(slot) && isListed(slot));
    for (let at = from; at < to; at++) {
      const { index } = words[at];
      for (const slot of !isFixed[index] ? slots : standsAlone(at) ? awaited : []) allow(index, slot);
      if (isSure && awaited.length && !isFixed[index] && !pair.hedges.isNegator(at)) require(index);
    }
  }
  return labels;
}

/**
 * The pair with some wrong items for the memory: values of a slot that the text has, but not as that slot's.
 * A memory that is always right teaches the network that a match is proof.
 */
export function withDecoys(pair: ParsedPair, lexicon: Lexicon, share: number, random: Random): ParsedPair {
  const hits = lexicon.phrases.hits(pair.words).filter(({ phrase }) => phrase.spelling && phrase.agreed);
  const hitsBySlot = groupsBy(hits, ({ phrase }) => phrase.slot);
  const items = pair.items.map((item) => {
    const ofSlot = (item.matches.length && hitsBySlot.get(item.slot)) || [];
    const others = ofSlot.filter((hit) => !item.matches.some((match) => overlaps(match, hit)));
    if (!others.length || random() >= share) return item;
    return { ...item, value: lexicon.parser.value(pick(others, random).phrase.spelling as string) };
  });
  return { ...pair, items };
}
