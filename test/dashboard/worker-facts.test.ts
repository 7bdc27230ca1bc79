import { expect, test } from 'vitest';
import { describeWorker, type WorkerFacts } from '../../src/dashboard/live/workers.js';
import type { WorkerNote } from '../../src/store/worker-notes.js';

const progress = (at: number, done: number[]) => ({
  at,
  partitions: done.map((count, partition) => ({ partition, low: '0', high: '1000', lag: 1000 - count })),
});
const FACTS: WorkerFacts = {
  earlier: progress(0, [0, 0, 0]),
  latest: progress(10_000, [100, 900, 200]),
  notes: new Map(),
  newest: { 0: { at: 50, model: 'of its record' }, 1: { at: 90, model: "of another's record" } },
};
const NOTE: WorkerNote = { format: 1, name: 'box:7', id: 'w', model: 'of its joining', followsStore: true, at: 10 };
const member = (note?: WorkerNote) => ({
  id: 'm',
  host: '10.0.0.1',
  partitions: [0, 2],
  note: JSON.stringify(note) ?? '',
});

test('a worker has the rate and lag of its own partitions, and neither during a rebalance', () => {
  expect(describeWorker(member(NOTE), FACTS)).toMatchObject({ name: 'box:7', messagesPerSecond: 30, lag: 1700 });
  const rebalancing = describeWorker({ ...member(), partitions: null }, FACTS);
  expect(rebalancing).toMatchObject({ name: '10.0.0.1', messagesPerSecond: null, lag: null, model: null });
});

test.each([
  ['has Redis', NOTE, { ...NOTE, model: 'of its note', at: 60 }, 'of its note'],
  ['has no Redis, and has cleaned since it joined', NOTE, undefined, 'of its record'],
  ['has no Redis, and has just joined', { ...NOTE, at: 60 }, undefined, 'of its joining'],
  ['has a fixed model', { ...NOTE, followsStore: false }, undefined, 'of its joining'],
  ['is of an earlier release', undefined, undefined, 'of its record'],
])('the model of a worker that %s', (_, joined, stored, model) => {
  expect(describeWorker(member(joined), { ...FACTS, notes: new Map([['w', stored]]) }).model).toBe(model);
});
