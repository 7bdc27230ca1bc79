import { LRUCache } from 'lru-cache';
import { LIMITS } from '../../pair/limits.js';
import { lengthOf, type Range } from '../../text/compare.js';
import { type Match, wholeMatches } from '../../text/search.js';
import { MatchIndex } from '../match-index.js';
import { type Claim, matchItem, settle } from '../matching.js';
import type { ParsedItem, ParsedPair, Parser } from '../parse.js';
import { PhrasingIndex } from './phrasings.js';
import { BLANK_SLOT, type TriggerData, type LexiconData } from './data.js';
import { isLowPrecision, PhraseBook, precisionOf } from './phrases.js';
import { isModelNumber, Slot } from './slot.js';

/** A match on which a pseudo label can rest. A `firm` one fixes the label, and any other only allows it. */
export interface Anchor extends Claim {
  item: ParsedItem;
  isFirm: boolean;
}

/** The index of a slot that training never saw. It is not -1, which is the label of words that state nothing. */
const UNSEEN = -2;

/** The corpus's slots, values and wordings. */
export class Lexicon {
  readonly slots: Slot[];
  readonly phrases: PhraseBook;
  /** For each category, the tables that have its commonest slot: about as many as it has pairs. */
  readonly categorySizes = new Map<string, number>();
  private readonly triggers = new PhrasingIndex<TriggerData>();
  private readonly slotIndex: Map<string, number>;
  private readonly frequencies: Map<string, number>;
  private readonly unseen = new LRUCache<string, Slot>({ max: LIMITS.items });

  constructor(
    readonly data: LexiconData,
    readonly parser: Parser,
  ) {
    this.slots = data.slots.map((slot, index) => new Slot(index, slot, parser));
    this.slotIndex = new Map(data.slots.map(({ key }, index) => [key, index]));
    for (const { categories } of this.slots)
      for (const [category, pairs] of categories)
        this.categorySizes.set(category, Math.max(pairs, this.categorySizes.get(category) ?? 0));
    this.phrases = new PhraseBook(data.phrases);
    for (const trigger of data.cues) this.triggers.add(trigger.key, trigger);
    this.frequencies = new Map(data.frequencies);
  }

  /** Inverse document frequency, with a floor: the word that every text has still counts for something. */
  weightOf(key: string): number {
    return 1 + Math.log((this.data.pairs + 1) / ((this.frequencies.get(key) ?? 0) + 1));
  }

  /** A word that texts leave out of the slot's values is rare in texts, and yet tells little. */
  weightIn(slot: Slot | undefined, key: string): number {
    return slot?.isOptionalWord(key) ? 1 : this.weightOf(key);
  }

  /** The share of texts that have the word. */
  shareOf(key: string): number {
    return (this.frequencies.get(key) ?? 0) / this.data.pairs;
  }

  /** The item's slot, or a blank one if training never saw it. */
  slotOf({ slot, name, raw }: ParsedItem): Slot {
    if (slot >= 0) return this.slots[slot];
    const blank =
      this.unseen.get(name.key) ?? new Slot(UNSEEN, { ...BLANK_SLOT, key: name.key, name: raw.slot }, this.parser);
    this.unseen.set(name.key, blank);
    return blank;
  }

  /** The paraphrase triggers in a text. One of two words hides those of its single words. */
  triggersIn({ words }: ParsedPair): (TriggerData & Range)[] {
    const found = this.triggers
      .find(words)
      .map(({ from, to, entry: { key, slots, isSure } }) => ({ from, to, key, slots, isSure }));
    const isHidden = new Set(
      found.flatMap(({ from, to, isSure }) => (to - from > 1 && isSure ? [from, from + 1] : [])),
    );
    return found.filter(({ from, to }) => to - from > 1 || !isHidden.has(from));
  }

  /** Fills in each item's slot and matches. */
  match(pair: ParsedPair): ParsedPair {
    for (const item of pair.items) {
      item.slot = this.slotIndex.get(item.name.key) ?? -1;
      const slot = this.slots[item.slot] as Slot | undefined;
      item.matches = matchItem(item, pair, (key) => this.weightIn(slot, key));
      if (!slot || item.matches[0]?.coverage === 1) continue;
      const renamed = slot.otherNames(item.value).flatMap(({ words }) => wholeMatches(words, pair.words));
      if (renamed.length) item.matches = renamed;
    }
    return pair;
  }

  private isLowPrecision(slot: number, { words }: ParsedPair, range: Range): boolean {
    const phrase = this.phrases.find(slot, words, range);
    return phrase !== undefined && isLowPrecision(phrase);
  }

  /** True if the slot's values are seldom meant where they are a piece of another slot's value. */
  private isSeldomNested(slot: number): boolean {
    const { nested } = this.slots[slot].data;
    return nested.seen >= 10 && precisionOf(nested) <= 0.4;
  }

  /** The item's matches, but for those that the words around them make another value: `3070 Ti` is not `3070`. */
  private plausibleMatches(item: ParsedItem, pair: ParsedPair): Match[] {
    const slot = this.slots[item.slot] as Slot | undefined;
    if (!slot || !item.matches.length) return item.matches;
    if (slot.isMisfiled(item.value.words, pair)) return [];
    const rivalled = item.matches.filter((match) => this.rivalAt(item, pair, match));
    // If the likeliest place is another value, a scrap of this one elsewhere proves nothing.
    const least = rivalled[0]?.fit === 'partial' ? rivalled[0].coverage : 0;
    return item.matches.filter((match) => !rivalled.includes(match) && match.coverage >= least);
  }

  /** The words around a match, if they are another value of its slot. */
  rivalAt({ slot, value }: ParsedItem, pair: ParsedPair, match: Match): Range | undefined {
    const [known, { words }] = [this.slots[slot], pair];
    if (known.isVariantWord(words, match.to)) return { from: match.from, to: match.to + 1 };
    if (match.fit !== 'partial' || value.members.length) return undefined;
    let { from, to } = known.widen(pair, match);
    const isNear = (at: number): boolean => words[at]?.clause === words[match.from].clause;
    const isOfSlot = (at: number): boolean => isNear(at) && known.isValueWord(words[at].term.key);
    if (from === match.from && (isOfSlot(from - 1) || (isNear(from - 1) && value.words[0].term.kind === 'number')))
      from--;
    if (to === match.to && !words.slice(match.from, to).some(({ term }) => isModelNumber(term))) {
      // The name still lacks its number, and one word may stand between the two.
      const number = [to, to + 1, to + 2].find(
        (at) => isNear(at) && words[at].term.kind === 'number' && (at === to || words[at].glued),
      );
      to = number === undefined ? to + Number(isOfSlot(to)) : number + 1;
    }
    return known.relation(value.words, words.slice(from, to)) === 'rival' ? { from, to } : undefined;
  }

  /** True if a part of a value is enough to go by: most of it, or a wording that tables have often borne out. */
  private isSufficientPartial(item: ParsedItem, pair: ParsedPair, match: Match): boolean {
    if (match.fit !== 'partial') return true;
    if (this.slots[item.slot].classifier) return false;
    const phrase = this.phrases.find(item.slot, pair.words, match);
    return phrase && phrase.seen >= 5 ? precisionOf(phrase) >= 0.6 : match.coverage >= 0.5;
  }

  /** The matches that the network learns from, with their conflicts settled. They decide no finding. */
  anchors(pair: ParsedPair): Anchor[] {
    const phrasingsAt = new Array<TriggerData[] | undefined>(pair.words.length);
    for (const trigger of this.triggersIn(pair).filter((each) => each.isSure && lengthOf(each) > 1))
      for (let at = trigger.from; at < trigger.to; at++) (phrasingsAt[at] ??= []).push(trigger);
    const isAnothers = (slot: number, match: Match): boolean =>
      lengthOf(match) === 1 && phrasingsAt[match.from]?.some(({ slots }) => !slots.includes(slot)) === true;
    const claims = pair.items.flatMap((item) => {
      if (item.slot < 0) return [];
      const matches = this.plausibleMatches(item, pair).filter(
        (match) =>
          (match.fit === 'exact' || this.slots[item.slot].data.status !== 'never-stated') &&
          (item.value.truth !== undefined || !pair.hedges.isNegated(match, 1)) &&
          this.isSufficientPartial(item, pair, match) &&
          !isAnothers(item.slot, match),
      );
      const isWorded = (match: Match): boolean => pair.words[match.from].term.kind === 'word';
      return matches
        .filter((match) => !(isWorded(match) && this.isLowPrecision(item.slot, pair, match)))
        .map((match): Anchor => {
          const isCoincidence = match.fit === 'loose' && lengthOf(match) === 1 && matches.length > 1;
          const isFirm = !isCoincidence && !this.isLowPrecision(item.slot, pair, match);
          const weight = !isFirm ? 0.2 : match.fit === 'exact' ? 1 : 0.8;
          return { from: match.from, to: match.to, slot: item.slot, item, isFirm, weight };
        });
    });
    const settled = settle(claims, pair.words.length);
    const [winners, winnersAt] = [new Set(settled), new Array<Set<number> | undefined>(pair.words.length)];
    for (const { from, to, slot } of settled)
      for (let at = from; at < to; at++) (winnersAt[at] ??= new Set()).add(slot);
    const lostToAnother = ({ from, to, slot }: Anchor): boolean =>
      winnersAt.slice(from, to).some((slots) => slots && slots.size > Number(slots.has(slot)));
    let matches: MatchIndex | undefined;
    const isSwallowed = (claim: Anchor): boolean =>
      this.isSeldomNested(claim.slot) && (matches ??= new MatchIndex(pair)).isNested(claim.slot, claim);
    // A maker's name inside a model's name loses its words, but its slot is stated all the same.
    return settled.concat(
      claims.filter(
        (claim) =>
          claim.isFirm && claim.weight === 1 && !winners.has(claim) && lostToAnother(claim) && !isSwallowed(claim),
      ),
    );
  }
}
