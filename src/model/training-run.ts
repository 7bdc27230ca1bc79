import { setImmediate } from 'node:timers/promises';
import type { Aligner } from '../align/aligner.js';
import type { Lexicon } from '../align/lexicon.js';
import { Network } from '../align/network/network.js';
import { type Example, NetworkTrainer } from '../align/network/train.js';
import { readEmbeddings, vocabularyOf } from '../align/network/vocabulary.js';
import { initialise } from '../align/network/weights.js';
import type { ParsedPair } from '../align/parse.js';
import { loadBackend } from '../nn/backend.js';
import { type Random, seededRandom } from '../util/random.js';
import { isOurs, type Plan, planOf, READING_PLAN } from './methods.js';
import type { TrainOptions, TrainSettings } from './types.js';

/** The rarer a word, the more often it is read as unknown. `pairs` are by word, from id 1. */
const wordDropoutOf =
  (pairs: number[]) =>
  (id: number): number =>
    id ? 0.1 + 3 / (3 + pairs[id - 1]) : 0;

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
      ? await readEmbeddings(options.embeddings, vocabulary, pairs[0].parser.language)
      : new Map<string, number[]>();
    const [someVector] = vectors.values();
    const sizes = { ...plan.sizes, wordDims: someVector?.length ?? plan.sizes.wordDims };

    const words = vocabulary.words.map(([key]) => key);
    const shape = { ...sizes, vocabulary: words, shapes: vocabulary.shapes, slots };
    const network = new Network(shape, (await loadBackend()).kernels);
    initialise(network.weights, random);
    for (const [key, vector] of vectors)
      network.weights.wordEmbedding.row(network.wordIds.get(key) as number).set(vector);

    const wordDropout = wordDropoutOf(vocabulary.words.map(([, count]) => count));
    return new TrainingRun(
      network,
      plan,
      new NetworkTrainer(network, plan.hyperparameters, { random, wordDropout }),
      options.onProgress,
    );
  }

  /** Goes on with a trained network, for a few gentle passes over a teacher's readings. */
  static resume(network: Network, settings: TrainSettings, { data }: Lexicon): TrainingRun {
    const { hyperparameters, ...plan } = planOf(settings, { tokens: Infinity, slots: network.labels.size });
    const texts = new Map(data.frequencies);
    const wordDropout = wordDropoutOf(network.shape.vocabulary.map((key) => texts.get(key) ?? 2));
    const trainer = new NetworkTrainer(network, hyperparameters, {
      random: seededRandom(settings.seed ?? 1),
      wordDropout,
    });
    return new TrainingRun(network, { ...plan, ...READING_PLAN, hyperparameters }, trainer, undefined);
  }

  /** `passes` may be a fraction. */
  async train(
    stage: string,
    examples: readonly Example[],
    { labelOf }: Aligner,
    passes = this.plan.passes,
  ): Promise<void> {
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
