import { pipeline, Readable } from 'node:stream';
import { inflateRawSync } from 'node:zlib';
import avro from 'avsc';
import { decompress as unzstd } from 'fzstd';
import snappy from 'snappyjs';
import { compileSchema, decodeAvro } from '../codec/avro.js';
import { L2gaError } from '../util/error.js';
import { LIMITS } from '../pair/limits.js';
import type { PeekableBytes } from './bytes.js';
import type { Message } from './input.js';

// avsc's own container reader trusts the counts in a record, and a damaged one ends it with an out-of-memory error.
// So the container is read as plain values, and each block goes through the bounded decoder.
const long = avro.Type.forSchema('long');
const bytes = avro.Type.forSchema('bytes');
const block = avro.Type.forSchema({
  type: 'record',
  name: 'Block',
  fields: [
    { name: 'count', type: 'long' },
    { name: 'data', type: 'bytes' },
    { name: 'sync', type: { type: 'fixed', name: 'Sync', size: 16 } },
  ],
});
const MAGIC_BYTES = 4;
const SYNC_BYTES = 16;
const SNAPPY_CHECKSUM_BYTES = 4;
const MOST_BLOCK_BYTES = 16 * LIMITS.recordBytes;

const CODECS = new Map<string, (data: Buffer) => Uint8Array>([
  ['null', (data) => data],
  ['deflate', (data) => inflateRawSync(data, { maxOutputLength: MOST_BLOCK_BYTES })],
  ['snappy', (data) => snappy.uncompress(data.subarray(0, -SNAPPY_CHECKSUM_BYTES), MOST_BLOCK_BYTES)],
  ['zstandard', (data) => unzstd(data)],
]);

/** The records of an Avro object container file. */
export async function* avroRecords({ head, chunks }: PeekableBytes): AsyncGenerator<Message[]> {
  const { meta, end } = headerOf(head);
  const sync = head.subarray(end - SYNC_BYTES, end);
  const codec = meta.get('avro.codec') ?? 'null';
  const decompress = CODECS.get(codec);
  if (!decompress) throw unreadable(`its codec is ${codec}; use one of ${[...CODECS.keys()].join(', ')}`);
  // A block is laid out as an array is, without the zero that ends an array.
  const records = compileSchema(`{"type": "array", "items": ${meta.get('avro.schema')}}`);

  let read = 0;
  async function* afterHeader(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if (read + chunk.length > end) yield chunk.subarray(Math.max(0, end - read));
      read += chunk.length;
    }
  }
  let [number, used] = [0, end];
  const blocks = pipeline(Readable.from(afterHeader()), new avro.streams.RawDecoder(block), () => {});
  for await (const each of blocks as AsyncIterable<{ count: number; data: Buffer; sync: Buffer }>) {
    if (!each.sync.equals(sync)) throw unreadable(`it is damaged after record ${number}`);
    used += long.toBuffer(each.count).length + long.toBuffer(each.data.length).length + each.data.length + SYNC_BYTES;
    if (each.count === 0) continue;
    const array = Buffer.concat([long.toBuffer(each.count), decompress(each.data), long.toBuffer(0)]);
    yield (decodeAvro(records, array) as unknown[]).map((value) => ({ place: `record ${++number}`, value }));
  }
  if (used !== read) throw unreadable(`it is cut short after record ${number}`);
}

function headerOf(head: Buffer): { meta: Map<string, string>; end: number } {
  let position = MAGIC_BYTES;
  const next = <T>(type: avro.Type): T => {
    const decoded = type.decode(head, position);
    if (decoded.offset < position) throw unreadable('it has no Avro container header');
    position = decoded.offset;
    return decoded.value as T;
  };
  const meta = new Map<string, string>();
  for (let count = next<number>(long); count !== 0; count = next<number>(long)) {
    if (count < 0) next(long); // Their size in bytes.
    for (let left = Math.abs(count); left > 0; left--)
      meta.set(String(next<Buffer>(bytes)), String(next<Buffer>(bytes)));
  }
  if (!meta.has('avro.schema')) throw unreadable('it has no Avro container header');
  return { meta, end: position + SYNC_BYTES };
}

function unreadable(reason: string): L2gaError {
  return new L2gaError('bad-input', reason);
}
