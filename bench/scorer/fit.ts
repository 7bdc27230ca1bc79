import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FEATURES } from '../../src/clean/scorer/features/index.js';
import { type Corpus, modelPath, onEachCore, run } from './corpora.js';
import { COLUMNS, ORIGINS } from './layout.js';
import { WRITTEN } from './written.js';

const VENV = 'bench/scorer/.venv';

/** Writes the examples of corpora whose models are in `out`. */
export async function writeExamples(
  folder: string | undefined,
  corpora: readonly Corpus[],
  out: string,
  reuse: boolean,
): Promise<void> {
  if (!reuse) for (const name of Object.keys(WRITTEN)) rmSync(modelPath(out, { name }), { force: true });
  const all = [
    ...corpora.map(({ name, family, isListing }) => ({ name, family, isListing })),
    ...Object.keys(WRITTEN).map((name) => ({ name, family: 'written', isListing: false })),
  ];
  await onEachCore(all, ({ name }) =>
    run(process.execPath, '--import=tsx', 'bench/scorer/write-examples.ts', out, name, ...(folder ? [folder] : [])),
  );
  const features = FEATURES.map(({ name, direction }) => ({ name, ...direction }));
  writeFileSync(
    join(out, 'examples.json'),
    JSON.stringify({ columns: COLUMNS, origins: ORIGINS, features, corpora: all }),
  );
}

/** Fits a scorer to the examples in `out` for each path, without the family that is given beside it. */
export async function fitScorers(out: string, scorers: { path: string; without?: string }[]): Promise<void> {
  if (!existsSync(VENV)) await run('python3', '-m', 'venv', VENV);
  await run(join(VENV, 'bin/pip'), 'install', '--quiet', '--requirement', 'bench/scorer/requirements.txt');
  await onEachCore(scorers, async ({ path, without }) => {
    await run(join(VENV, 'bin/python'), 'bench/scorer/fit.py', out, path, ...(without ? [without] : []));
    console.error(`Fitted ${path}`);
  });
}
