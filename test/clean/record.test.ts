import { describe, expect, it } from 'vitest';
import { Parser } from '../../src/align/parse.js';
import { recorder } from '../../src/clean/record.js';
import type { RawFinding } from '../../src/clean/verdicts.js';
import type { Pair } from '../../src/pair/pair.js';

const LAMP = { id: '1', text: 'red red red red', mr: [{ slot: 'Colour', value: 'blue' }] };
const CHANGE: RawFinding = {
  ...{ slot: 'Colour', item: 0, verdict: 'contradicted', textValue: 'red', confidence: 0.97234567 },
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
  expect(recorded(LAMP).findings).toMatchObject([{ confidence: 0.97235, applied: true, evidence }]);
});

it("a variant's own option is neither changed nor added to, and its other slots are", () => {
  const variant = { ...LAMP, meta: { variantOptions: '["colour"]' } };
  expect(recorded(variant, [CHANGE, { ...CHANGE, item: null, verdict: 'missing' }])).toMatchObject({
    findings: [{ verdict: 'unchecked', confidence: 0, applied: false, reason: "it is a variant's own option" }],
    refinedMr: LAMP.mr,
  });
  expect(recorded({ ...LAMP, meta: { variantOptions: '["Size"]' } }).changed).toBe(true);
});

describe('under a dialogue act', () => {
  const SLOTS = [
    { slot: 'Mood', status: 'never-stated', pairs: 100, matched: 0 },
    { slot: 'Meal', status: 'learned', pairs: 100, matched: 80 },
    { slot: 'Colour', status: 'learned', pairs: 100, matched: 97 },
    { slot: 'Size', status: 'learned', pairs: 100, matched: 98 },
  ];

  /** Each item gets the same raw finding, at the text's last word. Its value is matched where the text spells it. */
  function verdicts(act: string | undefined, text: string, table: string, verdict: string, meta?: Pair['meta']) {
    const mr = table.split(';').map((item) => ({ slot: item.split('=')[0], value: item.split('=')[1] }));
    const [pair, parser] = [{ id: '1', text, mr, act, meta }, new Parser()];
    const parsed = parser.parse(pair);
    for (const item of parsed.items) {
      const from = text.split(' ').indexOf(item.raw.value);
      if (from >= 0) item.matches = [{ from, to: from + 1, fit: 'exact', coverage: 1 }];
    }
    const places = [{ from: parsed.words.length - 1, to: parsed.words.length }];
    const raw = mr.map(({ slot }, at) => ({
      ...CHANGE,
      slot,
      item: verdict === 'missing' ? null : at,
      verdict,
      places,
    }));
    const { findings } = recorder({}, parser, 'v1', SLOTS)(pair, parsed, raw as RawFinding[]);
    return findings.map((finding) => finding.verdict).join(' ');
  }

  it.each([
    ['?request', 'which colour', 'Colour=', 'unmentioned', 'unchecked'],
    ['?request', 'do you like red', 'Colour=', 'missing', ''],
    ['inform', 'in any colour', 'Colour=dont_care', 'contradicted', 'unchecked'],
    [undefined, 'in any colour', 'Colour=dontcare', 'unmentioned', 'unchecked'],
    ['inform_no_info', 'I know no colour', 'Colour=none', 'unmentioned', 'unchecked'],
    [undefined, 'a lamp', 'Colour=none', 'unmentioned', 'unmentioned'],
    ['deny', 'there are no blue lamps', 'Colour=blue', 'unmentioned', 'supported'],
    ['deny', 'there are no lamps', 'Colour=blue', 'unmentioned', 'unmentioned'],
    ['deny', 'none has a dimmer', 'Dimmer=yes', 'contradicted', 'unchecked'],
    ['deny', 'it is not red', 'Colour=blue', 'contradicted', 'unchecked'],
    ['?select', 'blue or green', 'Colour=blue;Colour=green', 'contradicted', 'supported supported'],
    ['inform', 'es ist gemütlich', 'Mood=cosy', 'unmentioned', 'unchecked'],
    [undefined, 'a lamp', 'Mood=cosy', 'unmentioned', 'unmentioned'],
    ['inform', 'dine here', 'Meal=dinner', 'unmentioned', 'unchecked'],
    ['inform', 'have lunch', 'Meal=dinner', 'contradicted', 'contradicted'],
    [undefined, 'dine here', 'Meal=dinner', 'unmentioned', 'unmentioned'],
    ['inform', 'a lamp', 'Colour=blue', 'unmentioned', 'unmentioned'],
    ['inform', 'you may like the blue lamp', 'Colour=blue', 'unmentioned', 'supported'],
    ['inform', 'it is not blue', 'Colour=blue', 'unmentioned', 'unmentioned'],
    ['recommend', 'it is red', 'Colour=blue', 'contradicted', 'contradicted'],
    ['recommend', 'it is red', 'Size=L', 'missing', 'missing'],
    ['inform', 'it is not blue but red', 'Colour=blue', 'contradicted', 'contradicted'],
    ['inform', 'it has no dimmer', 'Dimmer=yes', 'contradicted', 'contradicted'],
  ])('%s, "%s", %s: %s becomes "%s"', (act, text, table, verdict, expected) => {
    expect(verdicts(act, text, table, verdict)).toBe(expected);
  });

  it("adds nothing from the words of another item's value", () => {
    const pair = { id: '1', act: 'inform', text: 'Try the Red Lion', mr: [{ slot: 'Name', value: 'Red Lion' }] };
    const parser = new Parser();
    const raw = [
      { ...CHANGE, slot: 'Name', item: 0, verdict: 'supported', places: [{ from: 2, to: 4 }] },
      { ...CHANGE, slot: 'Colour', item: null, verdict: 'missing', places: [{ from: 2, to: 3 }] },
    ] as RawFinding[];
    const { findings } = recorder({}, parser, 'v1')(pair, parser.parse(pair), raw);
    expect(findings.map(({ slot }) => slot)).toEqual(['Name']);
  });

  it('keeps a triple whose object the text spells', () => {
    expect(verdicts(undefined, 'it is red', 'Colour=red', 'unmentioned', { tripleSubjects: '["Lamp"]' })).toBe(
      'supported',
    );
  });

  it('nor is anything added to triples, which would need a subject', () => {
    expect(verdicts(undefined, 'it is red', 'Size=L', 'missing', { tripleSubjects: '["Lamp"]' })).toBe('');
  });
});
