// kafkajs has had no release since 2023. These mend what would otherwise go wrong, by replacing parts of its internals.
// test/kafka/repairs.test.ts shows each fault with its repair taken out.
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { decompress as unzstd } from 'fzstd';
import kafkajs, { type Cluster } from 'kafkajs';
import {
  checkKafkajsVersion,
  internal,
  moduleOf,
  type Broker,
  type BrokerPool,
  type FetchedMessage,
  type FetchedPartition,
} from './kafkajs-internals.js';

const require = createRequire(import.meta.url);

/** Each repair gives the function that takes it out again. */
type Undo = () => void;

function patch<T, K extends keyof T>(owner: T, name: K, replace: (original: T[K]) => T[K]): Undo {
  const original = owner[name];
  owner[name] = replace(original);
  return () => void (owner[name] = original);
}

function prototypeOf<T>(path: string): T {
  return internal<{ prototype: T }>(path).prototype;
}

/** Only gzip is built in, and one batch in another codec would stop its partition for good. */
function addCodecs(): Undo {
  const { CompressionCodecs, CompressionTypes } = kafkajs;
  const lz4 = require('lz4js') as { decompress: (bytes: Uint8Array) => Uint8Array };
  const reader = (decompress: (bytes: Uint8Array) => Uint8Array) => () => ({
    decompress: (bytes: Buffer) => Buffer.from(decompress(bytes)),
  });
  const undos = [
    patch(CompressionCodecs, CompressionTypes.Snappy, () => require('kafkajs-snappy') as () => unknown),
    patch(CompressionCodecs, CompressionTypes.LZ4, () => reader(lz4.decompress)),
    patch(CompressionCodecs, CompressionTypes.ZSTD, () => reader(unzstd)),
  ];
  return () => undos.forEach((undo) => undo());
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

/** An idle connection re-arms a timer about 900 times a second, though no request is waiting for it. */
function quietIdleConnections(): Undo {
  return patch(prototypeOf<RequestQueue>('network/requestQueue'), 'scheduleCheckPendingRequests', (schedule) => {
    return function () {
      if (this.pending.length > 0) schedule.call(this);
    };
  });
}

/**
 * kafkajs lets aborted records through when two producers' transactions overlap, or a key looks like an abort marker.
 * Here they become void, and so do the markers, which it would step over without ever committing past them.
 */
function voidAbortedRecords(): Undo {
  return patch(prototypeOf<Broker>('broker'), 'fetch', (fetch) => {
    return async function (request) {
      const response = await fetch.call(this, request);
      for (const { partitions } of response.responses) partitions.forEach(markAborted);
      return response;
    };
  });
}

function markAborted({ messages, abortedTransactions }: FetchedPartition): void {
  const ahead = abortedTransactions.splice(0).sort((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const aborting = new Set<string>();
  for (const message of messages) {
    while (Number(ahead.at(-1)?.firstOffset) <= Number(message.offset)) aborting.add(ahead.pop()!.producerId);
    const { batchContext: batch, isControlRecord } = message;
    if (!batch?.inTransaction) continue;
    message.isVoid ||= isControlRecord || aborting.has(batch.producerId);
    message.isControlRecord = false;
    if (isControlRecord) aborting.delete(batch.producerId);
  }
}

interface RecordBatch extends NonNullable<FetchedMessage['batchContext']> {
  firstOffset: string;
  lastOffsetDelta: number;
  isControlBatch: boolean;
  records: FetchedMessage[];
}

/**
 * Compaction can take a batch's last records, or all of them, and keep its header. kafkajs goes by the records alone,
 * so it would fetch an empty batch for ever. Here a void record stands at the batch's last offset.
 */
function stepOverCompactedBatches(): Undo {
  let isOn = true;
  const decoder = moduleOf<(bytes: unknown) => Promise<RecordBatch>>('protocol/recordBatch/v0/decoder');
  patch(decoder, 'exports', (decode) => async (bytes) => {
    const batch = await decode(bytes);
    const { records, isControlBatch: isControlRecord } = batch;
    const offset = String(BigInt(batch.firstOffset) + BigInt(batch.lastOffsetDelta));
    if (!isOn || records.at(-1)?.offset === offset) return batch;
    records.push({
      offset,
      timestamp: '0',
      key: null,
      value: null,
      isVoid: true,
      isControlRecord,
      batchContext: batch,
    });
    return batch;
  });
  // The modules that have loaded this one keep the function that they were given.
  return () => void (isOn = false);
}

/** When every broker refuses a question, kafkajs drops the reason, and a missing ACL looks like an endless outage. */
function keepRefusals(): Undo {
  return patch(prototypeOf<BrokerPool>('cluster/brokerPool'), 'withBroker', (withBroker) => {
    return async function (ask) {
      let refusal: Error | undefined;
      const note = (error: Error): never => {
        refusal = error;
        throw error;
      };
      const answer = await withBroker.call(this, (broker) => ask(broker).catch(note));
      if (answer === null && refusal) throw refusal;
      return answer;
    };
  });
}

/** A new connection asks about all topics, and fails if any partition in the cluster has no leader, whoever's it is. */
function ignoreOtherTopics(): Undo {
  const { Metadata: apiKey } = internal<{ Metadata: number }>('protocol/requests/apiKeys');
  return patch(prototypeOf<Broker>('broker'), 'metadata', (metadata) => {
    return async function (topics = []) {
      if (topics.length > 0) return metadata.call(this, topics);
      const { request, response } = this.lookupRequest(apiKey, internal('protocol/requests/metadata'))({ topics });
      return this.connectionPool.send({ request, response: { ...response, parse: (decoded) => decoded } });
    };
  });
}

interface ConsumerGroup {
  cluster: Cluster;
  offsetManager: { nextOffset(topic: string, partition: number): { toString(): string } };
  fetch: (
    this: ConsumerGroup,
    nodeId: string,
  ) => Promise<{ topic: string; partition: number; fetchedOffset: string }[]>;
  recoverFromFetch: (this: ConsumerGroup, error: Error & { type?: string }) => Promise<void>;
}

const LEADER_MOVED = /^(LEADER_NOT_AVAILABLE|NOT_LEADER_FOR_PARTITION|(FENCED|UNKNOWN)_LEADER_EPOCH)$/;

/**
 * kafkajs fetches from each broker in a loop of its own, and a loop that finds a leader gone joins the group again
 * while the others go on. After a broker's death several can do so at once, under running handlers. A moved leader
 * needs no join. New partitions do, and get it as a rebalance does, once every loop has stopped.
 */
function joinOnceAtATime(): Undo {
  const { KafkaJSProtocolError } = kafkajs;
  const protocolError = (type: string, message: string, retriable: boolean): Error =>
    new KafkaJSProtocolError(Object.assign(new Error(message), { type, retriable }));
  return patch(prototypeOf<ConsumerGroup>('consumer/consumerGroup'), 'recoverFromFetch', (recover) => {
    return async function (error) {
      if (error.type === 'UNKNOWN_TOPIC_OR_PARTITION') throw error;
      if (error.name === 'KafkaJSStaleTopicMetadataAssignment') {
        throw protocolError('REBALANCE_IN_PROGRESS', error.message, false);
      }
      const hasMoved = LEADER_MOVED.test(error.type ?? '') || error.name === 'KafkaJSTopicMetadataNotLoaded';
      if (!hasMoved) return recover.call(this, error);
      // The brokers learn of a new leader one by one.
      await sleep(100);
      await this.cluster.refreshMetadata();
    };
  });
}

interface Runner {
  running: boolean;
  fetch: (this: Runner, nodeId: string) => Promise<unknown[]>;
}

/**
 * When a broker goes, kafkajs stops its fetch loops and starts others, even if the consumer was stopped in between.
 * Those then fetch nothing without ever waiting, so no timer or socket in the process runs again.
 */
function endLoopsOnceStopped(): Undo {
  return patch(prototypeOf<Runner>('consumer/runner'), 'fetch', (fetch) => {
    return function (nodeId) {
      return this.running ? fetch.call(this, nodeId) : Promise.reject(new Error('The consumer has stopped'));
    };
  });
}

/** A frozen leader answers its last fetch when it wakes, though its successor has given us those records since. */
function dropOvertakenFetches(): Undo {
  return patch(prototypeOf<ConsumerGroup>('consumer/consumerGroup'), 'fetch', (fetch) => {
    return async function (nodeId) {
      return (await fetch.call(this, nodeId)).filter(
        ({ topic, partition, fetchedOffset }) =>
          fetchedOffset === this.offsetManager.nextOffset(topic, partition).toString(),
      );
    };
  });
}

const REPAIRS = {
  addCodecs,
  quietIdleConnections,
  voidAbortedRecords,
  stepOverCompactedBatches,
  keepRefusals,
  ignoreOtherTopics,
  joinOnceAtATime,
  endLoopsOnceStopped,
  dropOvertakenFetches,
};

let undos: Map<string, Undo> | undefined;

/** Makes the repairs, once, and returns, by name, a function that undoes each. Throws on a kafkajs that they were not made for. */
export function repairKafkajs(): ReadonlyMap<string, Undo> {
  if (undos) return undos;
  checkKafkajsVersion();
  return (undos = new Map(Object.entries(REPAIRS).map(([name, repair]) => [name, repair()])));
}
