// Step 1 of a finding: the facts of one pair, indexed for what candidates and features ask of them.
import type { Alignment } from '../align/alignment.js';
import type { Lexicon } from '../align/lexicon.js';
import { MOST_OF_VALUE } from '../align/matching.js';
import type { ParsedItem, ParsedPair } from '../align/parse.js';
import type { NameMatch } from '../align/slots/names.js';
import type { Slot } from '../align/slots/slot.js';
import { NO_FOLD } from '../align/tally.js';
import type { Wording } from '../align/wordings/table.js';
import type { Match } from '../text/search.js';
import { groupsBy } from '../util/frequencies.js';

const NONE: readonly never[] = [];

export class PairContext {
  readonly items: Map<Slot, ParsedItem[]>;
  readonly names: Map<Slot, NameMatch[]>;
  /** By word: the fullest name of a slot that it is a part of. */
  readonly nameAt: (NameMatch | undefined)[];
  /** By word: the items whose value it helps to spell, unless L2GA takes the words for a competing slot's. */
  readonly claimsAt: ({ item: ParsedItem; match: Match }[] | undefined)[];
  /** The share of tables like this one that have a slot which this one lacks. */
  readonly fitOf: (slot: Slot) => number;
  private readonly rarities: (number | undefined)[];
  private stems: Set<number> | undefined;

  /** `isRead` says that the pair's own reading is among those that the wordings were counted in. */
  constructor(
    readonly pair: ParsedPair,
    readonly alignment: Alignment,
    readonly lexicon: Lexicon,
    private readonly isRead = false,
  ) {
    this.items = groupsBy(pair.items, (item) => lexicon.slotOf(item));
    this.fitOf = lexicon.fitsBeside(pair.items);
    this.rarities = new Array<undefined>(pair.words.length);
    this.names = lexicon.namesIn(pair);
    this.nameAt = new Array<undefined>(pair.words.length);
    const rank = ({ from, to, coverage }: NameMatch): number => to - from + coverage;
    for (const names of this.names.values()) {
      for (const name of names) {
        for (let at = name.from; at < name.to; at++) {
          const best = this.nameAt[at];
          if (!best || rank(name) > rank(best)) this.nameAt[at] = name;
        }
      }
    }
    this.claimsAt = new Array<undefined>(pair.words.length);
    for (const item of pair.items) {
      const slot = lexicon.slotOf(item);
      for (const match of item.matches) {
        if (match.coverage < MOST_OF_VALUE) continue;
        if (alignment.meanAmong(match, (other) => slot.competesWith(other)) > 0.5) continue;
        for (let at = match.from; at < match.to; at++) (this.claimsAt[at] ??= []).push({ item, match });
      }
    }
  }

  itemsOf(slot: Slot): readonly ParsedItem[] {
    return this.items.get(slot) ?? NONE;
  }

  namesOf(slot: Slot): readonly NameMatch[] {
    return this.names.get(slot) ?? NONE;
  }

  rarityAt(word: number): number {
    return (this.rarities[word] ??= this.lexicon.rarityOf(this.pair.words[word].term.key));
  }

  hasStem(hash: number): boolean {
    return (this.stems ??= new Set(this.pair.words.map(({ term }) => term.hash))).has(hash);
  }

  /** The fold to leave out of a wording's tally. */
  foldFor({ source }: Wording): number {
    return source === 'quote' && !this.isRead ? NO_FOLD : this.pair.fold;
  }
}
