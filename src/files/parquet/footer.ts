// A Parquet footer as plain Thrift, in which fields go by number (parquet.thrift). The library's own form of it would
// convert the statistics and lose part of the schema.
import type { AsyncBuffer, FileMetaData } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { ByteWriter } from 'hyparquet-writer';
import { serializeTCompactProtocol, ThriftStruct } from 'hyparquet-writer/src/thrift.js';

export const MAGIC = Buffer.from('PAR1');

type Struct = Record<`field_${number}`, unknown>;
export type Footer = Struct;

const FILE = { schema: 'field_2', rowGroups: 'field_4' } as const;
const GROUP = {
  columns: 'field_1',
  bytes: 'field_2',
  rows: 'field_3',
  sorting: 'field_4',
  start: 'field_5',
  length: 'field_6',
} as const;
const CHUNK = { offset: 'field_2', metadata: 'field_3' } as const;
const COLUMN = {
  path: 'field_3',
  bytes: 'field_6',
  length: 'field_7',
  data: 'field_9',
  index: 'field_10',
  dictionary: 'field_11',
} as const;
/** The fields after this one locate Bloom filters, which are not copied, or are hints. */
const LAST_COLUMN_FIELD = 13;
const LOGICAL_TYPE = 'field_10';
const INTEGER_TYPE = 'field_10';
const THRIFT = { true: 1, false: 2, byte: 3 };

/** One column's bytes in one row group. */
export interface Chunk {
  path: string;
  start: number;
  length: number;
  metadata: Struct;
}

export async function readFooter(file: AsyncBuffer, { metadata_length: length }: FileMetaData): Promise<Footer> {
  const end = file.byteLength - 4 - MAGIC.length;
  return deserializeTCompactProtocol({ view: new DataView(await file.slice(end - length, end)), offset: 0 });
}

export function chunksOf(footer: Footer, group: number): Chunk[] {
  return ((footer[FILE.rowGroups] as Struct[])[group][GROUP.columns] as Struct[]).map((chunk) => {
    const metadata = chunk[CHUNK.metadata] as Struct;
    const path = JSON.stringify((metadata[COLUMN.path] as Uint8Array[]).map((name) => Buffer.from(name).toString()));
    // Some writers give 0 for a dictionary or a data page that isn't there.
    const starts = [COLUMN.dictionary, COLUMN.data].map((field) => Number(metadata[field] ?? 0)).filter(Boolean);
    return {
      path,
      start: starts.length > 0 ? Math.min(...starts) : 0,
      length: Number(metadata[COLUMN.length]),
      metadata,
    };
  });
}

export function moveChunk(chunk: Chunk, start: number): Chunk {
  const kept = Object.entries(chunk.metadata).filter(([field]) => Number(field.slice(6)) <= LAST_COLUMN_FIELD);
  const metadata: Struct = Object.fromEntries(kept);
  for (const field of [COLUMN.data, COLUMN.index, COLUMN.dictionary]) {
    if (metadata[field]) metadata[field] = (metadata[field] as bigint) + BigInt(start - chunk.start);
  }
  return { ...chunk, start, metadata };
}

export function setChunks(
  footer: Footer,
  index: number,
  chunks: Chunk[],
  place: { start: number; length: number; isSorted: boolean },
): void {
  const groups = footer[FILE.rowGroups] as Struct[];
  groups[index] = {
    [GROUP.columns]: chunks.map(({ start, metadata }) => ({
      [CHUNK.offset]: BigInt(start),
      [CHUNK.metadata]: metadata,
    })),
    [GROUP.bytes]: chunks.reduce((sum, { metadata }) => sum + (metadata[COLUMN.bytes] as bigint), 0n),
    [GROUP.rows]: groups[index][GROUP.rows],
    [GROUP.sorting]: place.isSorted ? groups[index][GROUP.sorting] : undefined,
    [GROUP.start]: BigInt(place.start),
    [GROUP.length]: BigInt(place.length),
  };
}

/** With its length and the closing magic. */
export function footerBytes(footer: Footer): Uint8Array {
  const writer = new ByteWriter();
  serializeTCompactProtocol(writer, { ...footer, [FILE.schema]: (footer[FILE.schema] as Struct[]).map(withByteWidth) });
  writer.appendUint32(writer.offset);
  writer.appendBytes(MAGIC);
  return new Uint8Array(writer.getBuffer());
}

/** An integer type's width is a Thrift byte, which the serialiser can't tell from a number. */
function withByteWidth(element: Struct): Struct {
  const integer = (element[LOGICAL_TYPE] as Struct | undefined)?.[INTEGER_TYPE] as Struct | undefined;
  if (!integer) return element;
  const { field_1: width, field_2: isSigned } = integer as { field_1: number; field_2: boolean };
  const typed = new ThriftStruct([
    [1, THRIFT.byte, width],
    [2, isSigned ? THRIFT.true : THRIFT.false, isSigned],
  ]);
  return { ...element, [LOGICAL_TYPE]: { [INTEGER_TYPE]: typed } };
}
