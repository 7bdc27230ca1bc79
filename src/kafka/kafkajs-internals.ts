// The parts of kafkajs that we use, but that its API and its types leave out.
import { createRequire } from 'node:module';
import kafkajs, { type Cluster, type ConsumerConfig, type Consumer, type Kafka, type KafkaMessage } from 'kafkajs';
import { L2gaError } from '../util/error.js';

const require = createRequire(import.meta.url);
const KNOWN_VERSION = '2.2.4';

export interface FetchedMessage extends KafkaMessageFields {
  isControlRecord?: boolean;
  /** It takes an offset but is nobody's record: a transaction's marker, an aborted record or a gap left by compaction. */
  isVoid?: boolean;
  batchContext?: { producerId: string; inTransaction: boolean };
}
type KafkaMessageFields = Pick<KafkaMessage, 'offset' | 'timestamp' | 'key' | 'value' | 'headers'>;

export interface FetchedPartition {
  messages: FetchedMessage[];
  abortedTransactions: { producerId: string; firstOffset: string }[];
}

export interface FetchResponse {
  responses: { partitions: FetchedPartition[] }[];
}

export interface ProtocolRequest<T> {
  request: { apiKey: number; apiVersion: number; apiName: string; encode(): Promise<unknown> };
  response: { decode(bytes: Buffer): T; parse(decoded: T): T };
}

export interface Broker {
  /** By API key. */
  versions: Record<number, { maxVersion: number }>;
  connectionPool: { send<T>(request: ProtocolRequest<T>): Promise<T> };
  lookupRequest(apiKey: number, definition: unknown): (fields: object) => ProtocolRequest<unknown>;
  joinGroup(request: object): Promise<unknown>;
  fetch: (this: Broker, request: unknown) => Promise<FetchResponse>;
  metadata: (this: Broker, topics?: string[]) => Promise<unknown>;
}

export interface BrokerPool {
  findConnectedBroker(): Promise<Broker>;
  withBroker: (this: BrokerPool, ask: (broker: unknown) => Promise<unknown>) => Promise<unknown>;
}

/** A package manager's `overrides` can put another version in place of the one that package.json pins. */
export function checkKafkajsVersion(version = (require('kafkajs/package.json') as { version: string }).version): void {
  if (version === KNOWN_VERSION) return;
  throw new L2gaError(
    'setup-failed',
    `kafkajs ${version} is installed, but l2ga repairs the internals of kafkajs ${KNOWN_VERSION} and could lose ` +
      `records on any other. Remove whatever overrides its version, or install kafkajs@${KNOWN_VERSION}.`,
  );
}

/** A module of kafkajs, by its path under `src/`. */
export function internal<T>(path: string): T {
  return require(`kafkajs/src/${path}`) as T;
}

/** For a module that exports one function. It has effect on the modules that are loaded after it. */
export function moduleOf<T>(path: string): { exports: T } {
  internal(path);
  return require.cache[require.resolve(`kafkajs/src/${path}`)] as { exports: T };
}

/**
 * kafkajs keeps a consumer's view of the cluster to itself, but for handing it to an assigner. The assigner also
 * writes what a member tells its group on joining, so `note` is added there.
 */
export function consumerAndCluster(kafka: Kafka, config: ConsumerConfig, note?: () => string): [Consumer, Cluster] {
  let cluster!: Cluster;
  const consumer = kafka.consumer({
    ...config,
    allowAutoTopicCreation: false,
    partitionAssigners: [
      (context) => {
        cluster = context.cluster;
        const assigner = kafkajs.PartitionAssigners.roundRobin(context);
        const { name, version } = assigner;
        const metadataOf = (topics: string[]): Buffer =>
          kafkajs.AssignerProtocol.MemberMetadata.encode({ version, topics, userData: Buffer.from(note?.() ?? '') });
        return { ...assigner, protocol: ({ topics }) => ({ name, metadata: metadataOf(topics) }) };
      },
    ],
  });
  return [consumer, cluster];
}
