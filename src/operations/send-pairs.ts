import { Readable } from 'node:stream';
import { createEncoder, type EncodeOptions } from '../codec/encode-message.js';
import { L2gaError } from '../util/error.js';
import { identityOf, type Pair } from '../pair/pair.js';
import type { KafkaClient } from '../kafka/client.js';
import { formatHeader } from '../kafka/pairs.js';
import { Producer } from '../kafka/producer.js';
import { sizeOf, type OutgoingRecord } from '../kafka/record.js';

export interface SendOptions extends EncodeOptions {
  onTooLarge(pair: Pair, reason: string): void;
  onProgress?(sent: number): void;
}

const BATCH_SIZE = 1000;

/** Writes each pair under its identity, in order, and gives how many it wrote. */
export async function sendPairs(kafka: KafkaClient, pairs: AsyncIterable<Pair>, options: SendOptions): Promise<number> {
  const { topic, format } = options;
  const encode = await createEncoder('pair', options);
  const headers = formatHeader(format);
  const producer = await Producer.open(kafka, [topic]);

  function recordFor(pair: Pair): OutgoingRecord[] {
    const record = { topic, key: identityOf(pair), value: encode(pair), headers };
    if (producer.canSend(record)) return [record];
    options.onTooLarge(pair, `it takes ${sizeOf(record)} bytes, more than max.message.bytes of ${topic} allows`);
    return [];
  }

  let sent = 0;
  try {
    for await (const batch of batchesOf(pairs)) {
      const records = batch.flatMap(recordFor);
      await producer.send(records);
      sent += records.length;
      options.onProgress?.(sent);
    }
    return sent;
  } catch (error) {
    if (sent === 0 || !(error instanceof L2gaError)) throw error;
    throw new L2gaError(error.code, `${error.message}. The first ${sent} pairs were sent; sending them again is safe.`);
  } finally {
    producer.close();
  }
}

/** Whatever has been read while the last batch was being sent, so that a slow source, such as a pipe, is not held up. */
async function* batchesOf(pairs: AsyncIterable<Pair>): AsyncGenerator<Pair[]> {
  const ahead = Readable.from(pairs, { highWaterMark: BATCH_SIZE });
  for await (const first of ahead) {
    const batch = [first as Pair];
    while (ahead.readableLength > 0 && batch.length < BATCH_SIZE) batch.push(ahead.read() as Pair);
    yield batch;
  }
}
