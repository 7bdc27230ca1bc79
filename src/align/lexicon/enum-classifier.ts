import { softmax } from '../../nn/matrix.js';
import { type Random, shuffled } from '../../util/random.js';
import type { Range } from '../../text/compare.js';
import type { ParsedPair, Parser, Value } from '../parse.js';
import { entryOf, Frequencies } from '../../util/frequencies.js';
import type { EnumData } from './data.js';

const CONTEXT_WORDS = 3;
const NEGATED = '!';
/** The share of tables that are taken to be wrong, so that a wrong one teaches little. */
const TABLE_NOISE = 0.1;

/** The words in and around a span, as far as its clause and the next slot's words. */
export function contextOf(
  { words, hedges }: ParsedPair,
  range: Range,
  isForeign: (at: number) => boolean,
  hasNegatingSuffix = false,
): string[] {
  let { from, to } = range;
  while (
    from > Math.max(0, range.from - CONTEXT_WORDS) &&
    words[from - 1].clause === words[from].clause &&
    !isForeign(from - 1)
  )
    from--;
  while (
    to < Math.min(words.length, range.to + CONTEXT_WORDS) &&
    words[to].clause === words[to - 1].clause &&
    !isForeign(to)
  )
    to++;
  let negated = hasNegatingSuffix || hedges.isNegated(range) || hedges.isNegated({ from: range.to - 1, to: range.to });
  const features = new Set<string>();
  for (let at = from; at < to; at++) {
    // A negator just after the span, as in `dogs are not allowed`, is a word of its own, since it may be the next slot's.
    if (at >= range.from && at < range.to && hedges.isNegator(at)) negated = true;
    features.add(at >= range.to && hedges.isNegator(at) ? `>${words[at - 1].term.isStopword}` : words[at].term.stem);
  }
  return negated ? [NEGATED, ...[...features].map((feature) => NEGATED + feature)] : [...features];
}

/** Reads which of a slot's few values some words state: `a steal` is `cheap`. */
export class EnumClassifier {
  readonly values: Value[];
  readonly classes: number[];
  readonly isYesOrNo: boolean;
  private readonly votes: Map<string, number[]>;

  constructor({ values, classes, votes }: EnumData, parser: Parser) {
    this.values = values.map((text) => parser.value(text));
    this.classes = classes;
    this.isYesOrNo = this.values.every(({ truth }) => truth !== undefined);
    this.votes = new Map(votes);
  }

  /** -1 for a value that is not one of the few. */
  indexOf({ key, truth }: Value): number {
    return this.values.findIndex((value) => value.key === key || (truth !== undefined && value.truth === truth));
  }

  /** How well each value explains the words, whatever its share of the tables. The figures sum to 1. */
  read(context: readonly string[]): number[] {
    return softmax(this.scores(context));
  }

  /** Multinomial logistic regression from the context to the table's value. */
  learn(examples: { context: string[]; value: number }[], random: Random): EnumData['votes'] {
    const uses = new Frequencies<string>();
    const prior = this.values.map(() => 1 / (examples.length + this.values.length));
    for (const { context, value } of examples) {
      prior[value] += 1 / (examples.length + this.values.length);
      for (const feature of context) uses.add(feature);
    }
    const passes = 8;
    for (let pass = 0; pass < passes; pass++) {
      const rate = 0.3 * (1 - pass / passes);
      for (const { context, value } of shuffled(examples, random)) {
        const probabilities = softmax(this.scores(context).map((score, v) => score + Math.log(prior[v])));
        const trust =
          ((1 - TABLE_NOISE) * probabilities[value]) /
          ((1 - TABLE_NOISE) * probabilities[value] + TABLE_NOISE * prior[value]);
        for (const feature of context) {
          if (uses.of(feature) < 3) continue;
          const weights = entryOf(this.votes, feature, () => prior.map(() => 0));
          const decay = 0.5 / uses.of(feature);
          probabilities.forEach(
            (probability, v) =>
              (weights[v] += rate * (trust * (Number(v === value) - probability) - decay * weights[v])),
          );
        }
      }
    }
    return [...this.votes].map(([feature, weights]) => [
      feature,
      weights.map((weight) => Math.round(weight * 1000) / 1000),
    ]);
  }

  private scores(context: readonly string[]): number[] {
    // Before anything is learned, to name a yes-or-no slot is to say yes, unless it is negated.
    const scores = this.values.map(({ truth }) => (this.isYesOrNo && truth !== (context[0] === NEGATED) ? 2 : 0));
    for (const feature of context) this.votes.get(feature)?.forEach((weight, v) => (scores[v] += weight));
    return scores;
  }
}
