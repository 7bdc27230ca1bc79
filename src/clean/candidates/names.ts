// Where a text names a slot.
import type { Slot } from '../../align/lexicon/slot.js';
import type { ParsedPair } from '../../align/parse.js';
import { entryOf } from '../../util/frequencies.js';
import { abbreviates, phraseKey, type Range } from '../../text/compare.js';
import { phrasesIn } from '../../text/languages/language.js';

/** Words of a slot's name, in a row and in any order. */
export interface NameMatch extends Range {
  /** The share of the name that is there. A word that many slots' names have counts for less. */
  coverage: number;
  /** A colon follows it, or it opens a clause and a dash follows, or it is a line by itself. */
  isLabel: boolean;
  /** It has an ending such as `-less`. */
  isNegated: boolean;
}

/** Bounds the work for one pair. */
const MAX_MATCHES = 12;
const LEAST_COVERAGE = 0.3;
/** The coverage that is given to the `br` of `2br`, and the `sqft` of `650 sqft`. */
const ABBREVIATED = 0.7;
const DASHES = new Set('-–—=');

export class NameIndex {
  private readonly byStem = new Map<string, { slot: Slot; share: number }[]>();
  private readonly suffixes: string[];
  /** The slots of numbers, with their names run together, by the name's first letter. */
  private readonly counted = new Map<string, { slot: Slot; letters: string }[]>();

  constructor(slots: readonly Slot[], negatingSuffixes: string) {
    this.suffixes = phrasesIn(negatingSuffixes);
    const stems = slots.map(
      ({ name }) => new Set(name.words.flatMap(({ term }) => (term.isStopword ? [] : term.stem))),
    );
    const entries = slots.map((slot, i) =>
      [...stems[i]].map((stem) => {
        const [entry, users] = [{ slot, share: 0 }, entryOf(this.byStem, stem, () => [])];
        users.push(entry);
        return { entry, users };
      }),
    );
    for (const slot of slots.filter(({ quantityShare }) => quantityShare > 0.5)) {
      const letters = phraseKey(slot.name.words);
      entryOf(this.counted, letters[0], () => []).push({ slot, letters });
    }
    for (const own of entries) {
      const weights = own.map(({ users }) => 1 + Math.log(slots.length / users.length));
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      own.forEach(({ entry }, i) => (entry.share = weights[i] / total));
    }
  }

  find({ words, tokens }: ParsedPair): Map<Slot, NameMatch[]> {
    const found = new Map<Slot, NameMatch[]>();
    const goesOn = ({ from, to }: Range, at: number): boolean =>
      at - to <= 2 &&
      words[at].clause === words[from].clause &&
      tokens[words[to - 1].index + 1].term.key !== ':' &&
      words
        .slice(from, at)
        .every(({ term }, i) => term.stem !== words[at].term.stem && (from + i < to || term.isStopword));
    words.forEach(({ term, index, line }, at) => {
      const suffix = this.byStem.has(term.stem) ? undefined : this.suffixes.find((each) => term.key.endsWith(each));
      for (const { slot, share } of this.byStem.get(suffix ? term.key.slice(0, -suffix.length) : term.stem) ?? []) {
        const matches = entryOf(found, slot, () => []);
        let match = matches.at(-1);
        if (!match || !goesOn(match, at))
          matches.push((match = { from: at, to: at, coverage: 0, isLabel: false, isNegated: false }));
        const next = tokens[index + 1]?.term.key;
        match.to = at + 1;
        match.coverage += share;
        const opensLine = words[match.from - 1]?.line !== line;
        const isDash = DASHES.has(next) && tokens[index + 1].end < tokens[index + 2]?.start;
        match.isLabel =
          next === ':' ||
          (next === '\n' && opensLine) ||
          (isDash && words[match.from - 1]?.clause !== words[at].clause);
        match.isNegated ||= suffix !== undefined;
      }
      if (
        term.kind !== 'word' ||
        term.isStopword ||
        words[at - 1]?.term.amount === undefined ||
        words[at - 1].term.unit
      )
        return;
      for (const { slot, letters } of this.counted.get(term.key[0]) ?? []) {
        const matches = entryOf(found, slot, () => []);
        if (matches.at(-1)?.to === at + 1 || !abbreviates(term.key, letters) || term.key.length > 5) continue;
        matches.push({ from: at, to: at + 1, coverage: ABBREVIATED, isLabel: false, isNegated: false });
      }
    });
    for (const [slot, matches] of found) {
      const rank = ({ coverage, isLabel }: NameMatch): number => coverage + Number(isLabel) / 2;
      const kept = matches.filter(({ coverage }) => coverage >= LEAST_COVERAGE);
      if (kept.length) found.set(slot, kept.sort((a, b) => rank(b) - rank(a)).slice(0, MAX_MATCHES));
      else found.delete(slot);
    }
    return found;
  }
}
