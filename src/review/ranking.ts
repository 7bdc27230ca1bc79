import FlatQueue from 'flatqueue';
import {
  type AnsweredChange,
  type Biases,
  featuresOf,
  fitBiases,
  logOddsOf,
  PRIOR_VARIANCES,
  probabilityOf,
} from '../clean/biases.js';
import type { Proposal } from '../pair/change.js';

const KINDS = PRIOR_VARIANCES.length;
/** What settling the change itself is worth, beside what its answer teaches about others. */
const OWN_WORTH = 1;

/**
 * A file's proposals under the answers so far: how probable each is, and which is most worth asking. It is redone
 * for each answer, so it keeps to typed arrays.
 */
export class Ranking {
  /** By proposal, with the biases added. */
  readonly confidences: Float64Array;
  biases: Biases = {};
  readonly #featureIds = new Map<string, number>();
  /** [proposal × kind of feature] */
  readonly #features: Int32Array;
  readonly #logOdds: Float64Array;
  /** By feature: one over the variance of its bias, before and after the answers. */
  readonly #priorPrecisions: number[] = [];
  #precisions = new Float64Array();

  constructor(proposals: readonly Proposal[]) {
    this.confidences = new Float64Array(proposals.length);
    this.#logOdds = Float64Array.from(proposals, ({ confidence }) => logOddsOf(confidence));
    this.#features = new Int32Array(proposals.length * KINDS);
    proposals.forEach((proposal, index) =>
      featuresOf(proposal).forEach((name, kind) => {
        if (!this.#featureIds.has(name))
          this.#featureIds.set(name, this.#priorPrecisions.push(1 / PRIOR_VARIANCES[kind]) - 1);
        this.#features[index * KINDS + kind] = this.#featureIds.get(name)!;
      }),
    );
    this.learn([]);
  }

  /** `examples` are all the answers so far, not only the new ones. */
  learn(examples: readonly AnsweredChange[]): void {
    this.biases = fitBiases(examples);
    const biases = new Float64Array(this.#priorPrecisions.length);
    this.#precisions = Float64Array.from(this.#priorPrecisions);
    for (const example of examples) {
      const names = featuresOf(example);
      const probability = probabilityOf(
        names.reduce((sum, name) => sum + this.biases[name], logOddsOf(example.confidence)),
      );
      for (const name of names) {
        const id = this.#featureIds.get(name);
        if (id === undefined) continue;
        biases[id] = this.biases[name];
        this.#precisions[id] += probability * (1 - probability);
      }
    }
    const [features, confidences] = [this.#features, this.confidences];
    for (let index = 0; index < confidences.length; index++) {
      let logOdds = this.#logOdds[index];
      for (let at = index * KINDS; at < (index + 1) * KINDS; at++) logOdds += biases[features[at]];
      confidences[index] = probabilityOf(logOdds);
    }
  }

  /**
   * The open proposals, most useful first. An answer is useful if it is hard to foresee, and would narrow biases that
   * are still wide and that many doubtful changes share. Each proposal given counts as answered for those after it,
   * so a batch does not ask the same thing twice.
   */
  *mostUseful(isOpen: (index: number) => boolean): Generator<number> {
    const [features, confidences] = [this.#features, this.confidences];
    const variances = this.#precisions.map((precision) => 1 / precision);
    const doubtOf = (index: number): number => confidences[index] * (1 - confidences[index]);
    const reach = new Float64Array(variances.length);
    for (let index = 0; index < confidences.length; index++) {
      for (let at = index * KINDS; at < (index + 1) * KINDS; at++) reach[features[at]] += doubtOf(index);
    }
    // The fall in variance of every change's log odds, each weighed by its doubt, in a diagonal Laplace approximation.
    const worthOf = (index: number): number => {
      let [variance, shared] = [0, 0];
      for (let at = index * KINDS; at < (index + 1) * KINDS; at++) {
        variance += variances[features[at]];
        shared += variances[features[at]] ** 2 * reach[features[at]];
      }
      return doubtOf(index) * (OWN_WORTH + shared / (1 + doubtOf(index) * variance));
    };

    const queue = new FlatQueue<number>();
    for (let index = 0; index < confidences.length; index++) if (isOpen(index)) queue.push(index, -worthOf(index));
    while (queue.length > 0) {
      const index = queue.pop()!;
      // Its worth may have fallen since it was queued.
      if (-worthOf(index) > (queue.peekValue() ?? 0) * 0.95) queue.push(index, -worthOf(index));
      else {
        yield index;
        for (let at = index * KINDS; at < (index + 1) * KINDS; at++) {
          variances[features[at]] = 1 / (1 / variances[features[at]] + doubtOf(index));
        }
      }
    }
  }
}
