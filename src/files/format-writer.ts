import type { LeftAlone } from '../mapping/mend.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Entry } from './input.js';

export interface WriteOptions {
  /** Absent for stdout. */
  out?: string;
  /** Leaves a cell that a spreadsheet would run as it is. */
  verbatim?: boolean;
}

export type Sink = (chunk: string | Uint8Array) => Promise<void>;

/** Writes one file format back. It must be given every entry of its file, in order. */
export interface FormatWriter {
  /** Cells that gained an apostrophe. */
  readonly guarded?: number;
  write(entry: Entry, cleaned: CleanedPair | undefined): Promise<LeftAlone[]>;
  finish(): Promise<void>;
  close(): Promise<void>;
}
