import type { CleanOptions } from '../clean/options.js';
import type { ModelInfo } from '../model/types.js';
import type { FindingCounts } from './finding-counts.js';

/** Pairs and results cross as JSON text, which is quicker than a structured clone of their many small objects. */
export interface Requests {
  load: { model: Uint8Array; options: CleanOptions };
  objects: string;
  lines: string;
}

export interface Replies {
  load: Loaded;
  objects: string;
  lines: CleanedLines;
}

export interface Loaded {
  info: ModelInfo;
  backend: { name: 'native' | 'wasm'; notice?: string };
}

export interface CleanedLines {
  /** JSON Lines, in UTF-8. */
  bytes: Uint8Array;
  counts: FindingCounts;
}

export type Request = { [K in keyof Requests]: { kind: K; body: Requests[K] } }[keyof Requests];
