// Where a text names a slot.
import { abbreviates, phraseKey, type Range } from '../../text/compare.js';
import { phrasesIn } from '../../text/languages/language.js';
import type { Token } from '../../text/tokens.js';
import { entryOf } from '../../util/frequencies.js';
import type { ParsedPair, Parser } from '../parse.js';
import type { Slot } from './slot.js';

/** Words of a slot's name, in a row and in any order. */
export interface NameMatch extends Range {
  slot: Slot;
  /** The share of the name that is there. A word that many slots' names have counts for less. */
  coverage: number;
  /** A colon follows it, or it opens a clause and a dash follows, or it is a line by itself. */
  isLabel: boolean;
  /** It has an ending such as `-less`. */
  isNegated: boolean;
}

/** Bounds the work for one slot of one pair. */
const MAX_MATCHES = 12;
const LEAST_COVERAGE = 0.3;
/** The coverage that is given to the `br` of `2br`, and the `sqft` of `650 sqft`. */
const ABBREVIATED = 0.7;
const MAX_ABBREVIATION = 5;
const DASHES = new Set('-–—=');

/** The slots' names, in one language. */
export class NameIndex {
  private readonly byStem = new Map<string, { slot: Slot; share: number }[]>();
  private readonly suffixes: string[];
  /** The slots of bare numbers, with their names run together, by the name's first letter. */
  private readonly counted = new Map<string, { slot: Slot; letters: string }[]>();
  /** The names that start or end with a stopword, as `In the box` and `Suitable for` do. */
  private readonly withStopwords = new Map<Slot, Token[]>();

  constructor(slots: readonly Slot[], parser: Parser) {
    this.suffixes = phrasesIn(parser.language.negatingSuffixes);
    const entries = slots.map((slot) => {
      const { words } = parser.name(slot.data.name);
      const letters = phraseKey(words);
      if (words[0]?.term.isStopword || words.at(-1)?.term.isStopword) this.withStopwords.set(slot, words);
      if (slot.forms.of('#') > 0.5) entryOf(this.counted, letters[0], () => []).push({ slot, letters });
      return [...new Set(words.flatMap(({ term }) => (term.isStopword ? [] : term.stem)))].map((stem) => {
        const [entry, users] = [{ slot, share: 0 }, entryOf(this.byStem, stem, () => [])];
        users.push(entry);
        return { entry, users };
      });
    });
    for (const own of entries) {
      const weights = own.map(({ users }) => 1 + Math.log(slots.length / users.length));
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      own.forEach(({ entry }, i) => (entry.share = weights[i] / total));
    }
  }

  /** By slot, in the text's order. */
  find(pair: ParsedPair): Map<Slot, NameMatch[]> {
    const { words } = pair;
    const found = new Map<Slot, NameMatch[]>();
    const keep = (match: NameMatch): void => {
      const own = entryOf(found, match.slot, () => []);
      const isInLast = own.length > 0 && own[own.length - 1].to > match.from;
      if (!isInLast && (own.length < MAX_MATCHES || (match.isLabel && own.length < 2 * MAX_MATCHES))) own.push(match);
    };
    for (let from = 0; from < words.length; from++) {
      const { term } = words[from];
      let named = this.byStem.get(term.stem);
      const suffix = named ? undefined : this.suffixes.find((each) => term.key.endsWith(each));
      if (suffix) named = this.byStem.get(term.key.slice(0, -suffix.length));
      if (named) {
        const following = this.following(pair, from);
        for (const { slot, share } of named) {
          let coverage = share;
          let to = from + 1;
          for (const { at, entries } of following) {
            const more = entries.find((each) => each.slot === slot);
            if (!more) break;
            coverage += more.share;
            to = at + 1;
          }
          if (coverage < LEAST_COVERAGE) continue;
          const name = this.withStopwords.get(slot);
          const start = name ? edgeOf(name, words, from, -1) : from;
          if (name) to = edgeOf(name, words, to - 1, 1) + 1;
          keep({ from: start, to, slot, coverage, isLabel: isLabel(pair, start, to), isNegated: suffix !== undefined });
        }
      }
      const followsCount = from > 0 && words[from - 1].term.amount !== undefined && !words[from - 1].term.unit;
      if (!followsCount || term.kind !== 'word' || term.isStopword || term.key.length > MAX_ABBREVIATION) continue;
      for (const { slot, letters } of this.counted.get(term.key[0]) ?? [])
        if (abbreviates(term.key, letters))
          keep({ from, to: from + 1, slot, coverage: ABBREVIATED, isLabel: false, isNegated: false });
    }
    return found;
  }

  /** The next words of the clause, for as long as they are new and belong to some name. Stopwords are passed over. */
  private following(
    { words, tokens }: ParsedPair,
    from: number,
  ): { at: number; entries: { slot: Slot; share: number }[] }[] {
    const following: ReturnType<NameIndex['following']> = [];
    for (let at = from + 1, last = from; at < words.length && at - last <= 3; at++) {
      const { term, clause, index } = words[at];
      if (clause !== words[from].clause || tokens[index - 1].term.key === ':') break;
      if (term.isStopword) continue;
      const entries = this.byStem.get(term.stem);
      if (!entries || term.stem === words[from].term.stem || following.some((each) => each.entries === entries)) break;
      following.push({ at: (last = at), entries });
    }
    return following;
  }
}

/** The last word, in the direction of `step`, to which the text goes on with the name's own stopwords. */
function edgeOf(name: readonly Token[], words: readonly Token[], at: number, step: number): number {
  let place = name.findIndex(({ term }) => term.stem === words[at].term.stem);
  while (place >= 0 && name[(place += step)]?.term.isStopword && name[place].term.stem === words[at + step]?.term.stem)
    at += step;
  return at;
}

function isLabel({ words, tokens }: ParsedPair, from: number, to: number): boolean {
  const { index, line, clause } = words[to - 1];
  if (index + 2 >= tokens.length) return false;
  const { term, end } = tokens[index + 1];
  if (term.key === ':') return true;
  if (term.key === '\n') return from === 0 || words[from - 1].line !== line;
  return DASHES.has(term.key) && end < tokens[index + 2].start && (from === 0 || words[from - 1].clause !== clause);
}
