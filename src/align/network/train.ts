import type { Constraint } from '../../nn/lattice.js';
import { gather } from '../../nn/layers.js';
import { backward } from '../../nn/matrix.js';
import { adam, type Optimizer, sgd } from '../../nn/optimizer.js';
import { shuffled } from '../../util/random.js';
import type { ParsedPair } from '../parse.js';
import type { PseudoLabels } from '../pseudo-labels.js';
import { groupsOf } from './align.js';
import { partialLabelLoss } from './global.js';
import { marginLoss, memory } from './local.js';
import type { Learning, Network } from './network.js';
import { batchesOf, ItemTable, type Passage, passagesOf } from './passages.js';

export interface Hyperparameters {
  optimizer: 'adam' | 'sgd';
  batchTokens: number;
  /** γ of Eq. 5. 0 leaves the local model's loss out. */
  margin: number;
  dropout: number;
  /** The share of an MR's items that the memory does not show. One that always holds the answer finds nothing missing. */
  hiddenItems: number;
  /** Added to the score of a slot on an unknown word. Below 0, a word needs a reason to state something. */
  unknownPenalty: number;
  /** The share of passages with no match that a pass reads. */
  unmatchedShare: number;
}

export interface Example extends Passage {
  /** With none, only the local model learns. */
  labels?: PseudoLabels;
  /** The probability that a pass reads it. */
  share: number;
}

/** Of a longer text, each pass reads a new sample of about this many, so that no one page outweighs a corpus. */
const MAX_PASSAGES = 64;

export function examplesOf(pair: ParsedPair, labels?: PseudoLabels): Example[] {
  return passagesOf(pair).map((passage, _, { length }) => ({ ...passage, labels, share: MAX_PASSAGES / length }));
}

export class NetworkTrainer {
  private readonly optimize: Optimizer;

  constructor(
    private readonly network: Network,
    private readonly hyperparameters: Hyperparameters,
    private readonly learning: Omit<Learning, 'tape' | 'dropout'>,
  ) {
    this.optimize = (hyperparameters.optimizer === 'adam' ? adam : sgd)([
      ...Object.values(network.weights),
      network.transitions,
    ]);
  }

  /** One pass over the examples, in a random order. */
  pass(examples: readonly Example[]): Example[][] {
    const { random } = this.learning;
    const isUnmatched = ({ labels, tokens }: Example): boolean =>
      labels !== undefined &&
      tokens.every(({ index }) => labels.allowed[index].length === 1 && labels.allowed[index][0] < 0);
    const chosen = examples.filter(
      (example) =>
        (example.share >= 1 || random() < example.share) &&
        (!isUnmatched(example) || random() < this.hyperparameters.unmatchedShare),
    );
    return shuffled(batchesOf(shuffled(chosen, random), this.hyperparameters.batchTokens), random);
  }

  /** `labelOf` gives each slot's label, or undefined where the network has none. */
  step(batch: readonly Example[], labelOf: readonly (number | undefined)[], rate: number): number {
    const loss = this.loss(batch, labelOf);
    this.optimize(rate);
    return loss;
  }

  /** Eq. 11, summed over the batch, with its gradient added to the weights'. */
  loss(batch: readonly Example[], labelOf: readonly (number | undefined)[]): number {
    const { network, hyperparameters } = this;
    const learning: Learning = { ...this.learning, tape: [], dropout: hyperparameters.dropout };
    const { tape, random } = learning;
    const usesItems = hyperparameters.margin > 0 || network.shape.slotDims > 0;
    const shown = batch.map(({ pair, tokens, items }) => ({
      pair,
      tokens,
      items: items.filter(() => usesItems && random() >= hyperparameters.hiddenItems),
    }));
    const items = new ItemTable(shown, network.labels);
    const { groups, rows } = groupsOf(shown, items);
    const c = network.encodeItems(
      rows.map((row) => items.items[row]),
      tape,
    );
    const u = network.encodeTokens(
      batch.map(({ tokens }) => tokens),
      learning,
    );
    const similarities = network.similarities(u, c, tape);
    let loss = hyperparameters.margin ? marginLoss(similarities, groups, hyperparameters.margin) : 0;

    if (batch[0].labels) {
      const z = gather(
        rows.length,
        [{ table: network.weights.slotEmbedding, rows: rows.map((row) => items.labels[row]) }],
        tape,
      );

      const emissions = network.emissions(
        u,
        memory(similarities, z, groups, network.shape.mayIgnoreItems, tape),
        learning,
      );
      batch.forEach(({ tokens, labels }, i) => {
        const allowed = this.constraint(labels as PseudoLabels, tokens[0].index, labelOf);
        loss += partialLabelLoss(network.transitions, emissions, [groups[i].from, groups[i].to], allowed);
      });
    }
    backward(tape);
    return loss;
  }

  private constraint(
    { allowed, isUnknown, closed, propensities }: PseudoLabels,
    first: number,
    labelOf: readonly (number | undefined)[],
  ): Constraint {
    const penalties = new Float32Array(this.network.labels.size + 1);
    const unknown = penalties.map(() => this.hyperparameters.unknownPenalty);
    // A penalty is the log of the chance that a stated value gets no label. To get one, it must be in the table and be found.
    const found = 1 - Math.exp(this.hyperparameters.unknownPenalty);
    propensities?.().forEach((propensity, slot) => {
      const label = labelOf[slot];
      if (label !== undefined) unknown[label] = Math.log(1 - found * propensity);
    });
    for (const slot of closed) unknown[labelOf[slot] ?? 0] = -Infinity;
    return (t, scores) => {
      if (isUnknown[first + t]) penalties.set(unknown);
      else penalties.fill(-Infinity);
      // NULL, and the slots that the network does not learn, are label 0.
      for (const slot of allowed[first + t]) penalties[slot < 0 ? 0 : (labelOf[slot] ?? 0)] = 0;
      for (let label = 0; label < scores.length; label++) scores[label] += penalties[label];
    };
  }
}
