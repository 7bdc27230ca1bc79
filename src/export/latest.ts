import { compareCrawls, crawlTimeOf } from '../pair/crawl.js';
import type { RefinedRecord } from '../pair/finding.js';
import { identityOf } from '../pair/pair.js';
import { exampleOf, type Example } from './examples.js';
import type { ExportOptions } from './options.js';

/** A record of the refined topic. `refined` is null in a tombstone. */
export interface TopicEntry {
  record: { key: Buffer | null; partition: number; timestamp: number };
  refined: RefinedRecord | null;
  /** Of the topic that it was cleaned from, if that is known. */
  originTopicId?: string;
}

interface Written {
  partition: number;
  timestamp: number;
  /** How many records were read before it. */
  order: number;
}

interface Kept extends Written {
  key?: string;
  origin: RefinedRecord['origin'];
  originTopicId?: string;
  crawledAt?: number;
  example: Example;
}

/** The newest crawl of each identity, unless a tombstone for its key or its identity came after it. */
export async function* latestExamples(
  topic: AsyncIterable<TopicEntry>,
  options: ExportOptions,
  amend: (refined: RefinedRecord) => RefinedRecord = (refined) => refined,
): AsyncGenerator<Example> {
  const latest = new Map<string, Kept>();
  const tombstones = new Map<string | undefined, Written>();
  let order = 0;
  for await (const { record, refined, originTopicId } of topic) {
    const key = record.key?.toString('latin1');
    const written = { partition: record.partition, timestamp: record.timestamp, order: order++ };
    if (refined) {
      const identity = identityOf(refined);
      const next = {
        ...written,
        key,
        origin: refined.origin,
        originTopicId,
        crawledAt: crawlTimeOf(refined),
        example: exampleOf(amend(refined), options),
      };
      const earlier = latest.get(identity);
      if (!earlier || supersedes(next, earlier)) latest.set(identity, next);
    } else if (key !== undefined && isAfter(written, tombstones.get(key))) tombstones.set(key, written);
  }
  for (const [identity, kept] of latest) {
    const keys = [kept.key, Buffer.from(identity).toString('latin1')];
    if (keys.every((key) => isAfter(kept, tombstones.get(key)))) yield kept.example;
  }
}

/** By `crawledAt`, then by offset in the input topic: redelivery can put an older result after a newer one. */
function supersedes(next: Kept, earlier: Kept): boolean {
  const lead = compareCrawls(next.crawledAt, earlier.crawledAt);
  if (lead !== 0) return lead > 0;
  const [a, b] = [next.origin, earlier.origin];
  // A topic that is made again begins at offset 0 again.
  const isSameTopic = a.topic === b.topic && next.originTopicId === earlier.originTopicId;
  if (isSameTopic && a.partition === b.partition && a.offset !== b.offset) return BigInt(a.offset) > BigInt(b.offset);
  return isAfter(next, earlier);
}

/** Within a partition the order is known, and across partitions only the time. */
function isAfter(one: Written, other: Written | undefined): boolean {
  if (!other) return true;
  const isByOrder = one.partition === other.partition || one.timestamp === other.timestamp;
  return isByOrder ? one.order > other.order : one.timestamp > other.timestamp;
}
