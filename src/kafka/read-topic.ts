import type { Cluster } from 'kafkajs';
import { L2gaError } from '../util/error.js';
import { withAdmin } from './admin.js';
import type { KafkaClient } from './client.js';
import { Connections } from './connections.js';
import { FAILOVER_MS, retryFor } from './errors.js';
import { consumerAndCluster, type FetchedMessage, type FetchResponse } from './kafkajs-internals.js';
import { recordOf, type KafkaRecord } from './record.js';

export interface ReadRange {
  /** Reads only these partitions, each from the offset given. By default, all from their oldest records. */
  from?: ReadonlyMap<number, string>;
  /** Skips what each partition holds before its first record of this time or later, in milliseconds since 1970. */
  since?: number;
  /** Reads the records of open and aborted transactions too. */
  uncommitted?: boolean;
}

const FETCH_BYTES = 1 << 20;

/**
 * The committed records of a topic, up to where it ended when reading began: one partition after another, each in
 * order. It joins no group and commits nothing, and it outlasts a change of leader.
 */
export async function* readTopic(
  kafka: KafkaClient,
  topic: string,
  range: ReadRange = {},
): AsyncGenerator<KafkaRecord> {
  const { partitions: count } = await withAdmin(kafka, (admin) => admin.describe(topic));
  const partitions = [...(range.from?.keys() ?? Array(count).keys())];
  let reader: { connections: Connections; cluster: Cluster } | undefined;

  function ask<T>(request: (cluster: Cluster) => Promise<T>): Promise<T> {
    return retryFor(kafka, FAILOVER_MS, async () => {
      const { connections, cluster } = (reader ??= openReader(kafka, range));
      const ready = cluster.connect().then(() => cluster.addTargetTopic(topic));
      return connections.whileOpen(ready.then(() => request(cluster))).catch((error: unknown) => {
        connections.close();
        reader = undefined;
        throw error;
      });
    });
  }

  async function offsetsAt(
    place: { fromBeginning: boolean } | { fromTimestamp: number },
  ): Promise<Map<number, number>> {
    const query = { topic, partitions: partitions.map((partition) => ({ partition })), ...place };
    const answers = await ask((cluster) => cluster.fetchTopicsOffset([query]));
    return new Map(answers.flatMap((each) => each.partitions).map((each) => [each.partition, Number(each.offset)]));
  }

  try {
    const ends = await offsetsAt({ fromBeginning: false });
    const starts = await offsetsAt(range.since ? { fromTimestamp: range.since } : { fromBeginning: true });
    for (const partition of partitions) {
      const [start, end] = [starts.get(partition) ?? -1, ends.get(partition) ?? 0];
      let next = start < 0 ? end : Math.max(start, Number(range.from?.get(partition) ?? 0));
      while (next < end) {
        const messages = await ask((cluster) => fetchFrom(cluster, topic, partition, next, range));
        for (const message of messages ?? []) {
          const isWanted = !message.isVoid && Number(message.offset) >= next && Number(message.offset) < end;
          if (isWanted) yield recordOf(topic, partition, message);
        }
        // Retention can overtake a slow reader.
        const reached = messages
          ? Number(messages[messages.length - 1].offset) + 1
          : (await offsetsAt({ fromBeginning: true })).get(partition);
        next = Math.max(next + 1, reached ?? end);
      }
    }
  } finally {
    reader?.connections.close();
  }
}

/** kafkajs reads only in a group, but a consumer's view of the cluster can fetch alone. */
function openReader(kafka: KafkaClient, { uncommitted }: ReadRange): { connections: Connections; cluster: Cluster } {
  const connections = new Connections(kafka);
  const config = { groupId: 'never-joined', readUncommitted: uncommitted };
  const [consumer, cluster] = consumerAndCluster(connections.kafkajs, config);
  connections.watch(consumer);
  return { connections, cluster };
}

/** At least one message, or undefined if the offset is no longer in the partition. */
async function fetchFrom(
  cluster: Cluster,
  topic: string,
  partition: number,
  offset: number,
  { uncommitted }: ReadRange,
): Promise<FetchedMessage[] | undefined> {
  const [nodeId] = Object.keys(cluster.findLeaderForPartitions(topic, [partition]));
  const broker = await cluster.findBroker({ nodeId });
  const topics = [{ topic, partitions: [{ partition, fetchOffset: String(offset), maxBytes: FETCH_BYTES }] }];
  try {
    const { responses } = (await broker.fetch({ isolationLevel: uncommitted ? 0 : 1, topics })) as FetchResponse;
    const messages = responses.at(0)?.partitions.at(0)?.messages;
    if (messages?.length) return messages;
    // A new leader may not yet show all that the old one did, and a broker that enforces a quota answers with nothing.
    throw new L2gaError('unavailable', `Kafka gave nothing at offset ${offset} of ${topic}, partition ${partition}`);
  } catch (error) {
    if ((error as Error).name === 'KafkaJSOffsetOutOfRange') return undefined;
    throw error;
  }
}
