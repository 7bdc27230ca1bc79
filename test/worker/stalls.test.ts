import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pairRecord } from '../../src/kafka/pairs.js';
import { connectRedis } from '../../src/store/redis.js';
import { Sample } from '../../src/store/sample.js';
import { startDashboard } from '../dashboard/running.js';
import { leaveEmptyBatch } from '../support/compaction.js';
import { startRedisPair } from '../support/redis-failover.js';
import { startService } from '../support/service-process.js';
import { testRedis } from '../support/services.js';
import { configure, createPipeline, produce, readAll, remake, type TestPipeline } from '../support/topics.js';
import { drained, l2ga, pairNamed, scratchFolder, startWorker } from './set-up.js';

const crawl = (count: number, text?: string) =>
  Array.from({ length: count }, (_, index) => pairRecord(pairNamed(`sku-${index}`, text)));

async function startFollowers(setUp: TestPipeline, url?: string) {
  url ??= await testRedis();
  const trainer = startService(['trainer', ...setUp.flags, '--redis', url, '--min-pairs', '20000']);
  onTestFinished(async () => void (await trainer.stop('SIGKILL')));
  const [dashboard, redis] = await Promise.all([startDashboard(setUp, [], url), connectRedis({ url })]);
  onTestFinished(() => dashboard.stop('SIGKILL').then(() => redis.disconnect()));
  const sampled = (pairs: number) =>
    trainer.waitFor(`${pairs} pairs in the sample`, async () => (await trainer.metric('l2ga_sample_pairs')) === pairs);
  return { trainer, dashboard, redis, sampled };
}

async function exportedTexts({ flags }: TestPipeline): Promise<string[]> {
  const folder = join(scratchFolder(), 'corpus');
  const { status, stderr } = await l2ga(['export', ...flags, '--out', folder, '--split', '100,0,0']);
  expect(status, stderr).toBe(0);
  const lines = readFileSync(join(folder, 'train.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line).text);
}

test('every reader gets past the empty batch at the start of a compacted topic', async () => {
  const [setUp, copy] = await Promise.all([createPipeline({ partitions: 1 }), createPipeline({ partitions: 1 })]);
  const { kafka, topics } = setUp;
  const records = crawl(1400).map((record, index) =>
    index % 100 === 99 ? { ...record, value: Buffer.from('{') } : record,
  );
  await leaveEmptyBatch(kafka, topics.input, records.slice(0, 1300), records.slice(1300));
  const worker = await startWorker(setUp);
  const { refined, letters } = await drained(setUp, worker);
  expect([refined.length, letters.length]).toEqual([1386, 14]);
  await worker.stop();

  await Promise.all(
    (['refined', 'deadLetters'] as const).map(async (name) => {
      const written = await readAll(kafka, topics[name]);
      await leaveEmptyBatch(kafka, copy.topics[name], written.slice(0, -4), written.slice(-4));
    }),
  );
  const compacted = { ...copy, flags: [...copy.flags, '--input-topic', topics.input] };
  const { dashboard, sampled } = await startFollowers(compacted);
  await Promise.all([sampled(1386), dashboard.counted(1386)]);
  await dashboard.waitFor('the dead letters', async () => (await dashboard.api('status')).deadLetters === 14);
  const [exported, reprocessed, listed] = await Promise.all([
    l2ga(['export', ...compacted.flags, '--out', 'corpus']),
    l2ga(['reprocess', ...compacted.flags, '--all', '--dry-run']),
    l2ga(['dead-letters', ...compacted.flags]),
  ]);
  expect(exported.stderr).toContain('1,386');
  expect(reprocessed.stdout).toContain('Would send 1,386 pairs');
  expect(listed.stderr).toContain('14 dead letters');
});

test('a bad record with no key does not block a compacted dead-letter topic', async () => {
  const setUp = await createPipeline({ partitions: 1 });
  await configure(setUp.kafka, setUp.topics.deadLetters, { 'cleanup.policy': 'compact' });
  await produce(setUp.kafka, setUp.topics.input, [{ key: null, value: Buffer.from('{') }, ...crawl(1)]);
  const { refined, letters } = await drained(setUp, await startWorker(setUp));
  expect([refined.length, letters.map(({ original }) => original.key)]).toEqual([1, [null]]);
});

test('a worker that makes no progress says so, restarts its consumer, fails /healthz, and can still recover', async () => {
  const setUp = await createPipeline({ partitions: 1 });
  const worker = await startWorker(setUp, ['--stall-timeout', '1500ms']);
  await worker.ready();
  const cleaner = Number(execFileSync('ps', ['-o', 'pid=', '--ppid', `${worker.child.pid}`], { encoding: 'utf8' }));
  process.kill(cleaner, 'SIGSTOP');
  try {
    await produce(setUp.kafka, setUp.topics.input, crawl(3));
    await worker.logged('has a lag of 3, and no progress in 1.5 s. Restarting the consumer');
    await worker.waitFor('/healthz to fail', async () => (await worker.get('/healthz')).status === 503);
    expect(await worker.metric('l2ga_consumer_stalled')).toBe(1);
    expect(await worker.metric('l2ga_consumer_stalls_total')).toBeGreaterThan(1);
  } finally {
    process.kill(cleaner, 'SIGCONT');
  }
  expect((await drained(setUp, worker)).refined).toHaveLength(3);
  await worker.waitFor('/healthz to pass', async () => (await worker.get('/healthz')).ok);
  expect(await worker.metric('l2ga_consumer_stalled')).toBe(0);
});

test('a connection to a Redis that has become a replica moves to the new primary', async () => {
  const pair = await startRedisPair();
  const redis = await connectRedis({ url: pair.url });
  onTestFinished(() => pair.stop().then(() => redis.disconnect()));
  const sample = new Sample(redis, 'failover');
  await pair.failOver();
  await expect
    .poll(() => sample.apply([{ seed: pairNamed('a') }], 10).then(() => 'written', String), { timeout: 20_000 })
    .toBe('written');
});

test('an error in Redis that no waiting mends ends the trainer and the dashboard, with its cause', async () => {
  const setUp = await createPipeline({ partitions: 1 });
  const { trainer, dashboard, redis } = await startFollowers(setUp);
  const { generation } = JSON.parse((await redis.get(`${setUp.pipeline}:dashboard:state`))!);
  for (const key of ['sample:excluded', `dashboard:${generation}:entries`])
    await redis.set(`${setUp.pipeline}:${key}`, 'no hash');
  await produce(setUp.kafka, setUp.topics.input, crawl(1));
  await produce(setUp.kafka, setUp.topics.deadLetters, crawl(1));
  for (const service of [trainer, dashboard]) {
    expect(await service.exited).toBe(1);
    expect(service.lines.at(-1)).toContain('WRONGTYPE');
  }
});

test('after a topic is made again, its records are new to the dashboard, and newer to export', async () => {
  const setUp = await createPipeline({ partitions: 1 });
  const { kafka, topics } = setUp;
  const cleanAndCount = async (records: ReturnType<typeof crawl>, total: number) => {
    await produce(kafka, topics.input, records);
    const [worker, dashboard] = await Promise.all([startWorker(setUp), startDashboard(setUp)]);
    onTestFinished(async () => void (await dashboard.stop('SIGKILL')));
    await drained(setUp, worker);
    await dashboard.counted(total);
    expect((await dashboard.api('status')).total.pairs).toBe(total);
    await Promise.all([worker.stop(), dashboard.stop()]);
  };
  await cleanAndCount(crawl(3, 'A red kettle, old').reverse(), 3);
  await remake(kafka, [topics.input], 1);
  await cleanAndCount(crawl(3, 'A red kettle, new'), 6);
  expect(new Set(await exportedTexts(setUp))).toEqual(new Set(['A red kettle, new']));
  const { stdout } = await l2ga(['reprocess', ...setUp.flags, '--all', '--dry-run']);
  expect(stdout).toMatch(/Would send 3 pairs.*\nLeft those from before/);

  await remake(kafka, [topics.input, topics.refined], 1);
  await cleanAndCount(crawl(10), 16);
});
