import { setImmediate } from 'node:timers/promises';
import type { Aligner } from '../align/aligner.js';
import type { Lexicon } from '../align/lexicon/lexicon.js';
import { Network } from '../align/network/network.js';
import { type Example, NetworkTrainer } from '../align/network/train.js';
import { readEmbeddings, vocabularyOf } from '../align/network/vocabulary.js';
import { initialise } from '../align/network/weights.js';
import type { ParsedPair } from '../align/parse.js';
import { loadBackend } from '../nn/backend.js';
import type { Random } from '../util/random.js';
import { isOurs, type Plan, planOf } from './methods.js';
import type { TrainOptions } from './types.js';

/** The training of one network, in stages that share one schedule. */
export class TrainingRun {
  private done = 0;

  private constructor(
    readonly network: Network,
    readonly plan: Plan,
    private readonly trainer: NetworkTrainer,
    private readonly onProgress: TrainOptions['onProgress'],
  ) {}

  static async start(
    pairs: readonly ParsedPair[],
    lexicon: Lexicon,
    options: TrainOptions,
    random: Random,
    amend?: (plan: Plan) => void,
  ): Promise<TrainingRun> {
    const ours = isOurs(options.method ?? 'l2ga');
    const slots = lexicon.data.slots.filter(({ status }) => !ours || status === 'learned').map(({ key }) => key);
    const plan = planOf(options, {
      tokens: pairs.reduce((sum, { tokens }) => sum + tokens.length, 1),
      slots: slots.length,
    });
    amend?.(plan);
    const vocabulary = vocabularyOf(pairs);
    const vectors = options.embeddings
      ? await readEmbeddings(options.embeddings, vocabulary, lexicon.parser.language)
      : new Map<string, number[]>();
    const [someVector] = vectors.values();
    const sizes = { ...plan.sizes, wordDims: someVector?.length ?? plan.sizes.wordDims };

    const words = vocabulary.words.map(([key]) => key);
    const shape = { ...sizes, vocabulary: words, shapes: vocabulary.shapes, slots, hasSparseTransitions: true };
    const network = new Network(shape, (await loadBackend()).kernels);
    initialise(network.weights, random);
    for (const [key, vector] of vectors)
      network.weights.wordEmbedding.row(network.wordIds.get(key) as number).set(vector);

    // The rarer a word, the more often it is read as unknown.
    const wordDropout = (id: number): number => (id ? 0.08 + 1.5 / (1.5 + vocabulary.words[id - 1][1]) : 0);
    return new TrainingRun(
      network,
      plan,
      new NetworkTrainer(network, plan.hyperparameters, { random, wordDropout }),
      options.onProgress,
    );
  }

  /** `passes` may be a fraction. */
  async train(stage: string, examples: readonly Example[], { labelOf }: Aligner, passes: number): Promise<void> {
    const all = this.plan.localPasses + this.plan.passes;
    const end = this.done + passes;
    for (let empty = 0; this.done < end && empty < 10;) {
      const batches = this.trainer.pass(examples);
      empty += Number(!batches.length);
      for (let i = 0; i < batches.length && this.done < end; i++) {
        this.trainer.step(batches[i], labelOf, this.plan.rate(Math.min(all, this.done), all));
        this.done += 1 / batches.length;
        this.onProgress?.({ stage, done: Math.min(0.99, this.done / all) });
        await setImmediate(); // Signals and messages are heard between steps.
      }
    }
  }
}
