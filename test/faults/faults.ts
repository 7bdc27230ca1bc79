import { setTimeout as sleep } from 'node:timers/promises';
import { groupOf } from '../../src/kafka/names.js';
import type { KafkaServer } from '../support/kafka-server.js';
import type { RedisPair } from '../support/redis-failover.js';
import type { Server } from '../support/server.js';
import { administer } from '../support/topics.js';
import { PARTITIONS, type Pipeline, type Role } from './pipeline.js';

export interface Targets {
  /** By node id, less one. */
  brokers: KafkaServer[];
  redis: RedisPair;
  pipelines: Pipeline[];
  /** Counts the rounds of faults. It picks the worker, the partition, and whose leader or coordinator is hit. */
  turn: number;
}

/** Finds its victim, and gives the blow, which resolves when the fault has ended. */
type Fault = (targets: Targets) => Promise<() => Promise<unknown>>;
type Blow = (server: Server, turn: number) => Promise<void>;

/** Long enough for the cluster to fence a broker, and choose other leaders. */
const OUTAGE_MS = 8000;
/** Longer than l2ga waits for an answer from Kafka or Redis. */
const LONG_OUTAGE_MS = 35_000;

const kill: Blow = async (server) => {
  await server.halt('SIGKILL');
  await sleep(OUTAGE_MS / 2);
  await server.resume();
};

const freeze: Blow = async (server, turn) => {
  server.signal('SIGSTOP');
  await sleep(turn % 4 === 1 ? LONG_OUTAGE_MS : OUTAGE_MS);
  server.signal('SIGCONT');
};

/** Kafka keeps a group or a transactional id in the partition that its Java hash code picks. */
function javaHash(name: string): number {
  return [...name].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 0) & 0x7fffffff;
}

/** Hits the leader of a partition. The partition's number is taken modulo their count. */
function onLeader(blow: Blow, partitionOf: (pipeline: Pipeline, targets: Targets) => [string, number]): Fault {
  return async (targets) => {
    const { brokers, pipelines, turn } = targets;
    const pipeline = pipelines[turn % pipelines.length];
    const [topic, number] = partitionOf(pipeline, targets);
    const { topics } = await administer(pipeline.setUp.kafka, (admin) => admin.fetchTopicMetadata({ topics: [topic] }));
    const { partitions } = topics[0];
    const { leader } = partitions.find(({ partitionId }) => partitionId === number % partitions.length)!;
    return () => blow(brokers[leader - 1], turn);
  };
}

const inputLeader = (blow: Blow) => onLeader(blow, ({ setUp }, { turn }) => [setUp.topics.input, turn]);
const groupCoordinator = (blow: Blow) =>
  onLeader(blow, ({ setUp }) => ['__consumer_offsets', javaHash(groupOf(setUp.pipeline, 'worker'))]);
const transactionCoordinator = (blow: Blow) =>
  onLeader(blow, (_, { pipelines, turn }) => {
    const { pipeline, topics } = pipelines.find(({ settings }) => settings.guarantee === 'exactly-once')!.setUp;
    return ['__transaction_state', javaHash(`${groupOf(pipeline, 'worker')}.${topics.input}.${turn % PARTITIONS}`)];
  });

function inEachPipeline(blow: (pipeline: Pipeline, worker: Role) => Promise<unknown>): Fault {
  return async ({ pipelines, turn }) =>
    () =>
      Promise.all(pipelines.map((pipeline) => blow(pipeline, turn % 2 ? 'worker 2' : 'worker 1')));
}

async function replace(pipeline: Pipeline, role: Role): Promise<void> {
  await pipeline.services.get(role)!.stop('SIGKILL');
  pipeline.start(role);
}

export const FAULTS = {
  'kill a worker': inEachPipeline(replace),
  'kill a leader': inputLeader(kill),
  'fail Redis over': async ({ redis }) => redis.failOver,
  'freeze the group coordinator': groupCoordinator(freeze),
  // It wakes holding its old batches, after the other has taken its partitions.
  'freeze a worker': inEachPipeline(async ({ services, settings }, worker) => {
    services.get(worker)!.child.kill('SIGSTOP');
    await sleep(settings.sessionTimeoutMs + 3000);
    services.get(worker)!.child.kill('SIGCONT');
  }),
  'kill Redis':
    async ({ redis, turn }) =>
    () =>
      kill(redis.primary(), turn),
  'kill the group coordinator': groupCoordinator(kill),
  'kill the trainer and the dashboard': inEachPipeline((pipeline) =>
    Promise.all([replace(pipeline, 'trainer'), replace(pipeline, 'dashboard')]),
  ),
  'freeze a leader': inputLeader(freeze),
  'freeze Redis':
    async ({ redis, turn }) =>
    () =>
      freeze(redis.primary(), turn),
  'kill a transaction coordinator': transactionCoordinator(kill),
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;
