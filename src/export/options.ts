import type { Policy } from '../pair/finding.js';

export const CORPUS_FORMATS = ['jsonl', 'parallel', 'e2e-csv'] as const;
export type CorpusFormat = (typeof CORPUS_FORMATS)[number];

export const DISAGREEING = ['fix', 'keep', 'drop'] as const;

export const SPLITS = ['train', 'dev', 'test'] as const;
export type Split = (typeof SPLITS)[number];

export interface ExportOptions {
  format: CorpusFormat;
  /** What becomes of a pair whose findings would change its MR. */
  disagreeing: (typeof DISAGREEING)[number];
  policy: Policy;
  /** Without it, what cleaning decided stands. */
  minConfidence?: number;
  minItems: number;
  maxWords?: number;
  uniqueTexts: boolean;
  groupReferences: boolean;
  sortSlots: boolean;
  /** The shares of train, dev and test, which add up to 1. */
  split?: number[];
}
