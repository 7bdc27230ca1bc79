import { setTimeout as sleep } from 'node:timers/promises';
import { pairRecord, readRefined } from '../../src/kafka/pairs.js';
import { Producer } from '../../src/kafka/producer.js';
import type { Pair } from '../../src/pair/pair.js';
import { startService } from '../../test/support/service-process.js';
import { createPipeline, produce } from '../../test/support/topics.js';

async function untilCleaned(worker: ReturnType<typeof startService>, count: number): Promise<void> {
  await worker.waitFor(
    `${count} pairs`,
    async () => (await sleep(200), (await worker.metric('l2ga_pairs_total')) >= count),
  );
}

/** From starting a worker on a full topic until it has written the last pair. */
export async function backlogSeconds(brokers: string, model: string, pairs: readonly Pair[]): Promise<number> {
  const { kafka, topics, flags } = await createPipeline({ partitions: 4, brokers });
  await produce(kafka, topics.input, pairs.map(pairRecord));
  const started = performance.now();
  const worker = startService(['worker', ...flags, '--model', model]);
  await untilCleaned(worker, pairs.length);
  const seconds = (performance.now() - started) / 1000;
  await worker.stop();
  return seconds;
}

/** The 99th percentile, in milliseconds, from handing a pair to the producer until its result's timestamp. */
export async function latency(
  brokers: string,
  model: string,
  pairs: readonly Pair[],
  perSecond: number,
): Promise<number> {
  const { kafka, topics, flags } = await createPipeline({ partitions: 4, brokers });
  const worker = startService(['worker', ...flags, '--model', model]);
  const producer = await Producer.open(kafka, [topics.input]);
  const send = (some: readonly Pair[]): Promise<unknown> =>
    producer.send(some.map((pair) => ({ ...pairRecord(pair), topic: topics.input })));
  const warmUp = 3000;
  await send(pairs.slice(0, warmUp));
  await untilCleaned(worker, warmUp);

  const [tick, seconds] = [20, 10];
  const each = Math.ceil((perSecond * tick) / 1000);
  const started = Date.now();
  let sent = warmUp;
  for (let due = started; due < started + 1000 * seconds; due += tick, sent += each) {
    await sleep(Math.max(0, due - Date.now()));
    await send(pairs.slice(sent, sent + each).map((pair) => ({ ...pair, meta: { due: `${due}` } })));
  }
  await untilCleaned(worker, sent);
  producer.close();
  await worker.stop();

  const delays: number[] = [];
  for await (const { record, refined } of readRefined(kafka, topics.refined)) {
    if (refined?.meta?.due) delays.push(Number(record.timestamp) - Number(refined.meta.due));
  }
  return delays.sort((a, b) => a - b)[Math.floor(0.99 * delays.length)];
}
