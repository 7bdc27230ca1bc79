import { readFileSync } from 'node:fs';
import type { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { answerApplier } from '../../src/review/apply.js';
import { connectRedis } from '../../src/store/redis.js';
import { checkedAnswers, labelledPairsOf } from '../../src/review/labels.js';
import { Reviews } from '../../src/store/reviews.js';
import { refined } from '../dashboard/records.js';
import { fromLines, l2ga, saved, toLines } from '../files/support.js';
import { answerTo } from '../review/support.js';
import { testRedis, uniquePipeline } from '../support/services.js';

let redis: Redis;
beforeAll(async () => void (redis = await connectRedis({ url: await testRedis() })));
afterAll(() => redis.disconnect());

const wrong = refined(1, { ram: '8 GB' });
const isApplied = async (reviews: Reviews) => answerApplier(await reviews.refresh())(wrong).changed;

test("a worker's copy follows the dashboard's answers, and takes in only the new ones", async () => {
  const pipeline = uniquePipeline();
  const [dashboard, worker] = [new Reviews(redis, pipeline), new Reviews(redis, pipeline)];
  await dashboard.save([answerTo(wrong, 'silent')]);
  expect(await isApplied(worker)).toBe(false);
  const [first] = worker.book.answers;

  await dashboard.save([answerTo(wrong, 'accepted')]);
  expect(await Promise.all([isApplied(worker), isApplied(worker)])).toEqual([true, true]);
  expect(worker.book.answers).toHaveLength(2);
  expect(worker.book.answers[0]).toBe(first);

  await dashboard.save([answerTo(wrong, 'rejected'), answerTo(wrong, 'withdrawn')]);
  expect([await isApplied(worker), worker.book.answers]).toEqual([true, []]);
});

test('a copy starts anew when Redis has lost the reviews', async () => {
  const pipeline = uniquePipeline();
  const reviews = new Reviews(redis, pipeline);
  await reviews.save([answerTo(wrong, 'rejected')]);
  await reviews.refresh();
  await redis.del(`${pipeline}:reviews:log`);
  await reviews.save([2, 3].map((n) => answerTo(refined(n, { ram: null }), 'rejected')));
  expect((await reviews.refresh()).answers.map(({ id }) => id)).toEqual(['sku-2', 'sku-3']);
});

test('reads the reviews that format 1 stored, and a later answer can replace one', async () => {
  const pipeline = uniquePipeline();
  const { commands } = JSON.parse(readFileSync('test/fixtures/reviews-v1.json', 'utf8'));
  for (const [command, key, ...values] of commands) await redis.call(command, `${pipeline}:${key}`, ...values);
  const reviews = new Reviews(redis, pipeline);
  expect(await isApplied(reviews)).toBe(false);
  expect(labelledPairsOf(checkedAnswers(reviews.book))).toMatchObject([
    { id: 'sku-1', truth: [{ slot: 'Ram', verdict: 'supported' }] },
  ]);
  await reviews.save([answerTo(wrong, 'withdrawn', { reviewer: 'unnamed' })]);
  expect([await isApplied(reviews), await isApplied(new Reviews(redis, pipeline))]).toEqual([true, true]);
});

test('answers move from files to Redis and back, once each', async () => {
  const pipeline = uniquePipeline();
  const flags = ['--redis', await testRedis(), '--pipeline', pipeline];
  const table = saved('q.csv', 'id,slot,verdict,before,after,decision\nsku-1,Ram,contradicted,8 GB,32 GB,Reject\n');
  const log = saved('a.jsonl', toLines([answerTo(refined(2, { ram: null }), 'accepted')]));
  expect((await l2ga(['answers', 'push', table, log, ...flags])).stderr).toContain('Pushed 2 answers');
  expect((await l2ga(['answers', 'push', table, log, ...flags])).stderr).toContain('Pushed 0 answers; 2 were there');
  expect(await isApplied(new Reviews(redis, pipeline))).toBe(false);

  const pulled = fromLines((await l2ga(['answers', 'pull', ...flags])).stdout);
  expect(pulled.map(({ id, decision }) => `${id} ${decision}`)).toEqual(['sku-1 rejected', 'sku-2 accepted']);
  const other = saved('b.jsonl', toLines([answerTo(refined(3, { ram: null }), 'accepted')]));
  expect((await l2ga(['answers', 'pull', '--out', other, ...flags])).stderr).toContain('holds answers');
});
