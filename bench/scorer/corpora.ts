// The labelled corpora of an eval folder, and a model of each.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

export interface Corpus {
  /** `listings-rentals` or `laptops`. */
  name: string;
  /** Corpora of one family share their pairs, so they are left out together. */
  family: string;
  folder: string;
  /** It is labelled on every slot, in the form of `listings/`. */
  isListing: boolean;
  trainingFile: string;
}

export const readLines = (path: string) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** The folder's own `score.mjs`, which defines its figures. */
export const scoringIn = (folder: string) => import(pathToFileURL(resolve(folder, 'score.mjs')).href);

/** Takes the eval folder, or the one that holds it. */
export const evalFolderOf = (path: string): string => (existsSync(join(path, 'eval')) ? join(path, 'eval') : path);

export function corporaIn(evalFolder: string): Corpus[] {
  const within = (parent: string, file: string, isListing: boolean): Corpus[] =>
    readdirSync(parent)
      .filter((family) => existsSync(join(parent, family, file)))
      .map((family) => ({
        name: isListing ? `listings-${family}` : family,
        family,
        folder: join(parent, family),
        isListing,
        trainingFile: join(parent, family, file),
      }));
  return [...within(join(evalFolder, 'listings'), 'pairs.jsonl', true), ...within(evalFolder, 'train.jsonl', false)];
}

export const run = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { maxBuffer: 2 ** 26 })).stdout;

/** Training uses one core, so as many jobs go at once as there are cores. */
export async function onEachCore<T>(jobs: readonly T[], work: (job: T) => Promise<unknown>): Promise<void> {
  const waiting = [...jobs];
  const lane = async (): Promise<void> => {
    while (waiting.length) await work(waiting.shift() as T);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, lane));
}

export const modelPath = (out: string, { name }: Pick<Corpus, 'name'>): string => join(out, `${name}-l2ga-1.model`);

/** With default settings. `reuse` keeps the models that an earlier run left in `out`. */
export async function trainModels(corpora: readonly Corpus[], out: string, reuse: boolean): Promise<void> {
  mkdirSync(out, { recursive: true });
  await onEachCore(corpora, async (corpus) => {
    if (reuse && existsSync(modelPath(out, corpus))) return;
    await run(process.execPath, 'dist/cli/main.js', 'train', corpus.trainingFile, '--out', modelPath(out, corpus));
    console.error(`Trained on ${corpus.name}`);
  });
}
