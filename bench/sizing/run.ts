// How many workers can one trainer, one dashboard and one Redis keep up with? docs/speed.md has the method.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { KafkaAdmin } from '../../src/kafka/admin.js';
import { groupOf } from '../../src/kafka/names.js';
import { pairRecord, readRefined } from '../../src/kafka/pairs.js';
import type { RefinedRecord } from '../../src/pair/finding.js';
import { connectRedis } from '../../src/store/redis.js';
import { Sample } from '../../src/store/sample.js';
import { TrainerState } from '../../src/store/trainer-state.js';
import { sampleModelPath } from '../../test/support/sample-model.js';
import { startService, until, type ServiceProcess } from '../../test/support/service-process.js';
import { startServices } from '../../test/support/services.js';
import { createPipeline, produce, type TestPipeline } from '../../test/support/topics.js';
import { childrenOf, cpuSecondsOf } from './cpu-time.js';

const { values } = parseArgs({
  options: { pairs: { type: 'string', default: '40000' }, only: { type: 'string', default: '' } },
});
const PAIRS = Number(values.pairs);
const PARTITIONS = 4;
const CATALOGUE = sampleCatalogue(5000, 2);

// Exiting is what stops the services.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const services = await startServices();
const redis = await connectRedis({ url: services.redis });
const newPipeline = () => createPipeline({ partitions: PARTITIONS, brokers: services.brokers });

async function redisSeconds(): Promise<number> {
  const times = (await redis.info('cpu')).matchAll(/^used_cpu_(?:sys|user):(\S+)/gm);
  return [...times].reduce((sum, [, seconds]) => sum + Number(seconds), 0);
}

interface Load {
  setUp: TestPipeline;
  command: string[];
  instances: number;
  group: () => Promise<string> | string;
  topic: string;
  pairs: number;
  /** The nth record for the topic. */
  record: (index: number) => { key: string | Buffer | null; value: Buffer | null };
}

/** Pairs for each second of CPU time, in the services and in Redis, after half as many have warmed them up. */
async function measure({ setUp, command, instances, group, topic, pairs, record }: Load) {
  const start = () => startService([...command, ...setUp.flags, '--redis', services.redis]);
  const running: ServiceProcess[] = Array.from({ length: instances }, start);
  const admin = new KafkaAdmin(setUp.kafka);
  const lastJoin = ({ lines }: ServiceProcess) => lines.findLast((line) => line.includes('Joined the group'));
  const share = (service: ServiceProcess) => JSON.parse(lastJoin(service) ?? '{}').assignment?.[topic]?.length;
  await until('an even share', () => running.every((service) => share(service) === PARTITIONS / instances));

  const pids = running.flatMap(({ child }) => [child.pid!, ...childrenOf(child.pid!)]);
  const used = async () => [pids.reduce((sum, pid) => sum + cpuSecondsOf(pid), 0), await redisSeconds()];
  const handle = async (from: number, count: number) => {
    // They are held while the topic fills, so that they meet a backlog, as they would at their limit.
    const records = Array.from({ length: count }, (_, index) => record(from + index));
    for (const { child } of running) child.kill('SIGSTOP');
    await produce(setUp.kafka, topic, records).finally(() => running.forEach(({ child }) => child.kill('SIGCONT')));
    const isDone = async () => (await admin.lag(await group(), topic)).every(({ lag }) => lag === 0);
    await until('the backlog to be read', async () => (await sleep(400), isDone()));
  };
  await handle(0, pairs / 2);
  const before = await used();
  await handle(pairs / 2, pairs);
  const [own, inRedis] = (await used()).map((seconds, at) => Math.round(pairs / (seconds - before[at])));
  admin.close();
  await Promise.all(running.map((service) => service.stop()));
  return { own, inRedis };
}

function pairAt(index: number) {
  const { text, mr, source, category } = CATALOGUE[index % CATALOGUE.length];
  return pairRecord({ id: `sku-${index}`, text, mr, source, category });
}

try {
  const cleaned = await newPipeline();
  const worker = await measure({
    setUp: cleaned,
    command: ['worker', '--model', await sampleModelPath(), '--processes', '1'],
    instances: 1,
    group: () => groupOf(cleaned.pipeline, 'worker'),
    topic: cleaned.topics.input,
    pairs: 2 * CATALOGUE.length,
    record: pairAt,
  });
  const outputs: RefinedRecord[] = [];
  for await (const { refined } of readRefined(cleaned.kafka, cleaned.topics.refined)) outputs.push(refined!);
  console.log(JSON.stringify({ service: 'worker', pairsPerCpuSecond: worker.own }));

  for (const service of ['trainer', 'dashboard'] as const) {
    for (const instances of service.includes(values.only) ? [1, 2] : []) {
      const setUp = await newPipeline();
      const group = groupOf(setUp.pipeline, service);
      const load = {
        // A sample that has been offered many times what it holds, as on a busy topic, and that starts no training.
        trainer: {
          command: ['trainer', '--sample-size', '1000', '--drift', '0'],
          group: async () => `${group}.${(await new Sample(redis, setUp.pipeline).state()).id}`,
          topic: setUp.topics.input,
          record: pairAt,
        },
        dashboard: {
          command: ['dashboard', '--port', '0', '--session-timeout', '30s'],
          group: () => group,
          topic: setUp.topics.refined,
          record(index: number) {
            const origin = {
              topic: setUp.topics.input,
              partition: index % PARTITIONS,
              offset: `${Math.floor(index / PARTITIONS)}`,
            };
            const record = { ...outputs[index % outputs.length], id: `sku-${index}`, origin };
            return { key: record.id, value: Buffer.from(JSON.stringify(record)) };
          },
        },
      }[service];
      await new TrainerState(redis, setUp.pipeline).write({ paused: true });
      const { own, inRedis } = await measure({ ...load, setUp, instances, pairs: PAIRS });
      const asWorkers = (rate: number) => Number((rate / worker.own).toFixed(1));
      const rates = { pairsPerCpuSecond: own, workers: asWorkers(own), inRedis, workersInRedis: asWorkers(inRedis) };
      console.log(JSON.stringify({ service, instances, ...rates }));
    }
  }
} finally {
  redis.disconnect();
  await services.stop();
}
