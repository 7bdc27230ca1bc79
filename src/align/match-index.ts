import { contains, lengthOf, type Range } from '../text/compare.js';
import type { Match } from '../text/search.js';
import type { ParsedItem, ParsedPair } from './parse.js';

/** Words that spell an item's value, or a part of it. */
export interface ItemMatch {
  item: ParsedItem;
  match: Match;
}

const NONE: readonly never[] = [];

/** A pair's matches by word, so that what stands at a place is found without a walk through the whole table. */
export class MatchIndex {
  private readonly byWord: (ItemMatch[] | undefined)[];

  constructor({ words, items }: ParsedPair, leastCoverage = 0) {
    this.byWord = new Array<undefined>(words.length);
    for (const item of items) {
      for (const match of item.matches) {
        if (match.coverage < leastCoverage) continue;
        const entry = { item, match };
        for (let at = match.from; at < match.to; at++) (this.byWord[at] ??= []).push(entry);
      }
    }
  }

  /** In the table's order. */
  at(word: number): readonly ItemMatch[] {
    return this.byWord[word] ?? NONE;
  }

  /** True if any match that shares a word with the range passes the test. */
  some({ from, to }: Range, test: (found: ItemMatch) => boolean): boolean {
    for (let at = from; at < to; at++) if (this.at(at).some(test)) return true;
    return false;
  }

  /** True if the range is only a piece of the exact value of some other slot. */
  isNested(slot: number, range: Range): boolean {
    return this.at(range.from).some(
      ({ item, match }) =>
        item.slot !== slot && match.fit === 'exact' && contains(match, range) && lengthOf(match) > lengthOf(range),
    );
  }
}
