import type { Range } from '../text/compare.js';
import type { Token, Tokenized } from '../text/tokens.js';

export const NO_SLOT = -1;

/** Lower probabilities are not kept. Features level off there, so the cut makes no step in a confidence. */
export const LEAST_PROBABILITY = 0.002;

export interface Span extends Range {
  slot: number;
}

/** Which slot each word of one text states. */
export class Alignment {
  /** The slot of each token on the best path. */
  readonly path: number[];
  /** For each token, its possible slots and their marginals, in turn. */
  private readonly probabilities: (number[] | undefined)[];
  private readonly tokens: Token[];
  private readonly words: Token[];

  /** Only the global model `hasMarginals`. */
  constructor(
    { tokens, words }: Tokenized,
    readonly hasMarginals = false,
  ) {
    this.path = new Array<number>(tokens.length).fill(NO_SLOT);
    this.probabilities = new Array<undefined>(tokens.length);
    this.tokens = tokens;
    this.words = words;
  }

  note(token: number, slot: number, probability: number): void {
    if (slot !== NO_SLOT && probability >= LEAST_PROBABILITY)
      (this.probabilities[token] ??= []).push(slot, probability);
  }

  slotAt(word: number): number {
    return this.path[this.words[word].index];
  }

  probabilityAt(word: number, slot: number): number {
    const probabilities = this.probabilities[this.words[word].index];
    if (probabilities)
      for (let i = 0; i < probabilities.length; i += 2) if (probabilities[i] === slot) return probabilities[i + 1];
    return 0;
  }

  /** The highest probability that a word of the range states the slot. */
  peak({ from, to }: Range, slot: number): number {
    let peak = 0;
    for (let word = from; word < to; word++) peak = Math.max(peak, this.probabilityAt(word, slot));
    return peak;
  }

  mean({ from, to }: Range, slot: number): number {
    let sum = 0;
    for (let word = from; word < to; word++) sum += this.probabilityAt(word, slot);
    return sum / (to - from);
  }

  /** The probability, on average, that a word of the range states any slot that `counts`. */
  meanAmong({ from, to }: Range, counts: (slot: number) => boolean): number {
    let sum = 0;
    for (let word = from; word < to; word++) {
      const probabilities = this.probabilities[this.words[word].index] ?? [];
      for (let i = 0; i < probabilities.length; i += 2) if (counts(probabilities[i])) sum += probabilities[i + 1];
    }
    return sum / (to - from);
  }

  /** True if only a comma or a full stop, which the best path gives to the slot, stands before the word. */
  private isListedOn(word: number, slot: number): boolean {
    const { index } = this.words[word];
    return (
      this.words[word - 1].index === index - 2 &&
      this.path[index - 1] === slot &&
      ',.'.includes(this.tokens[index - 1].term.key)
    );
  }

  /** The runs of one slot on the best path. */
  spans(): Span[] {
    const spans: Span[] = [];
    for (let word = 0; word < this.words.length; word++) {
      const [slot, last] = [this.slotAt(word), spans.at(-1)];
      if (last?.slot === slot && last.to === word) last.to++;
      else if (slot !== NO_SLOT) spans.push({ slot, from: word, to: word + 1 });
    }
    return spans;
  }

  /** For each slot, the runs of words in one clause that have at least the probability `least` of stating it. */
  possibleSpans(least: number): Span[] {
    const spans: Span[] = [];
    const open = new Map<number, Span>();
    this.words.forEach(({ index, clause }, word) => {
      const probabilities = this.probabilities[index] ?? [];
      for (let i = 0; i < probabilities.length; i += 2) {
        if (probabilities[i + 1] < least) continue;
        const [slot, last] = [probabilities[i], open.get(probabilities[i])];
        const goesOn = last?.to === word && (this.words[word - 1].clause === clause || this.isListedOn(word, slot));
        if (goesOn) last.to++;
        else open.set(slot, (spans[spans.length] = { slot, from: word, to: word + 1 }));
      }
    });
    return spans;
  }
}
