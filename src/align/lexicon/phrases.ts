import { contains, cutsWord, type Range } from '../../text/compare.js';
import type { Token } from '../../text/tokens.js';
import { entryOf } from '../../util/frequencies.js';
import type { Agreement, PhraseData } from './data.js';

export interface Hit extends Range {
  phrase: PhraseData;
}

interface Node {
  next?: Map<string, Node>;
  phrases: PhraseData[];
}

/** The share that agreed, drawn towards a half where there is little to go by. */
export const precisionOf = ({ seen, agreed }: Agreement): number => (agreed + 0.5) / (seen + 1);

/** True if the words are almost never the slot's value, though some item happens to have them. */
export const isLowPrecision = (phrase: PhraseData): boolean =>
  phrase.isBackground === true || (phrase.seen >= 20 && precisionOf(phrase) < 0.1);

export const keysOf = (words: readonly Token[], { from, to }: Range = { from: 0, to: words.length }): string[] =>
  words.slice(from, to).map(({ term }) => term.key);

/** A trie of phrases, by their words. */
export class PhraseBook {
  private readonly root: Node = { phrases: [] };

  constructor(phrases: readonly PhraseData[] = []) {
    for (const phrase of phrases) this.add(phrase);
  }

  add(phrase: PhraseData): void {
    let node = this.root;
    for (const key of phrase.keys)
      node = entryOf((node.next ??= new Map<string, Node>()), key, () => ({ phrases: [] }));
    node.phrases.push(phrase);
  }

  find(
    slot: number,
    words: readonly Token[],
    { from, to }: Range = { from: 0, to: words.length },
  ): PhraseData | undefined {
    let node: Node | undefined = this.root;
    for (let at = from; node && at < to; at++) node = node.next?.get(words[at].term.key);
    return node?.phrases.find((phrase) => phrase.slot === slot);
  }

  /** The phrases in a text, in order, but for those inside a longer one of the same slot, or known only from `fold`. */
  hits(words: readonly Token[], fold?: number): Hit[] {
    const hits: Hit[] = [];
    const lastOfSlot = new Map<number, Hit>();
    for (let from = 0; from < words.length; from++) {
      let node = this.root.next?.get(words[from].term.key);
      for (let to = from + 1; node; node = to < words.length ? node.next?.get(words[to++].term.key) : undefined) {
        if (to === from + 1 && node.phrases.length && !words[from].term.unit && cutsWord(words, { from, to })) continue;
        for (const phrase of node.phrases) {
          if (fold !== undefined && phrase.folds === 1 << fold) continue;
          const hit = { from, to, phrase };
          const last = lastOfSlot.get(phrase.slot);
          if (last?.from === from) Object.assign(last, hit);
          else if (!last || !contains(last, hit)) {
            hits.push(hit);
            lastOfSlot.set(phrase.slot, hit);
          }
        }
      }
    }
    return hits;
  }
}
