import { describe, expect, it } from 'vitest';
import { latestExamples, type TopicEntry } from '../../src/export/latest.js';
import type { ExportOptions } from '../../src/export/options.js';
import { identityOf } from '../../src/pair/pair.js';
import { cleanedWith } from '../files/support.js';

/** Where and when it was written to the refined topic. */
const written = ({ key = 'k', partition = 0, timestamp = 0 }) => ({ key: Buffer.from(key), partition, timestamp });
type Written = Parameters<typeof written>[0];

/** A result for one product. `from` is its place in the input topic. */
function result(text: string, where: Written = {}, from = {}, originTopicId?: string): TopicEntry {
  const origin = { topic: 'pairs', partition: 0, offset: '5', ...from };
  const refined = { ...cleanedWith({ id: '1', text, mr: [] }), cleanedAt: '', origin };
  return { record: written(where), refined, originTopicId };
}
const tombstone = (where: Written = {}): TopicEntry => ({ record: written(where), refined: null });

async function kept(entries: TopicEntry[]) {
  async function* topic() {
    yield* entries;
  }
  const texts = [];
  for await (const { text } of latestExamples(topic(), { policy: 'text' } as ExportOptions)) texts.push(text);
  return texts.join();
}

describe('the topic', () => {
  it.each<[string, TopicEntry[]]>([
    [
      'a later offset, though it was written first',
      [result('new', {}, { offset: '10' }), result('old', {}, { offset: '9' })],
    ],
    ['the later record of one offset', [result('old', { timestamp: 9 }), result('new', { timestamp: 1 })]],
    ['the later record, from another partition', [result('old'), result('new', {}, { partition: 1, offset: '0' })]],
    ['the later record, from another topic', [result('old'), result('new', {}, { topic: 'other', offset: '0' })]],
    [
      'the later record, from a topic made again',
      [result('old', {}, {}, 'a'), result('new', {}, { offset: '0' }, 'b')],
    ],
    [
      'the later time, across partitions',
      [result('new', { timestamp: 9 }), result('old', { partition: 1, timestamp: 1 })],
    ],
    ['the one read last, at equal times', [result('old'), result('new', { partition: 1 })]],
    ['what follows a tombstone', [result('old'), tombstone(), result('new')]],
    ["what another key's tombstone follows", [result('new'), tombstone({ key: 'other' })]],
    ['what is later than a tombstone elsewhere', [result('new', { timestamp: 9 }), tombstone({ partition: 1 })]],
  ])('keeps %s', async (_, entries) => expect(await kept(entries)).toBe('new'));

  it.each<[string, TopicEntry[]]>([
    ['of its key', [tombstone({ timestamp: 5 })]],
    ['of its identity', [tombstone({ key: identityOf({ id: '1' }), timestamp: 5 })]],
    ['that an older one is read after', [tombstone({ timestamp: 9 }), tombstone({ partition: 1, timestamp: 1 })]],
  ])('drops a pair for a tombstone %s', async (_, tombstones) =>
    expect(await kept([result('old', { timestamp: 5 }), ...tombstones])).toBe(''),
  );
});
