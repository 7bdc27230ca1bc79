import { LRUCache } from 'lru-cache';
import { LIMITS } from '../pair/limits.js';
import { entryOf } from '../util/frequencies.js';
import { matchItem } from './matching.js';
import type { ParsedItem, ParsedPair, Parser } from './parse.js';
import { NameIndex, type NameMatch } from './slots/names.js';
import { BLANK_SLOT, Slot, type SlotData } from './slots/slot.js';
import { shareOf } from './tally.js';
import { type Wording, WordingTable } from './wordings/table.js';

/** What the corpus's counts say. A part of the model file's format. */
export interface LexiconData {
  pairs: number;
  slots: SlotData[];
  /** Texts that have the word, where several do. */
  frequencies: [key: string, texts: number][];
  wordings: Wording[];
}

/** The index of a slot that training never saw. It is not -1, which is the label of words that state nothing. */
const UNSEEN = -2;

/** The corpus's slots and wordings. */
export class Lexicon {
  readonly slots: Slot[];
  readonly wordings: WordingTable;
  private readonly slotIndex: Map<string, number>;
  private readonly weights: Map<string, number>;
  private readonly names = new Map<Parser, NameIndex>();
  /** For a slot: each slot that is seen beside it, and the log of how much likelier it is there, in turn. */
  private readonly logLifts = new WeakMap<Slot, number[]>();
  private readonly unseen = new LRUCache<string, Slot>({ max: LIMITS.items });

  constructor(readonly data: LexiconData) {
    this.slots = data.slots.map((slot, index) => new Slot(index, slot));
    this.slotIndex = new Map(data.slots.map(({ key }, index) => [key, index]));
    this.wordings = new WordingTable(data.wordings);
    this.weights = new Map(data.frequencies.map(([key, texts]) => [key, this.weightFor(texts)]));
  }

  readonly weightOf = (key: string): number => this.weights.get(key) ?? this.weightFor(0);

  /** A word that texts leave out of the slot's values is rare in texts, and yet tells little. */
  weightIn(slot: Slot, key: string): number {
    return slot.optionalWords.has(key) ? 1 : this.weightOf(key);
  }

  /** From 0, for a word that every text has, to 1 for one in a thousand or fewer. */
  rarityOf(key: string): number {
    return Math.min(1, (this.weightOf(key) - 1) / Math.log(Math.min(1000, this.data.pairs / 3 + 2)));
  }

  /** Inverse document frequency, with a floor: the word that every text has still counts for something. */
  private weightFor(texts: number): number {
    return 1 + Math.log((this.data.pairs + 1) / (texts + 1));
  }

  /** Of the tables, those that have the slot. */
  shareOf({ data }: Slot): number {
    return shareOf(data.pairs, this.data.pairs, 0.5);
  }

  /** For a slot that the table lacks, the share of tables with its other slots that have that one too. */
  fitsBeside(items: readonly ParsedItem[]): (slot: Slot) => number {
    // In the lexicon's order, so that the order of the items changes no sum.
    const listed = [...new Set(items.map((item) => this.slotOf(item)))].sort((a, b) => a.index - b.index);
    const logLifts = new Float64Array(this.slots.length);
    let ifNeverBeside = 0;
    for (const other of listed) {
      const { beside, pairs } = other.data;
      const own = entryOf(this.logLifts, other, () =>
        beside.flatMap(([slot, both]) => [slot, Math.log1p(both / this.shareOf(this.slots[slot]))]),
      );
      for (let i = 0; i < own.length; i += 2) logLifts[own[i]] += own[i + 1];
      ifNeverBeside -= Math.log1p(pairs);
    }
    // Slots come in families, so n of them tell only about as much as √n would if they were independent.
    const damping = Math.sqrt(listed.length || 1);
    return (slot) => Math.min(1, this.shareOf(slot) * Math.exp((logLifts[slot.index] + ifNeverBeside) / damping));
  }

  /** -1 if training never saw it. */
  indexOf(key: string): number {
    return this.slotIndex.get(key) ?? -1;
  }

  /** The item's slot, or a blank one if training never saw it. */
  slotOf({ slot, name: { key }, raw }: ParsedItem): Slot {
    if (slot >= 0) return this.slots[slot];
    return entryOf<string, Slot>(this.unseen, key, () => new Slot(UNSEEN, { ...BLANK_SLOT, key, name: raw.slot }));
  }

  namesIn(pair: ParsedPair): Map<Slot, NameMatch[]> {
    return entryOf(this.names, pair.parser, () => new NameIndex(this.slots, pair.parser)).find(pair);
  }

  /** Fills in each item's slot and matches. */
  match(pair: ParsedPair): ParsedPair {
    for (const item of pair.items) {
      item.slot = this.indexOf(item.name.key);
      const slot = this.slotOf(item);
      const same = slot.sameValues.get(item.value.key)?.map((text) => pair.parser.value(text));
      if (same) item.value = { ...item.value, synonyms: [...item.value.synonyms, ...same] };
      item.matches = matchItem(item, pair, (key) => this.weightIn(slot, key));
    }
    return pair;
  }
}
