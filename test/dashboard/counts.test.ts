import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Sample } from '../../src/dashboard/counts/sample.js';
import { addCounts, noCounts, OTHER } from '../../src/dashboard/counts/cells.js';
import { BucketCounts } from '../../src/dashboard/counts/bucket-counts.js';
import { selectEntries } from '../../src/dashboard/views/examples.js';
import { refined, times } from './records.js';

const totalOf = (tally: BucketCounts) => tally.cells.filter(({ slot }) => slot === null).reduce(addCounts, noCounts());

describe('a tally', () => {
  test('counts a pair once, however many findings it has on a slot', () => {
    const [brand, ram] = refined(0, { ram: '8 GB' }).findings;
    const tally = new BucketCounts();
    tally.add(refined(0, { ram: '8 GB', findings: [brand, ram, { ...ram, tableValue: '4 GB' }] }));
    expect(tally.cells.map(({ slot, pairs, noisy, contradicted }) => [slot, pairs, noisy, contradicted])).toEqual([
      [null, 1, 1, 1],
      ['Brand', 1, 0, 0],
      ['Ram', 1, 1, 1],
    ]);
    expect(tally.corrections.map(({ from }) => from)).toEqual(['8 GB', '4 GB']);
  });

  test('a doubtful finding has its verdict, but is neither noise nor a correction', () => {
    const [brand, ram] = refined(0, { ram: '8 GB' }).findings;
    const doubtful = { ...brand, verdict: 'contradicted', confidence: 0.2 } as const;
    const tally = new BucketCounts();
    tally.add(refined(0, { ram: '8 GB', findings: [doubtful, { ...ram, applied: false }] }));
    expect(tally.cells.slice(1)).toMatchObject([
      { slot: 'Brand', contradicted: 1, noisy: 0 },
      { slot: 'Ram', contradicted: 1, noisy: 1, changed: 0 },
    ]);
    expect(tally.corrections).toMatchObject([{ slot: 'Ram' }]);
  });

  test('stays bounded, with exact totals, whatever the labels and however it is merged', () => {
    const shape = fc.record({ source: fc.string(), category: fc.string(), ram: fc.option(fc.string()) });
    const limits = { cells: 8, corrections: 6 };
    const property = fc.property(fc.array(shape, { maxLength: 200, size: 'max' }), (shapes) => {
      const halves = [new BucketCounts(limits), new BucketCounts(limits)];
      shapes.forEach((each, n) => halves[n % 2].add(refined(n, each)));
      const tally = halves[0].merge(halves[1]);
      expect(totalOf(tally)).toMatchObject({
        pairs: shapes.length,
        missing: shapes.filter(({ ram }) => ram === null).length,
      });
      expect(tally.cells.length).toBeLessThanOrEqual(2 * (1.5 * limits.cells + 1));
      expect(tally.corrections.length).toBeLessThanOrEqual(limits.corrections);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('when full, gives up a new source last, and keeps a common correction among rare ones', () => {
    const tally = new BucketCounts({ cells: 8, corrections: 10 });
    times(8, (n) => tally.add(refined(n, { category: `category-${n}` })));
    times(300, (n) => tally.add(refined(n, { source: 'late', ram: n % 3 ? '8 GB' : `${n} MB` })));
    expect(tally.cells).toContainEqual(expect.objectContaining({ source: 'late', category: OTHER, pairs: 300 }));
    expect(tally.corrections).toContainEqual(expect.objectContaining({ from: '8 GB', count: 200 }));
  });
});

describe('the sample', () => {
  const fill = (records: ReturnType<typeof refined>[], bytes = 200_000) => {
    const held = new Set<string>();
    const sample = new Sample({ bytes, replaceAfter: 1000 }, (id) => expect(held.delete(id)).toBe(true));
    records.forEach((record, n) => sample.offer(record, record.id, n) && held.add(record.id));
    expect(new Set(sample.entries.map(({ id }) => id))).toEqual(held);
    return sample.entries;
  };

  test("keeps a quiet source's pairs through a flood of another's, in bounded room", () => {
    const quiet = times(10, (n) => refined(n, { source: 'quiet', ram: null }));
    const entries = fill([...quiet, ...times(5000, (n) => refined(n, { source: 'loud', ram: `${n} MB` }), 10)]);
    expect(selectEntries(entries, { source: 'quiet' }).length).toBeGreaterThan(5);
    expect(entries.length).toBeLessThanOrEqual(100);
  });

  test('replaces old examples with new ones', () => {
    const entries = fill(times(5000, (n) => refined(n, { ram: '8 GB' })));
    expect(entries).toHaveLength(15);
    expect(Math.min(...entries.map(({ at }) => at))).toBeGreaterThanOrEqual(3900);
  });

  test('has an example of a correction that comes once, after many others', () => {
    const entries = fill([...times(500, (n) => refined(n, { ram: '8 GB' })), refined(500, { ram: '2 GB' })]);
    expect(selectEntries(entries, { slot: 'Ram', from: '2 GB', to: '32 GB' })).toMatchObject([{ id: 'sku-500' }]);
  });
});
