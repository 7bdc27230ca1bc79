import { expect, test } from 'vitest';
import { StallWatch } from '../../src/kafka/stall-watch.js';

/** Each partition as [committed, high]; null is one that the consumer does not have. */
const backlogs = (...partitions: ([number, number] | null)[]) =>
  partitions.flatMap((each, partition) =>
    each ? [{ topic: 't', partition, committed: `${each[0]}`, high: `${each[1]}`, lag: each[1] - each[0] }] : [],
  );

test('lag with no progress calls for a new consumer, then for a new process, until there is progress', () => {
  const watch = new StallWatch(100);
  const stuck = backlogs([5, 9]);
  expect([0, 99].map((now) => watch.observe(stuck, now))).toEqual([undefined, undefined]);
  expect(watch.observe(stuck, 100)).toContain('partition 0 of t has a lag of 4');
  expect([watch.observe(stuck, 150), watch.whyDead(150), watch.problem]).toEqual([
    undefined,
    undefined,
    expect.any(String),
  ]);
  watch.observe(stuck, 200);
  expect(watch.whyDead(200)).toContain('a new consumer did not help');
  watch.observe(backlogs([6, 9]), 210);
  expect([watch.problem, watch.whyDead(210), watch.stalls]).toEqual([undefined, undefined, 2]);
});

test('an idle consumer is not stalled, even when a record has just come', () => {
  const watch = new StallWatch(100);
  for (const now of [0, 500]) watch.observe(backlogs([5, 5]), now);
  watch.observe(backlogs([5, 6]), 1000);
  expect(watch.stalls).toBe(0);
});

test('one stuck partition is a stall if the others keep up, and not while they work through a backlog', () => {
  const stallsBeside = (high: (now: number) => number) => {
    const watch = new StallWatch(100);
    for (let now = 0; now <= 150; now += 10) watch.observe(backlogs([5, 9], [now, high(now)]), now);
    return watch.stalls;
  };
  expect([stallsBeside((now) => now + 1), stallsBeside(() => 10_000)]).toEqual([1, 0]);
});

test('a restart that brings other partitions does not hide a process that is stuck', () => {
  const watch = new StallWatch(100);
  for (const now of [0, 100]) watch.observe(backlogs([5, 9]), now);
  for (const now of [110, 210]) watch.observe(backlogs(null, [1, 3]), now);
  expect(watch.whyDead(210)).toContain('partition 1');
});

test('a process that is waiting for a server is stalled but alive, and time without Kafka does not count', () => {
  const watch = new StallWatch(100);
  for (const now of [0, 100, 200]) watch.observe(backlogs([5, 9]), now);
  watch.noteOutage(190);
  expect([watch.problem, watch.whyDead(200), watch.whyDead(290)].map(Boolean)).toEqual([true, false, true]);
  watch.noteUnknownLag(900);
  expect(watch.observe(backlogs([5, 9]), 950)).toBeUndefined();
});
