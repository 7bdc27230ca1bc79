import { setTimeout as sleep } from 'node:timers/promises';
import type { KafkaClient } from '../../src/kafka/client.js';
import type { OutgoingRecord } from '../../src/kafka/record.js';
import { until } from './service-process.js';
import { configure, produce, readAll } from './topics.js';

const SEGMENT_BYTES = 1 << 20;

export const COMPACT_AT_ONCE = {
  'cleanup.policy': 'compact',
  'min.cleanable.dirty.ratio': 0,
  'segment.bytes': SEGMENT_BYTES,
  'segment.ms': 100,
};

/**
 * Compacts partition 0 of an empty topic so that it begins with an empty batch in a segment of its own, and then holds
 * `records` and `more`. The cleaner keeps that batch, as the last one of a producer that may still be alive.
 */
export async function leaveEmptyBatch(
  kafka: KafkaClient,
  topic: string,
  records: Omit<OutgoingRecord, 'topic'>[],
  more: Omit<OutgoingRecord, 'topic'>[],
) {
  await configure(kafka, topic, COMPACT_AT_ONCE);
  // The cleaner would join two segments that fit in one.
  const bytes = records.reduce((sum, { value }) => sum + value!.length, 0);
  const padding = ['.'.repeat(Math.max(0, (0.6 * SEGMENT_BYTES - bytes) / records.length))];
  const padded = records.map((record) => ({ ...record, headers: { ...record.headers, padding } }));
  for (const batch of [padded, padded, more]) {
    await sleep(150);
    await produce(
      kafka,
      topic,
      batch.map(({ key, value, headers }) => ({ key, value, headers, partition: 0 })),
    );
  }
  const isCompacted = async () => (await readAll(kafka, topic)).length === records.length + more.length;
  await until(`${topic} to be compacted`, isCompacted);
}
