import type { FieldMapping } from '../mapping/field-mapping.js';
import type { Layout, LayoutHints } from '../mapping/layout.js';
import type { Editor } from '../mapping/mend.js';
import type { Pair } from '../pair/pair.js';

export const FILE_FORMATS = ['csv', 'json', 'jsonl', 'avro', 'xlsx', 'parquet', 'xml'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

export type Fields = Record<string, unknown>;

export interface ReadOptions {
  mapping?: FieldMapping;
  format?: FileFormat;
  delimiter?: string;
  /** A workbook's sheet, by name or from 1. */
  sheet?: string;
  /** Where to read a path from, if it was a pipe that has been copied. */
  copies?: Map<string, string>;
  encoding?: string;
  /** Gives entries for all of a file, with what is needed to write it back. A table's always have that. */
  isForWriteBack?: boolean;
}

export interface Rejection {
  file: string;
  /** Such as `line 12`. */
  place: string;
  reason: string;
  /** As it was in the file. */
  record: unknown;
}

export interface ReadListeners {
  onReject: (rejection: Rejection) => void;
  /** One line for each file on how it is read, and any warning. */
  onNotice?: (line: string) => void;
  onLayout?: (layout: Layout) => void;
  /** Each record that gave a pair. */
  onRecord?: (record: Fields, layout: Layout) => void;
  /** Bytes as stored, for a progress bar. */
  onRead?: (bytes: number) => void;
}

/** A file that is being read. A writer opens it again, to copy what it doesn't change. */
export interface Source {
  path: string;
  format: FileFormat;
  /** Of a text format. */
  encoding?: string;
}

export interface Table {
  /** The names of the columns, made distinct. */
  columns: string[];
  layout: Layout;
  /** Of a CSV file. */
  delimiter?: string;
  /** Of a workbook: the sheet's path in the archive. */
  sheetPart?: string;
}

/** A row of a CSV file or a sheet. The `raw` of all rows, joined, is the file's text or the sheet's XML. */
export interface Row {
  table: Table;
  cells: string[];
  raw: string;
  /** The header, or a row above it. */
  isHeading: boolean;
  /** By column, what a variant's row takes from its product's. */
  inherited?: Record<string, string>;
}

/** A stretch of a file that is no table: text, or a row of Parquet. Only a product's has an `editor`. */
export interface Piece<S = unknown> {
  content: S;
  editor?: Editor<S>;
}

/** One record of a file. An entry with no pair is a heading, an empty or rejected record, or what lies between two. */
export interface Entry {
  file: string;
  place: string;
  source?: Source;
  pair?: Pair;
  row?: Row;
  piece?: Piece;
}

/** What the reader of each format is given. */
export interface ReaderContext extends Pick<ReadListeners, 'onRecord'> {
  file: string;
  source: Source;
  mapping: FieldMapping;
  reject: (place: string, reason: string, record: unknown) => void;
  /** Called once, when the reader knows what it has. */
  describe: (format: string, layout: Layout, records?: string) => void;
}

/**
 * A parsed record or page of records, or why it could not be parsed. For writing back it has its `content` as the file
 * has it, and what lies between records comes as messages whose `value` is undefined.
 */
export type Message = { place: string; raw?: string; content?: unknown } & ({ value: unknown } | { error: string });

/** The pieces of a message, in order. `products` are paths in its value, and a piece names the one that it holds. */
export type MessageSplitter = (
  message: Message & { value: unknown },
  products: string[],
  layoutOf: (record: Fields) => Layout,
) => (Piece & { product?: string })[];

export function between(content: string): Message {
  return { place: '', value: undefined, content };
}

/** What a format's reader gives. */
export interface Messages {
  messages: AsyncIterable<Message[]>;
  cut?: MessageSplitter;
  hints?: LayoutHints;
  /** The reader has found the products itself, and so has seen to `--records`. */
  areProducts?: boolean;
}
