import type { FetchedMessage } from './kafkajs-internals.js';

/** A name may repeat, so each has a list of values. */
export type Headers = Record<string, (Buffer | string)[]>;

/** A place in a topic. An offset is a decimal string, as Kafka's are 64 bits wide. */
export interface Position {
  topic: string;
  partition: number;
  offset: string;
}

export interface KafkaRecord extends Position {
  /** Milliseconds since 1970. */
  timestamp: number;
  key: Buffer | null;
  /** Null in a tombstone. */
  value: Buffer | null;
  headers: Headers;
}

/** With no `partition`, the key chooses it, as it does for the Java producer. */
export interface OutgoingRecord {
  topic: string;
  partition?: number;
  key: Buffer | string | null;
  value: Buffer | null;
  headers?: Headers;
}

export function recordOf(topic: string, partition: number, message: FetchedMessage): KafkaRecord {
  const { offset, timestamp, key, value, headers = {} } = message;
  const entries = Object.entries(headers).map(([name, values]): [string, Buffer[]] => [
    name,
    [values]
      .flat()
      // kafkajs can't write a null value, and puts Object's own member first in a header named `constructor`.
      .map((each) => each ?? Buffer.alloc(0))
      .filter((each) => Buffer.isBuffer(each)),
  ]);
  return { topic, partition, offset, timestamp: Number(timestamp), key, value, headers: Object.fromEntries(entries) };
}

/** The last value of a header. */
export function headerText(headers: Headers, name: string): string | undefined {
  return Object.hasOwn(headers, name) ? headers[name].at(-1)?.toString() : undefined;
}

export function withoutHeaders(headers: Headers, isDropped: (name: string) => boolean): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !isDropped(name)));
}

export function offsetAfter(offset: string): string {
  return String(BigInt(offset) + 1n);
}

/** At most this much goes to the lengths and deltas of a record, or of a header. */
const FRAMING_BYTES = 24;

/** No less than the record takes in a batch. */
export function sizeOf({ key, value, headers = {} }: OutgoingRecord): number {
  let size = FRAMING_BYTES + Buffer.byteLength(key ?? '') + (value?.length ?? 0);
  for (const [name, values] of Object.entries(headers)) {
    for (const each of values) size += FRAMING_BYTES + Buffer.byteLength(name) + Buffer.byteLength(each);
  }
  return size;
}
