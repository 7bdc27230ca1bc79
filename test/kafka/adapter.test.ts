import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { withAdmin } from '../../src/kafka/admin.js';
import { consumeGroup, type GroupOptions } from '../../src/kafka/consume-group.js';
import { describeTopics, Producer } from '../../src/kafka/producer.js';
import type { KafkaRecord } from '../../src/kafka/record.js';
import { StallWatch } from '../../src/kafka/stall-watch.js';
import { createPipeline, kafkajsOf, produce, readAll, remake, type TestPipeline } from '../support/topics.js';

const WAIT = { timeout: 60_000 };
const numbered = (count: number, from = 0) =>
  Array.from({ length: count }, (_, i) => ({ key: `k${from + i}`, value: Buffer.from(`${from + i}`) }));
const valuesOf = (records: KafkaRecord[]) => records.map(({ value }) => String(value));

const running: (() => Promise<void>)[] = [];
afterAll(() => Promise.allSettled(running.map((end) => end())));

function consume({ kafka, topics, pipeline }: TestPipeline, options: Partial<GroupOptions> = {}) {
  const stop = new AbortController();
  const seen: KafkaRecord[] = [];
  const done = consumeGroup(kafka, {
    group: pipeline,
    topics: [topics.input],
    signal: stop.signal,
    sessionTimeoutMs: 6000,
    ...options,
    async onBatch(batch) {
      await options.onBatch?.(batch, undefined);
      seen.push(...batch.records);
    },
  });
  const end = () => (stop.abort(), done);
  running.push(end);
  return { seen, done, end };
}

function transactional({ kafka, pipeline }: TestPipeline, name: string) {
  const producer = kafkajsOf(kafka).producer({ transactionalId: `${pipeline}.${name}`, idempotent: true });
  onTestFinished(() => producer.disconnect());
  return producer.connect().then(() => producer.transaction());
}

describe('reading committed records', () => {
  test('hides overlapping aborted transactions, and a key that looks like an abort marker', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    const topic = setUp.topics.input;
    const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((name) => transactional(setUp, name)));
    const send = (to, value: string, key: Buffer | null = null) => to.send({ topic, messages: [{ key, value }] });
    await send(a, 'aborted', Buffer.alloc(4));
    await send(b, 'aborted');
    await send(b, 'aborted');
    await send(c, 'kept');
    await send(a, 'aborted');
    await b.abort();
    await send(a, 'aborted');
    await a.abort();
    await c.commit();
    await produce(setUp.kafka, topic, [{ key: null, value: Buffer.from('last') }]);

    const { seen } = consume(setUp);
    await vi.waitFor(() => expect(valuesOf(seen)).toContain('last'), WAIT);
    expect(valuesOf(seen)).toEqual(['kept', 'last']);
    for (const offset of ['0', '2']) {
      const records = await readAll(setUp.kafka, topic, { from: new Map([[0, offset]]) });
      expect(valuesOf(records)).toEqual(['kept', 'last']);
    }
  });

  test('starts at a time, and finds nothing after the last record', async () => {
    const { kafka, topics } = await createPipeline();
    await produce(kafka, topics.input, numbered(10));
    await sleep(5);
    const since = Date.now();
    await produce(kafka, topics.input, numbered(1, 10));
    expect(valuesOf(await readAll(kafka, topics.input, { since }))).toEqual(['10']);
    expect(await readAll(kafka, topics.input, { since: since + 1e7 })).toEqual([]);
  });
});

describe('a producer', () => {
  test('splits what the broker would refuse as one batch, in order', async () => {
    const { kafka, topics } = await createPipeline({ partitions: 1 });
    const records = Array.from({ length: 9 }, (_, i) => ({ key: `${i}`, value: randomBytes(300_000) }));
    records[4].value = Buffer.alloc(3_000_000, 'compressible');
    await produce(kafka, topics.input, records);
    const read = await readAll(kafka, topics.input);
    expect(read.map(({ value }, i) => value!.equals(records[i].value))).toEqual(Array(9).fill(true));
  });

  test('refuses every write after one has failed', async () => {
    const { kafka, topics } = await createPipeline();
    const producer = await Producer.open(kafka, [topics.input]);
    onTestFinished(() => producer.close());
    const huge = { topic: topics.input, key: 'k', value: randomBytes(1_100_000) };
    expect(producer.canSend(huge)).toBe(false);
    await expect(producer.send([huge])).rejects.toThrow('MESSAGE_TOO_LARGE');
    await expect(producer.send([{ ...huge, value: null }])).rejects.toThrow('MESSAGE_TOO_LARGE');
  });
});

// Most of their time is spent waiting.
describe.concurrent('a consumer group', () => {
  test('gives a failed batch again, and commits only what was handled', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(30));
    const onBatch = vi.fn().mockResolvedValueOnce(undefined).mockRejectedValueOnce(new TypeError('once'));
    const { seen, end } = consume(setUp, { batchSize: 10, onBatch });
    await vi.waitFor(() => expect(seen).toHaveLength(30), WAIT);
    await end();
    expect(valuesOf(seen)).toEqual(numbered(30).map(({ value }) => String(value)));
    const lag = await withAdmin(setUp.kafka, (admin) => admin.lag(setUp.pipeline, setUp.topics.input));
    expect(lag).toEqual([{ partition: 0, low: '0', high: '30', committed: '30', lag: 0 }]);
  });

  test('starts where onAssign says, even before what the group has committed', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(5));
    const first = consume(setUp);
    await vi.waitFor(() => expect(first.seen).toHaveLength(5), WAIT);
    await first.end();
    const { seen } = consume(setUp, { onAssign: async (all) => all.map((each) => ({ ...each, offset: '3' })) });
    await vi.waitFor(() => expect(valuesOf(seen)).toEqual(['3', '4']), WAIT);
  });

  test('goes on from the oldest record, not the newest, when its offset has been deleted', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(1));
    const first = consume(setUp);
    await vi.waitFor(() => expect(first.seen).toHaveLength(1), WAIT);
    await first.end();
    await produce(setUp.kafka, setUp.topics.input, numbered(5, 1));
    const admin = kafkajsOf(setUp.kafka).admin();
    running.push(() => admin.disconnect());
    const topic = setUp.topics.input;
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '4' }] });
    const { seen } = consume(setUp);
    await vi.waitFor(() => expect(valuesOf(seen)).toEqual(['4', '5']), WAIT);
  });

  test('rejects when one batch keeps failing, though another partition makes progress', async () => {
    const setUp = await createPipeline();
    const send = (partition: number) =>
      produce(setUp.kafka, setUp.topics.input, [{ partition, key: 'k', value: null }]);
    await Promise.all([send(0), send(1)]);
    const onBatch = async ({ partition }) => {
      if (partition === 1) return;
      await send(1);
      throw new TypeError('always');
    };
    const { done, seen } = consume(setUp, { onBatch });
    await expect(done).rejects.toThrow('always');
    expect(seen.length).toBeGreaterThan(1);
  });

  test('rejects when its topic is deleted', async () => {
    const setUp = await createPipeline();
    const onState = vi.fn();
    const { done } = consume(setUp, { onState });
    await vi.waitFor(() => expect(onState).toHaveBeenCalledWith(undefined), WAIT);
    const admin = kafkajsOf(setUp.kafka).admin();
    running.push(() => admin.disconnect());
    await admin.deleteTopics({ topics: [setUp.topics.input] });
    await expect(done).rejects.toThrow(`has no topic ${setUp.topics.input}`);
  });

  test('reads no further ahead than one batch while a write is stuck', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(50));
    const prepare = vi.fn(async () => undefined);
    const onBatch = vi
      .fn()
      .mockImplementationOnce(() => sleep(3000).then(() => expect(prepare).toHaveBeenCalledTimes(2)));
    const { seen } = consume(setUp, { batchSize: 10, prepare, onBatch });
    await vi.waitFor(() => expect(seen).toHaveLength(50), WAIT);
    expect(onBatch).toHaveBeenCalledTimes(5);
  });

  test('keeps its place through a batch that outlasts the session timeout', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(2));
    const onAssign = vi.fn();
    const onBatch = vi.fn().mockImplementationOnce(() => sleep(7500));
    const { seen } = consume(setUp, { batchSize: 1, onAssign, onBatch });
    await vi.waitFor(() => expect(valuesOf(seen)).toEqual(['0', '1']), WAIT);
    expect(onAssign).toHaveBeenCalledOnce();
  });

  test('commits past the markers and aborted records at the end of a partition', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    const producer = await Producer.connect(
      setUp.kafka,
      await describeTopics(setUp.kafka, [setUp.topics.input]),
      setUp.pipeline,
    );
    const { seen } = consume(setUp);
    const send = (isKept: boolean) =>
      producer.sendIf([{ topic: setUp.topics.input, ...numbered(1)[0] }], async () => isKept);
    await send(true);
    await send(false).finally(() => producer.close());
    const lag = () => withAdmin(setUp.kafka, (admin) => admin.lag(setUp.pipeline, setUp.topics.input));
    await vi.waitFor(async () => expect(await lag()).toMatchObject([{ committed: '4', lag: 0 }]), WAIT);
    expect(seen).toHaveLength(1);
  });

  test('reads a topic that was made again from its start, though it is longer than the old one', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(2));
    // While the second batch is being prepared, nothing is fetched, so nothing notices the topic go.
    const prepare = vi
      .fn()
      .mockResolvedValueOnce(undefined)
      .mockImplementationOnce(async () => {
        await vi.waitFor(() => expect(seen).toHaveLength(1), WAIT);
        await sleep(500);
        await remake(setUp.kafka, [setUp.topics.input], 1);
        await produce(setUp.kafka, setUp.topics.input, numbered(4, 10));
      });
    const { seen } = consume(setUp, { batchSize: 1, prepare });
    await vi.waitFor(() => expect(valuesOf(seen)).toEqual(['0', '10', '11', '12', '13']), WAIT);
  });

  test('gets past a first broker that accepts connections and never answers', async () => {
    const silent = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    running.push(async () => void silent.close());
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(1));
    const seeds = [`127.0.0.1:${(silent.address() as AddressInfo).port}`, setUp.brokers];
    const { seen } = consume({
      ...setUp,
      kafka: { ...setUp.kafka, seeds, config: { ...setUp.kafka.config, requestTimeout: 4000 } },
    });
    await vi.waitFor(() => expect(seen).toHaveLength(1), { timeout: 40_000 });
  });

  test('is restarted when a batch never ends, and goes on', async () => {
    const setUp = await createPipeline({ partitions: 1 });
    await produce(setUp.kafka, setUp.topics.input, numbered(3));
    const stalls = new StallWatch(3000);
    const onBatch = vi.fn().mockImplementationOnce(() => new Promise(() => {}));
    const { seen } = consume(setUp, { stalls, onBatch });
    await vi.waitFor(() => expect([valuesOf(seen), stalls.problem]).toEqual([['0', '1', '2'], undefined]), WAIT);
    expect(stalls.stalls).toBeGreaterThan(0);
  });

  test('names a missing topic, and does not create it', async () => {
    const setUp = await createPipeline();
    const topic = `${setUp.pipeline}.absent`;
    await expect(consume(setUp, { topics: [topic] }).done).rejects.toThrow(`has no topic ${topic}`);
    await expect(readAll(setUp.kafka, topic)).rejects.toThrow(`has no topic ${topic}`);
  });
});
