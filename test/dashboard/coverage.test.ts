import { expect, test } from 'vitest';
import { noCounts } from '../../src/dashboard/counts/cells.js';
import { coverageOf } from '../../src/dashboard/views/coverage.js';

const total = { ...noCounts(), pairs: 90, itemised: 90, noisy: 30, missing: 40, missingOpen: 25, contradictedOpen: 7 };
const corrections = [{ slot: 'Ram', verdict: 'missing', from: null, to: '8 GB', count: 11 } as const];
const sample = { matching: 3, findings: 5 };

test.each([
  [{}, {}, { unit: 'pair', sampled: 3, counted: 90, isLowerBound: false }],
  [{ verdict: 'missing' }, {}, { unit: 'pair', sampled: 3, counted: 40, isLowerBound: false }],
  [{ show: 'open' }, {}, { unit: 'change', sampled: 5, counted: 32, isLowerBound: false }],
  [{ show: 'noisy', slot: 'Ram', to: '8 GB' }, {}, { unit: 'change', sampled: 5, counted: 11, isLowerBound: false }],
  [{ source: 'shop-a' }, { crowded: true }, { unit: 'pair', sampled: 3, counted: 90, isLowerBound: true }],
  // Nothing counts these, so no total may be claimed.
  [{ show: 'noisy', verdict: 'missing' }, {}, { unit: 'pair', sampled: 3 }],
  [{ show: 'noisy', slot: 'Ram', to: '4 GB' }, {}, { unit: 'change', sampled: 5 }],
  [{ show: 'open' }, { total: { ...total, itemised: 60 } }, { unit: 'change', sampled: 5 }],
])('the sample for %j is set against the right total (%#)', (filter, overview, expected) => {
  expect(coverageOf(filter, { total, corrections, crowded: false, ...overview }, sample)).toEqual(expected);
});
