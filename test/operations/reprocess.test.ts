import { expect, test } from 'vitest';
import { createPipeline, produce, readAll } from '../support/topics.js';
import { l2ga } from '../trainer/support.js';

test('chooses by time, source and model, and sends the pair as it was crawled', async () => {
  const { kafka, topics, flags } = await createPipeline({ partitions: 1 });
  const rows = [
    ['a', 'shop', 'v1', '2026-01-01'],
    ['b', 'shop', 'v1', '2026-01-02'],
    ['c', 'shop', 'v1', '2026-01-03'],
    ['d', 'shop', 'w1', '2026-01-02'],
    ['e', 'other', 'v1', '2026-01-02'],
  ];
  const originals = rows.map(([id, source]) => ({ id, source, text: '<b>red</b>', mr: [], meta: { url: id } }));
  const refined = rows.map(([, , modelVersion, day], offset) => ({
    ...originals[offset],
    ...{ text: 'red', rawText: '<b>red</b>', findings: [], refinedMr: [{ slot: 'Colour', value: 'red' }] },
    ...{
      noisy: true,
      changed: true,
      policy: 'text',
      modelVersion,
      schemaVersion: 1,
      cleanedAt: `${day}T00:00:00.000Z`,
    },
    origin: { topic: topics.input, partition: 0, offset: `${offset}` },
  }));
  const asRecord = (body: { id: string }) => ({ key: body.id, value: Buffer.from(JSON.stringify(body)) });
  await produce(kafka, topics.input, originals.map(asRecord));
  await produce(kafka, topics.refined, refined.map(asRecord));

  const choice = [
    '--since',
    '2026-01-02',
    '--until',
    '2026-01-03T01:00+01:00',
    '--from-source',
    'shop',
    '--model-version',
    'v',
  ];
  expect((await l2ga('reprocess', ...choice, ...flags)).stdout).toMatch(/^Sent 1 pair /);
  const resent = (await readAll(kafka, topics.input)).slice(rows.length);
  expect(resent.map(({ key, value }) => [String(key), JSON.parse(String(value))])).toEqual([['b', originals[1]]]);

  expect((await l2ga('reprocess', '--all', '--dry-run', ...flags)).stdout).toMatch(
    /^Would send 4 pairs.*\nLeft 1 that had/,
  );
  expect((await l2ga('reprocess', ...flags)).status).toBe(2);
  expect((await l2ga('reprocess', '--since', '2026-01-02T03:00', ...flags)).stderr).toContain('with its zone');
});
