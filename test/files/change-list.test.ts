import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { ChangeList } from '../../src/files/change-list.js';
import { LIMITS } from '../../src/pair/limits.js';
import { cleanedWith, scratchFolder } from './support.js';

/** The rows for one pair with evidence all along its text, and the CPU time of listing them. */
async function listed(characters: number, findings: number) {
  const text = '💻 red fan '.repeat(characters / 11);
  const changes = Array.from({ length: findings }, (_, n): [string, string, object] => {
    const start = 10 * Math.floor((n * characters) / 11 / findings) + 2;
    return [`Slot ${n}`, 'red', { evidence: [{ start, end: start + 3, text: 'red' }] }];
  });
  const cleaned = cleanedWith({ id: 'a', text, mr: [] }, changes);
  const list = new ChangeList(scratchFolder());
  const before = process.cpuUsage();
  await list.add({ file: 'a.csv', place: 'row 2' }, cleaned);
  const { user, system } = process.cpuUsage(before);
  let csv = '';
  for await (const chunk of list.chunks()) csv += String(chunk);
  return { rows: parse(csv, { columns: true, bom: true }), microseconds: user + system };
}

test('gives the words around the evidence, counting code points', async () => {
  const { rows } = await listed(220, 2);
  expect(rows.map(({ context }) => context)).toEqual([
    `💻 [red]${' fan 💻 red'.repeat(4)}…`,
    `…${'red fan 💻 '.repeat(4)}[red]${' fan 💻 red'.repeat(4)}…`,
  ]);
});

test('a pair at the limits costs what its text and its findings cost apart, not their product', async () => {
  const { textLength, items } = LIMITS;
  const [long, many, both] = [await listed(textLength, 1), await listed(1100, items), await listed(textLength, items)];
  expect(both.rows).toHaveLength(items);
  expect(both.microseconds).toBeLessThan(10 * (long.microseconds + many.microseconds));
});
