// The table of wordings: words, the slot and value that they may state, and how often that was borne out.
import { cutsWord, type Range } from '../../text/compare.js';
import type { Token } from '../../text/tokens.js';
import { entryOf } from '../../util/frequencies.js';
import type { ParsedPair, Value } from '../parse.js';
import { LISTINGS, type Slot } from '../slots/slot.js';
import { countOf, NO_FOLD, shareOf, type Tally } from '../tally.js';
import { type Filler, isBlank } from './blanks.js';
import type { Hit } from './hits.js';

/** The columns of a wording's tally. Each counts some of the texts that the one before it counts, but for the last. */
export const USES = {
  /** Texts that have the words. */
  found: 0,
  /** Their table has the slot. A reading speaks for every slot. */
  listed: 1,
  /** It has the value that the words give. */
  agreed: 2,
  /** The text spells that value elsewhere, so the words may only go with it, as a product line goes with its maker. */
  redundant: 3,
  /** The table has another value, which the text states too. */
  opposed: 4,
} as const;

/** Stands before the first word of a text. */
export const START = '^';

/** A part of the model file's format. */
export interface Wording {
  /** Stems, of which one may be a blank. */
  words: string[];
  slot: number;
  /** As tables spell it, with `#` for the blank's number. With none, the value is the words or the blank themselves. */
  value?: string;
  /** What the blank's number is multiplied by, where tables have another unit. */
  factor?: number;
  /**
   * Where it comes from: how a table or a text spells a value, what stands around one, or words that foretell one.
   * Those are counted in tables, and a `quote` in readings.
   */
  source: 'spelling' | 'blank' | 'paraphrase' | 'quote';
  tally: Tally;
}

interface Node {
  next: Map<string, Node> | undefined;
  hasBlanks: boolean;
  wordings: Wording[];
}

const newNode = (): Node => ({ next: undefined, hasBlanks: false, wordings: [] });

export const stemsOf = (words: readonly Token[], { from, to }: Range = { from: 0, to: words.length }): string[] =>
  words.slice(from, to).map(({ term }) => term.stem);

/** How often the table agreed with the words, where it had the slot. */
export const precisionOf = ({ tally }: Wording, fold = NO_FOLD): number =>
  shareOf(countOf(tally, USES.agreed, fold), countOf(tally, USES.listed, fold));

/** The share of texts with the words whose table has the value, whether or not the others have the slot. */
export const usageOf = ({ tally }: Wording, fold: number): number =>
  shareOf(countOf(tally, USES.agreed, fold), countOf(tally, USES.found, fold));

/**
 * How often the slot's value is spelled elsewhere in texts that have the words, against `usual`, the share of all its
 * texts that spell it. Near 0 for words that take the value's place, and near 1 for those that only go with it.
 */
export function redundancyOf({ tally }: Wording, usual: number, fold = NO_FOLD): number {
  const elsewhere = countOf(tally, USES.redundant, fold) + countOf(tally, USES.opposed, fold);
  return (elsewhere + 0.5) / (usual * countOf(tally, USES.listed, fold) + 1);
}

/**
 * How many times as often texts have the words where their table has the value as where it does not. Most tables agree with
 * the `long` of a shop's default `long sleeves`, and yet its lift is near 1.
 */
export function liftOf({ tally }: Wording, slot: Slot, { key }: Value, corpusPairs: number): number {
  const [agreed, withValue] = [countOf(tally, USES.agreed), countOf(slot.values.get(key)?.tally, LISTINGS.listed)];
  const rateWithout = (column: number, tables: number): number =>
    shareOf(countOf(tally, column) - agreed, Math.max(0, tables - withValue), 0.5);
  // Tables that lack the slot may be missing the value, and those with another value may be too few to go by.
  const without = Math.min(rateWithout(USES.found, corpusPairs), rateWithout(USES.listed, slot.data.pairs));
  return Math.min(1, shareOf(agreed, withValue, 0.5)) / without;
}

/** With less redundancy, words take the value's place. */
export const TAKES_THE_PLACE = 0.35;

/** A trie of wordings, by their words. */
export class WordingTable {
  private readonly root = newNode();

  constructor(wordings: Iterable<Wording>) {
    for (const wording of wordings) {
      let node = this.root;
      for (const word of wording.words) {
        node.hasBlanks ||= isBlank(word);
        node = entryOf((node.next ??= new Map<string, Node>()), word, newNode);
      }
      node.wordings.push(wording);
    }
  }

  /** The wordings in a text that `wants`. Words that are only a part of a longer wording of their slot are left out. */
  find(pair: ParsedPair, fillers: readonly Filler[][], wants: (wording: Wording) => boolean): Hit[] {
    const { words } = pair;
    const hits: Hit[] = [];
    const walk = (node: Node, from: number, at: number, filler: Filler | undefined): void => {
      if (node.wordings.length && (filler || at - from > 1 || !isPartOfWord(words, from))) {
        for (const wording of node.wordings) {
          if (!wants(wording)) continue;
          const isBlankAlone = filler && (wording.value === undefined || wording.value === '#');
          hits.push({ from: isBlankAlone ? filler.from : from, to: isBlankAlone ? filler.to : at, wording, filler });
        }
      }
      if (!node.next || at === words.length || (at > from && words[at].line !== words[from].line)) return;
      const next = node.next.get(words[at].term.stem);
      if (next && (!filler || words[at].clause === words[at - 1].clause)) walk(next, from, at + 1, filler);
      if (!node.hasBlanks || (at > from && words[at].clause !== words[at - 1].clause)) return;
      for (const each of fillers[at]) {
        const after = node.next.get(each.kind);
        if (after) walk(after, from, each.to, each);
      }
    };
    const opening = this.root.next?.get(START);
    if (opening) walk(opening, 0, 0, undefined);
    for (let from = 0; from < words.length; from++) walk(this.root, from, from, undefined);
    return withoutParts(hits);
  }
}

const isPartOfWord = (words: readonly Token[], from: number): boolean =>
  !words[from].term.unit && cutsWord(words, { from, to: from + 1 });

/** `Drive 450` is no hit inside `Drive 450 Plus`. The hits with no blank are in order of their start and then their end. */
function withoutParts(hits: Hit[]): Hit[] {
  const longest = new Map<number, Hit[]>();
  const parts = new Set<Hit>();
  for (const hit of hits) {
    if (hit.filler) continue;
    const key = 2 * hit.wording.slot + Number(hit.wording.source === 'quote');
    const same = longest.get(key);
    if (same && hit.to <= same[0].to) {
      if (hit.from === same[0].from) same.push(hit);
      else parts.add(hit);
      continue;
    }
    if (same?.[0].from === hit.from) for (const part of same) parts.add(part);
    longest.set(key, [hit]);
  }
  return parts.size ? hits.filter((hit) => !parts.has(hit)) : hits;
}
