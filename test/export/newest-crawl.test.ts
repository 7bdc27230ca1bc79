import { describe, expect, it } from 'vitest';
import { Sample as Examples } from '../../src/dashboard/counts/sample.js';
import { latestExamples } from '../../src/export/latest.js';
import type { ExportOptions } from '../../src/export/options.js';
import type { Pair } from '../../src/pair/pair.js';
import { Sample } from '../../src/store/sample.js';
import { redisForTest } from '../store/support.js';
import { cleanedWith } from '../files/support.js';

/** Each gives the texts that it keeps of these arrivals. */
const KEEPERS: Record<string, (arrivals: Pair[]) => Promise<string[]>> = {
  async export(arrivals) {
    async function* topic() {
      for (const [offset, pair] of arrivals.entries()) {
        const origin = { topic: 'pairs', partition: 0, offset: String(offset) };
        const refined = { ...cleanedWith(pair), cleanedAt: '', origin };
        yield { record: { key: null, partition: 0, timestamp: offset }, refined };
      }
    }
    const texts = [];
    for await (const { text } of latestExamples(topic(), { policy: 'text' } as ExportOptions)) texts.push(text);
    return texts;
  },
  async 'the training sample'(arrivals) {
    const { redis, pipeline } = await redisForTest();
    const sample = new Sample(redis, pipeline);
    await sample.apply(
      arrivals.map((pair) => ({ pair, arrivedAt: Date.now() })),
      10,
    );
    return (await sample.pairs()).map(({ text }) => text);
  },
  async "the dashboard's examples"(arrivals) {
    const held = new Set<string>();
    const examples = new Examples({ bytes: 1e6, replaceAfter: Infinity }, (id) => held.delete(id));
    for (const [at, pair] of arrivals.entries())
      if (examples.offer(cleanedWith(pair), pair.text, at)) held.add(pair.text);
    expect(examples.entries.map(({ id }) => id)).toEqual([...held]);
    return [...held];
  },
};

describe.each(Object.entries(KEEPERS))('%s', (_, keep) => {
  it.each([
    ['2026-01-01T10:00:00+02:00', '2026-01-01T09:00:00Z'],
    ['2026-01-01T08:59:00Z', '2026-01-01 09:00:00'],
    ['1767225600', '1767225601000'],
  ])('keeps only the newer of the crawls at %s and %s, whichever arrives last', async (earlier, later) => {
    const older = { id: '1', text: 'older', mr: [], crawledAt: earlier };
    const newer = { id: '1', text: 'newer', mr: [], crawledAt: later };
    expect([await keep([older, newer]), await keep([newer, older])]).toEqual([['newer'], ['newer']]);
  });
});
