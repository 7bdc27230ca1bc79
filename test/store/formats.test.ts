// What a release has stored must open in every later one.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ModelStore } from '../../src/store/model-store.js';
import { RetrainQueue } from '../../src/store/retrain-queue.js';
import { Sample } from '../../src/store/sample.js';
import { TrainerState } from '../../src/store/trainer-state.js';
import { redisForTest } from './support.js';

async function expectModels(store: ModelStore) {
  const { pinned, models, changes } = await store.index();
  expect([pinned, changes[0].kind, models[0].gate?.against]).toEqual([true, 'rollback', 'a']);
  expect(String(await store.read((await store.current())!))).toBe('model a');
}

test('opens a store folder of format 1', () => expectModels(ModelStore.inFolder('test/fixtures/model-store-1')));

test('opens Redis data of format 1', async () => {
  const { redis, pipeline } = await redisForTest();
  for (const line of readFileSync('test/fixtures/retraining-redis-1.jsonl', 'utf8').trim().split('\n')) {
    const [command, key, ...values] = JSON.parse(line);
    await redis.call(command, `${pipeline}:${key}`, ...values);
  }
  await expectModels(ModelStore.inRedis(redis, pipeline));
  expect(await new TrainerState(redis, pipeline).read()).toMatchObject({ paused: true, addedThen: 1 });
  expect(await new RetrainQueue(redis, pipeline).runs()).toMatchObject([{ trigger: 'manual', state: 'waiting' }]);

  const sample = new Sample(redis, pipeline);
  const recrawl = { id: '2', source: 'shop', text: 'A blue flask', mr: [] };
  const arrivals = [recrawl, { ...recrawl, source: 'broken' }].map((pair) => ({ pair, arrivedAt: Date.now() }));
  await sample.apply([{ tombstone: Buffer.from('page-1') }, ...arrivals], 10);
  expect(await sample.pairs()).toEqual([recrawl]);
});
