import { expect, onTestFinished, test } from 'vitest';
import { Delivery } from '../../src/worker/delivery.js';
import { createPipeline, readAll } from '../support/topics.js';

test('exactly once, a new owner fences the old one, and goes on from its last transaction', async () => {
  const { kafka, topics, pipeline } = await createPipeline();
  const [zombie, heir] = [0, 1].map(() => new Delivery(kafka, topics, pipeline, 'exactly-once'));
  onTestFinished(() => [zombie, heir].forEach((each) => each.close()));
  const batch = (partition: number, next: string) => ({ topic: topics.input, partition, records: [], next });
  const output = (value: string) => [{ topic: topics.refined, key: 'k', value: Buffer.from(value) }];

  expect(await zombie.takeOver([0, 1])).toEqual([]);
  await zombie.write(batch(0, '10'), output('committed'));
  // It is fenced between its write and its commit.
  const interrupted = zombie
    .producerOf(batch(0, '20'))
    .sendIf([{ ...output('aborted')[0], partition: 0 }], async () => {
      expect(await heir.takeOver([0])).toEqual([{ topic: topics.input, partition: 0, offset: '10' }]);
      return true;
    });
  await expect(interrupted).rejects.toThrow(/EPOCH|FENCED/);
  await heir.write(batch(0, '20'), output('redone'));
  await zombie.write(batch(1, '5'), output('still its own'));

  const values = async () => (await readAll(kafka, topics.refined)).map(({ value }) => String(value));
  await expect.poll(values, { timeout: 30_000 }).toEqual(['committed', 'redone', 'still its own']);
});
