// Fills a Redis as 30 days of 100 sources would, and measures a real dashboard on it: how long each view takes to
// answer over HTTP while pairs keep coming, and the memory of both. It fails if a view's median is over 300 ms.
// usage: npm run bench:dashboard
import { setTimeout as sleep } from 'node:timers/promises';
import { PERIODS } from '../../src/dashboard/counts/periods.js';
import { CountStore } from '../../src/dashboard/live/count-store.js';
import { connectRedis } from '../../src/store/redis.js';
import { fillBuckets, fillSample } from '../../test/dashboard/full-store.js';
import { asMessages, refined, times } from '../../test/dashboard/records.js';
import { startDashboard } from '../../test/dashboard/running.js';
import { startKafka } from '../../test/support/kafka-server.js';
import { startRedis } from '../../test/support/redis-server.js';
import { createPipeline, produce } from '../../test/support/topics.js';
import { markdownTable } from '../table.js';

const LIMIT_MS = 300;
const REPEATS = 9;

const server = await startRedis(['--appendonly', 'no']);
const brokers = process.env.L2GA_TEST_KAFKA || (await startKafka()).brokers;
const [pipeline, redis] = await Promise.all([createPipeline({ brokers }), connectRedis({ url: server.url })]);
const store = new CountStore(redis, pipeline.pipeline);
const usedMb = async () => Number(/used_memory:(\d+)/.exec(await redis.info('memory'))![1]) / 1e6;

const empty = await usedMb();
await fillSample(store);
const withSample = await usedMb();
await fillBuckets(store);
const full = await usedMb();

const startedAt = Date.now();
const dashboard = await startDashboard(pipeline, [], server.url);
await dashboard.logged('Has read the counts');
const readySeconds = (Date.now() - startedAt) / 1000;
// Its first look for incidents comes next, and is over when the process is nearly idle.
const cpuSeconds = () => dashboard.metric('process_cpu_seconds_total');
for (let last = -1, now = 0; now - last > 0.5; await sleep(3000)) [last, now] = [now, await cpuSeconds()];

const views: Record<string, string[]> = {
  Overview: Object.keys(PERIODS).map((period) => `overview?period=${period}`),
  'Overview of one source': ['overview?period=24h&source=shop-7.example.com'],
  'Overview of one slot': ['overview?period=24h&slot=Attribute name 7'],
  'Every slot': ['overview?period=24h&whole=slot'],
  Pairs: ['pairs?period=24h', 'pairs?period=24h&verdict=contradicted'],
  'Pipeline and incidents': ['status', 'health', 'dead-letters', 'incidents'],
};
const rows: (string | number)[][] = [];
let offset = 1e6;
for (const [name, paths] of Object.entries(views)) {
  const spent = paths.map((): number[] => []);
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [place, path] of paths.entries()) {
      // Each view then finds its newest bucket changed, as on a live pipeline.
      await produce(pipeline.kafka, pipeline.topics.refined, asMessages(times(20, refined, (offset += 20))));
      await sleep(400);
      const start = performance.now();
      const { error } = await dashboard.api(path);
      if (error) throw new Error(`${path}: ${error}`);
      spent[place].push(Math.round(performance.now() - start));
    }
  }
  const median = Math.max(...spent.map((each) => each.sort((a, b) => a - b)[REPEATS >> 1]));
  rows.push([name, median, Math.max(...spent.flat())]);
  if (median > LIMIT_MS) process.exitCode = 1;
}

console.log(markdownTable(['View', 'Median, ms (of its slowest period or route)', 'Longest, ms'], rows));
console.log(`\nRedis: ${Math.round(full - withSample)} MB of buckets, ${Math.round(withSample - empty)} MB of sample.`);
const residentMb = Math.round((await dashboard.metric('process_resident_memory_bytes')) / 1e6);
console.log(`Dashboard: ${residentMb} MB resident; it had read the counts ${readySeconds} s after its start.`);
process.exit();
