import { expect, it } from 'vitest';
import { Parser } from '../../src/align/parse.js';
import { recorder } from '../../src/clean/record.js';
import type { RawFinding } from '../../src/clean/verdicts.js';
import type { Pair } from '../../src/pair/pair.js';

const LAMP = { id: '1', text: 'red red red red', mr: [{ slot: 'Colour', value: 'blue' }] };
const CHANGE: RawFinding = {
  ...{ slot: 'Colour', item: 0, verdict: 'contradicted', textValue: 'red', confidence: 0.91234567 },
  places: [0, 1, 2, 3].map((from) => ({ from, to: from + 1 })),
};

function recorded(pair: Pair, findings = [CHANGE]) {
  const parser = new Parser();
  return recorder({}, parser, 'v1')(pair, parser.parse(pair), findings);
}

it("a record has the pair's own fields, and no others of the input", () => {
  const optional = { source: 'shop', category: 'lamp', crawledAt: '2026-01-01', meta: { url: 'x' } };
  expect(recorded({ ...LAMP, ...optional })).toMatchObject({ ...LAMP, ...optional, modelVersion: 'v1' });
  const keys = Object.keys(recorded({ ...LAMP, truth: [] } as Pair));
  expect(keys.filter((key) => key in optional || key === 'truth' || key === 'rawText')).toEqual([]);
});

it('a finding has a rounded confidence, and three places of evidence at most', () => {
  const evidence = [0, 4, 8].map((start) => ({ start, end: start + 3, text: 'red' }));
  expect(recorded(LAMP).findings).toMatchObject([{ confidence: 0.91235, applied: true, evidence }]);
});

it("a variant's own option is neither changed nor added to, and its other slots are", () => {
  const variant = { ...LAMP, meta: { variantOptions: '["colour"]' } };
  expect(recorded(variant, [CHANGE, { ...CHANGE, item: null, verdict: 'missing' }])).toMatchObject({
    findings: [{ verdict: 'unchecked', confidence: 0, applied: false, reason: "it is a variant's own option" }],
    refinedMr: LAMP.mr,
  });
  expect(recorded({ ...LAMP, meta: { variantOptions: '["Size"]' } }).changed).toBe(true);
});
