import { basename } from 'node:path';
import { Aligner } from '../align/aligner.js';
import { learnLexicon } from '../align/lexicon/learn.js';
import type { Lexicon } from '../align/lexicon/lexicon.js';
import { examplesOf } from '../align/network/train.js';
import { storedWeights } from '../align/network/weights.js';
import { type ParsedPair, Parser } from '../align/parse.js';
import { exactLabels, fixedLabels, informedLabels, withDecoys } from '../align/pseudo-labels.js';
import { learnStatistics } from '../clean/corpus/learn.js';
import { Known } from '../clean/known.js';
import { learnUsualValues } from '../clean/paper-verdicts.js';
import { type Random, seededRandom } from '../util/random.js';
import { L2gaError } from '../util/error.js';
import type { Pair } from '../pair/pair.js';
import { languageCodeOf } from '../text/languages/code.js';
import { detectLanguage } from '../text/languages/detect.js';
import { TrainingRun } from './training-run.js';
import { encodeModel, type ModelContents } from './file.js';
import { loadModel } from './load.js';
import { decoderOf, isOurs, type Plan } from './methods.js';
import { sampleOf } from './sample.js';
import { NO_SELF_CHECK, selfCheckOf } from './self-check.js';
import type { Method, Model, TrainOptions } from './types.js';

const DEFAULT_MAX_PAIRS = 50_000;

interface Job {
  pairs: ParsedPair[];
  lexicon: Lexicon;
  run: TrainingRun | undefined;
  random: Random;
}

type Reader = Pick<ModelContents, 'statistics' | 'usualValues'>;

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
  const namedLanguage = options.language === undefined ? undefined : languageCodeOf(options.language);
  const random = seededRandom(seed);
  const sample = await sampleOf(corpus, maxPairs, random);
  const language = namedLanguage ?? (await detectLanguage(sample.map(({ text }) => text)));
  const parser = new Parser({ ...options, language });
  const known = new Known(parser, options.known);
  const pairs = sample.map((pair) => parser.parse(known.view(pair).pair));
  if (!pairs.some(({ items }) => items.length)) {
    throw new L2gaError('nothing-to-learn', 'There is nothing to learn from: no pair has both a text and a table.');
  }

  onProgress?.({ stage: 'matching values', done: 0 });
  const lexicon = learnLexicon(pairs, parser, random);
  const run = method === 'lexicon' ? undefined : await TrainingRun.start(pairs, lexicon, options, random, amend);
  const job = { pairs, lexicon, run, random };
  const reader = isOurs(method)
    ? await trainOurs(job, onProgress)
    : await trainAsPublished(job, method, run as TrainingRun);

  const settings = { ...rest, language, method, seed, maxPairs, embeddings: embeddings && basename(embeddings) };
  const contents = { settings, lexicon: known.lexiconData(lexicon.data), network: run?.network.shape, ...reader };
  const weights = run ? storedWeights(run.network) : new Float32Array();
  const modelWith = (selfCheck = NO_SELF_CHECK): Promise<Model> =>
    loadModel(encodeModel({ ...contents, selfCheck }, weights));
  const model = await modelWith(isOurs(method) ? selfCheckOf(await modelWith(), sample, seed) : undefined);
  onProgress?.({ stage: 'done', done: 1 });
  return model;
}

async function trainOurs(
  { pairs, lexicon, run, random }: Job,
  onProgress: TrainOptions['onProgress'],
): Promise<Reader> {
  if (run) {
    const { labels, decoys, localPasses, passes } = run.plan;
    const aligner = new Aligner(lexicon, run.network, 'global');
    await run.train(
      'local model',
      pairs.flatMap((pair) => examplesOf(pair)),
      aligner,
      localPasses,
    );
    const examples = pairs.flatMap((pair) =>
      examplesOf(
        withDecoys(pair, lexicon, decoys, random),
        labels === 'informed' ? informedLabels(pair, lexicon) : exactLabels(pair, false),
      ),
    );
    await run.train('joint model', examples, aligner, passes);
  }
  onProgress?.({ stage: 'counting candidates', done: 0.99 });
  return { statistics: learnStatistics(pairs, lexicon, random) };
}

async function trainAsPublished({ pairs, lexicon }: Job, method: Method, run: TrainingRun): Promise<Reader> {
  const { network, plan } = run;
  const { labels } = plan;
  const aligner = new Aligner(lexicon, network, decoderOf(method));
  await run.train(
    'local model',
    pairs.flatMap((pair) => examplesOf(pair)),
    aligner,
    plan.localPasses + (labels ? 0 : plan.passes),
  );
  if (labels) {
    const local = labels === 'local' ? new Aligner(lexicon, network, 'local').align(pairs) : undefined;
    const examples = pairs.flatMap((pair, i) =>
      examplesOf(pair, local ? fixedLabels(pair, local[i].path) : exactLabels(pair, labels === 'distant')),
    );
    await run.train('joint model', examples, aligner, plan.passes);
  }
  const usual = learnUsualValues(
    aligner.align(pairs).map((alignment, i) => [pairs[i], alignment]),
    lexicon,
  );
  return { usualValues: [...usual] };
}
