// Does a worker's memory stay level over many pairs with many model swaps or with none? docs/benchmarks.md has the method.
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { pairRecord, readRefined } from '../../src/kafka/pairs.js';
import { decodeModel, encodeModel, readModelInfo } from '../../src/model/file.js';
import { ModelStore } from '../../src/store/model-store.js';
import { connectRedis } from '../../src/store/redis.js';
import { sampleModelPath } from '../../test/support/sample-model.js';
import { startService, until } from '../../test/support/service-process.js';
import { startServices } from '../../test/support/services.js';
import { createPipeline, produce } from '../../test/support/topics.js';

const { values } = parseArgs({
  options: { pairs: { type: 'string', default: '500000' }, swaps: { type: 'string', default: '20' } },
});
const swaps = Number(values.swaps);
// A swap replaces the cleaning processes, and so would hide a leak in them.
const rounds = swaps === 0 ? 20 : swaps;
const perRound = Math.ceil(Number(values.pairs) / rounds);
if (!(Number.isInteger(rounds) && rounds >= 8 && perRound > 0))
  throw new Error('Give --pairs, and --swaps 0, or 8 or more');
const MOST_CHANGE = 0.2;

/** Resident memory of a process and all its descendants. */
function megabytesOf(root: number): number {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const total = (pid: number): number =>
    rows.reduce((sum, [id, parent, rss]) => sum + (id === pid ? rss : parent === pid ? total(id) : 0), 0);
  return total(root) / 1024;
}

const mean = (numbers: number[]) => numbers.reduce((sum, each) => sum + each) / numbers.length;

const { contents, weights } = decodeModel(await readFile(await sampleModelPath()));
const services = await startServices();
const { kafka, topics, pipeline, flags } = await createPipeline({ partitions: 4, brokers: services.brokers });
const redis = await connectRedis({ url: services.redis });
const store = ModelStore.inRedis(redis, pipeline);
const worker = startService(['worker', ...flags, '--redis', services.redis, '--processes', '2']);

/** The same weights under a new version, which the worker loads as it would any other model. */
async function promote(seed: number): Promise<string> {
  const bytes = encodeModel({ ...contents, settings: { ...contents.settings, seed } }, weights);
  const { version } = await store.add(bytes, readModelInfo(bytes));
  await store.promote(version, (await store.current())?.version ?? null);
  await store.prune(3);
  return version;
}

async function waitForMetric(name: string, least: number): Promise<void> {
  const isReached = async () => {
    await sleep(500);
    if (!worker.isRunning()) throw new Error(`The worker ended:\n${worker.lines.slice(-10).join('\n')}`);
    // The worker may have closed an idle connection while this process was making pairs.
    return (await worker.metric(name).catch(() => 0)) >= least;
  };
  await until(`${name} to reach ${least}`, isReached, 20 * 60_000);
}

try {
  await promote(0);
  await worker.ready();
  const memory: number[] = [];
  for (let round = 1; round <= rounds; round++) {
    const pairs = sampleCatalogue(perRound, round).map(({ text, mr, source, category }, i) =>
      pairRecord({ id: `${round}-${i}`, text, mr, source, category }),
    );
    // The swap falls amid the first half of the round, and the new model is sure to clean the second.
    await produce(kafka, topics.input, pairs.splice(0, perRound / 2));
    if (swaps > 0) await waitForMetric(`l2ga_model_info{version="${await promote(round)}"`, 1);
    await produce(kafka, topics.input, pairs);
    await waitForMetric('l2ga_pairs_total', round * perRound);
    memory.push(megabytesOf(worker.child.pid!));
    console.error(`round ${round}: ${round * perRound} pairs, ${memory.at(-1)!.toFixed(0)} MB`);
  }

  const [ids, versions] = [new Set<string>(), new Set<string>()];
  let records = 0;
  for await (const { refined } of readRefined(kafka, topics.refined)) {
    records++;
    ids.add(refined!.id);
    versions.add(refined!.modelVersion);
  }
  const [settled, end] = [mean(memory.slice(2, 5)), memory.at(-1)!];
  const result = {
    pairs: rounds * perRound,
    swaps: (await worker.metric('l2ga_model_loads_total')) - 1,
    versionsInOutput: versions.size,
    lost: rounds * perRound - ids.size,
    duplicates: records - ids.size,
    groupJoins: worker.lines.filter((line) => line.includes('Joined the group')).length,
    settledMb: Math.round(settled),
    endMb: Math.round(end),
    change: Number((end / settled - 1).toFixed(3)),
  };
  console.log(JSON.stringify(result));
  if (Math.abs(result.change) > MOST_CHANGE || result.lost > 0 || result.groupJoins > 1) process.exitCode = 1;
} finally {
  await worker.stop();
  redis.disconnect();
  await services.stop();
}
