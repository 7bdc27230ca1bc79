import type { Alignment } from '../align/alignment.js';
import type { Lexicon } from '../align/lexicon/lexicon.js';
import type { Slot } from '../align/lexicon/slot.js';
import { type ItemMatch, MatchIndex } from '../align/match-index.js';
import type { ParsedItem, ParsedPair } from '../align/parse.js';
import { entryOf } from '../util/frequencies.js';
import type { Range } from '../text/compare.js';
import { hashOf } from '../util/hash.js';
import type { Match } from '../text/search.js';
import type { NameIndex, NameMatch } from './candidates/names.js';

const NONE: readonly never[] = [];

/** The facts of one pair, indexed for the questions that candidates and features ask of them. */
export class PairContext {
  /** By slot: where the text names it. */
  readonly names: Map<Slot, NameMatch[]>;
  /** By slot: its items. */
  readonly items = new Map<Slot, ParsedItem[]>();
  /** For a match that the words around it make another value, those words: `X200 Plus` does not spell `X200`. */
  readonly otherValueAt = new Map<Match, Range>();
  readonly categoryHash: number | undefined;
  /** The table's slots, in the lexicon's order, so that the order of the items changes no sum. */
  private readonly listed: Slot[];
  /** The matches that spell most of a value. */
  private readonly claims: MatchIndex;
  private readonly labels: Int32Array;
  private namers: ({ slot: Slot; coverage: number; rank: number } | undefined)[] | undefined;
  private readonly fits = new Map<Slot, number>();

  constructor(
    readonly pair: ParsedPair,
    readonly alignment: Alignment,
    readonly lexicon: Lexicon,
    nameIndex: NameIndex,
  ) {
    const { words, tokens, items } = pair;
    this.names = nameIndex.find(pair);
    this.claims = new MatchIndex(pair, 0.5);
    for (const item of items) {
      entryOf(this.items, lexicon.slotOf(item), () => []).push(item);
      for (const match of item.slot < 0 ? NONE : item.matches) {
        const other = lexicon.rivalAt(item, pair, match);
        if (other) this.otherValueAt.set(match, other);
      }
    }
    this.categoryHash = pair.category === undefined ? undefined : hashOf(pair.category);
    this.listed = [...this.items.keys()].sort((a, b) => a.index - b.index);
    this.labels = new Int32Array(words.length).fill(-1);
    for (let at = 1; at < words.length; at++) {
      const next = tokens[words[at - 1].index + 1].term.key;
      if (next === ':') this.labels[at] = at - 1;
      else if (next !== '.' && words[at].line === words[at - 1].line) this.labels[at] = this.labels[at - 1];
    }
  }

  itemsOf(slot: Slot): readonly ParsedItem[] {
    return this.items.get(slot) ?? NONE;
  }

  namesOf(slot: Slot): readonly NameMatch[] {
    return this.names.get(slot) ?? NONE;
  }

  /** The items of other slots that the words spell, or help to. */
  claimsOn({ from, to }: Range, { data }: Slot): ItemMatch[] {
    const found: ItemMatch[] = [];
    for (let at = from; at < to; at++)
      for (const claim of this.claims.at(at)) if (claim.item.name.key !== data.key) found.push(claim);
    return found;
  }

  /** How much of another slot's name the word helps to spell, if no name is better spelled there. */
  otherNameAt(word: number, slot: Slot): number {
    if (!this.namers) {
      this.namers = new Array<undefined>(this.pair.words.length);
      for (const [named, matches] of this.names)
        for (const { from, to, coverage } of matches)
          for (let at = from; at < to; at++)
            if (coverage + (to - from) > (this.namers[at]?.rank ?? 0))
              this.namers[at] = { slot: named, coverage, rank: coverage + (to - from) };
    }
    const best = this.namers[word];
    return best && best.slot !== slot ? best.coverage : 0;
  }

  /** The last word of the label that the word stands under, as `wool` does in `Outer fabric: pure wool`; else -1. */
  labelOver(word: number): number {
    return this.labels[word];
  }

  /** The symbol that comes just before the word; else the empty string. */
  symbolBefore(word: number): string {
    const term = this.pair.tokens[this.pair.words[word].index - 1]?.term;
    return !term ? '\n' : term.kind === 'symbol' ? term.key || term.surface : '';
  }

  symbolAfter(word: number): string {
    const term = this.pair.tokens[this.pair.words[word].index + 1]?.term;
    return !term ? '\n' : term.kind === 'symbol' ? term.key || term.surface : '';
  }

  /** The share of tables like this one that have the slot, going by the other slots that this one has. */
  fitOf(slot: Slot): number {
    return entryOf(this.fits, slot, () => {
      const share = (slot.data.pairs + 0.5) / (this.lexicon.data.pairs + 1);
      const others = this.listed.filter((other) => other !== slot);
      let logLift = 0;
      for (const { index, data } of others)
        logLift += Math.log(((slot.beside.get(index) ?? 0) + share) / (data.pairs + 1) / share);
      // Slots come in families, so n of them tell only about as much as √n would if they were independent.
      return Math.min(1, share * Math.exp(logLift / Math.sqrt(others.length || 1)));
    });
  }
}
