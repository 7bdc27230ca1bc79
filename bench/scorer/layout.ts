// What write-examples.ts, fit.py and the quality benchmark agree on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScorerData } from '../../src/clean/scorer/scorer.js';

/** The columns that come before the features. */
export const COLUMNS = ['isChange', 'answer', 'origin', 'slot'];
export const ORIGINS = [
  'labelled',
  'unjudged',
  'planted',
  'miscut',
  'decoyed',
  'renamed',
  'appended',
  'hedged',
  'withoutNetwork',
  'withoutStatistics',
] as const;

const noTrees = { features: [], roots: [], feature: [], threshold: [], right: [], unknownGoesRight: [], value: [] };
/** Examples are written with this one, since the shipped scorer may need features that have just been removed. */
export const EMPTY_SCORER: ScorerData = {
  stated: { quick: noTrees, full: noTrees },
  change: { quick: noTrees, full: noTrees },
};

/** Of the scorer that was fitted without a family of corpora. */
export const leftOutPath = (out: string, family: string): string => join(out, `without-${family}.json`);

export const leftOutScorer = (out: string, family: string): ScorerData =>
  JSON.parse(readFileSync(leftOutPath(out, family), 'utf8'));
