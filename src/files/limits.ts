import { L2gaError } from '../util/error.js';

const MIB = 2 ** 20;

/** For whole files, beside the limits of a pair. Each is checked before the memory is taken. */
export const FILE_LIMITS = {
  columns: 16_384,
  /** Of a JSON or XML document, whose products may be some way down in it. */
  depth: 100,
  /** A JSON document that is no list, or one element of a list, is parsed whole. */
  jsonValueBytes: 256 * MIB,
  workbookBytes: 4096 * MIB,
  workbookParts: 20_000,
  /** A workbook keeps its texts apart from its rows, so all of them are held at once. */
  sharedStringsBytes: 1024 * MIB,
  /** Parquet is decoded a row group at a time. */
  rowGroupBytes: 1024 * MIB,
  rowGroupValues: 50_000_000,
} as const;

export function tooLarge(what: string, limitBytes: number, advice: string): L2gaError {
  return new L2gaError(
    'bad-input',
    `${what} is larger than the limit of ${(limitBytes / MIB).toLocaleString('en')} MiB. ${advice}`,
  );
}
