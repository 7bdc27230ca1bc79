import { expect, onTestFinished, test } from 'vitest';
import { checkDashboardTotals } from '../dashboard/running.js';
import { startCluster } from '../support/kafka-server.js';
import { startRedisPair } from '../support/redis-failover.js';
import { sampleModelPath } from '../support/sample-model.js';
import type { FaultName } from './faults.js';
import { runTrial } from './trial.js';

test('on three brokers, faults stall nothing, lose nothing, and repeat nothing exactly once', async () => {
  const [brokers, redis, model] = await Promise.all([startCluster(), startRedisPair(), sampleModelPath()]);
  onTestFinished(async () => void (await Promise.all([...brokers, redis].map((server) => server.stop()))));
  const faults: FaultName[] = ['freeze a worker', 'kill the group coordinator', 'fail Redis over', 'kill a worker'];
  const { outcomes, recoveries, failure } = await runTrial({
    brokers,
    redis,
    model,
    isCompacted: false,
    faults: faults.map((fault) => [fault, 0]),
    sessionTimeoutMs: 5000,
    afterwards: checkDashboardTotals,
  });
  expect(failure).toBeUndefined();
  expect(recoveries).toHaveLength(faults.length);
  const sound = { lost: 0, wrong: 0, outOfOrder: 0, miscounted: 0 };
  expect(outcomes).toMatchObject([
    { guarantee: 'at-least-once', ...sound },
    { guarantee: 'exactly-once', ...sound, duplicates: 0 },
  ]);
  for (const { deadLetters } of outcomes) expect(deadLetters).toBeGreaterThan(5);
}, 600_000);
