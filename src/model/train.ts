import { basename } from 'node:path';
import { Aligner } from '../align/aligner.js';
import type { Anchor } from '../align/anchors.js';
import { Languages } from '../align/languages.js';
import { learnLexicon } from '../align/learn-lexicon.js';
import type { Lexicon } from '../align/lexicon.js';
import { examplesOf } from '../align/network/train.js';
import { storedWeights } from '../align/network/weights.js';
import type { ParsedPair } from '../align/parse.js';
import { exactLabels, fixedLabels, informedLabels, type PseudoLabels, withDecoys } from '../align/pseudo-labels.js';
import { Known } from '../clean/known.js';
import { learnUsualValues } from '../clean/paper-verdicts.js';
import { isOpen } from '../pair/mr.js';
import type { Pair } from '../pair/pair.js';
import { languageCodeOf } from '../text/languages/code.js';
import { L2gaError } from '../util/error.js';
import { type Random, seededRandom } from '../util/random.js';
import { encodeModel, type ModelContents } from './file.js';
import { loadModel } from './load.js';
import { decoderOf, isOurs, type Plan } from './methods.js';
import { sampleOf } from './sample.js';
import { NO_SELF_CHECK, selfCheckOf } from './self-check.js';
import { TrainingRun } from './training-run.js';
import type { Model, TrainOptions } from './types.js';

const DEFAULT_MAX_PAIRS = 50_000;

/**
 * Learns from noisy pairs, with no labels. The same pairs and settings give the same model.
 * `amend` is for the benchmark that measures each of our departures from the paper.
 */
export async function train(
  corpus: Iterable<Pair> | AsyncIterable<Pair>,
  options: TrainOptions = {},
  amend?: (plan: Plan) => void,
): Promise<Model> {
  const { onProgress, method = 'l2ga', seed = 1, maxPairs = DEFAULT_MAX_PAIRS, embeddings, ...rest } = options;
  const language = options.language === undefined ? undefined : languageCodeOf(options.language);
  const random = seededRandom(seed);
  const sample = await sampleOf(corpus, maxPairs, random);
  const languages = await Languages.learn({ ...options, language }, sample);
  const known = new Known(languages.main, options.known);
  const pairs = sample.map((pair) => {
    // An item that leaves its value open, as a question's does, shows nothing of how values are stated.
    const mr = known.view(pair).pair.mr.filter(({ value }) => !isOpen(value, pair.act));
    return languages.parserFor(pair).parse({ ...pair, mr });
  });
  if (!pairs.some(({ items }) => items.length)) {
    throw new L2gaError('nothing-to-learn', 'There is nothing to learn from: no pair has both a text and a table.');
  }

  onProgress?.({ stage: 'matching values', done: 0 });
  const { lexicon, anchors } = learnLexicon(pairs);
  const run = method === 'lexicon' ? undefined : await TrainingRun.start(pairs, lexicon, options, random, amend);
  const aligner = new Aligner(lexicon, run?.network, decoderOf(method));
  if (run) await trainNetwork(run, pairs, anchors, aligner, random);

  const contents: Omit<ModelContents, 'selfCheck'> = {
    settings: {
      ...rest,
      language: languages.main.code,
      method,
      seed,
      maxPairs,
      embeddings: embeddings && basename(embeddings),
    },
    lexicon: known.lexiconData(lexicon.data),
    network: run?.network.shape,
    usualValues: isOurs(method) ? undefined : [...learnUsualValues(pairs, aligner)],
  };
  const weights = run ? storedWeights(run.network) : new Float32Array();
  const modelWith = (selfCheck = NO_SELF_CHECK): Promise<Model> =>
    loadModel(encodeModel({ ...contents, selfCheck }, weights));
  const model = await modelWith(isOurs(method) ? selfCheckOf(await modelWith(), sample, seed) : undefined);
  onProgress?.({ stage: 'done', done: 1 });
  return model;
}

/** The local model first, and then the whole. */
async function trainNetwork(
  run: TrainingRun,
  pairs: readonly ParsedPair[],
  anchors: readonly Anchor[][],
  aligner: Aligner,
  random: Random,
): Promise<void> {
  const { labels, decoys, localPasses, passes } = run.plan;
  const unlabelled = pairs.flatMap((pair) => examplesOf(pair));
  await run.train('local model', unlabelled, aligner, localPasses + (labels ? 0 : passes));
  if (!labels) return;
  const labelled = labelsFor(labels, pairs, anchors, aligner.lexicon, run).flatMap((own, i) =>
    examplesOf(withDecoys(pairs[i], aligner.lexicon, decoys, random), own),
  );
  await run.train('joint model', labelled, aligner);
}

function labelsFor(
  kind: Plan['labels'],
  pairs: readonly ParsedPair[],
  anchors: readonly Anchor[][],
  lexicon: Lexicon,
  { network }: TrainingRun,
): PseudoLabels[] {
  if (kind === 'informed') return pairs.map((pair, i) => informedLabels(pair, anchors[i], lexicon));
  if (kind !== 'local') return pairs.map((pair) => exactLabels(pair, kind === 'distant'));
  return new Aligner(lexicon, network, 'local').align(pairs).map(({ path }, i) => fixedLabels(pairs[i], path));
}
