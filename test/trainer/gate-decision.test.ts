import { expect, test } from 'vitest';
import { decideGate, type Measure, type Scores } from '../../src/trainer/gate-decision.js';

const scores = (measure: Measure, candidate: number, current: number | null, more = {}): Scores => ({
  measure,
  pairs: 2000,
  candidate,
  current,
  ...more,
});
const level = scores('corruptions', 90, 90);

test.each([
  ['at the tolerance', true, [scores('corruptions', 88, 90)]],
  ['past the tolerance', false, [scores('corruptions', 87.9, 90)]],
  ['as far down, on too few pairs to tell', true, [scores('corruptions', 87.9, 90, { pairs: 100 })]],
  ['better on labels, worse on corruptions', true, [scores('corruptions', 70, 90), scores('labels', 85, 80)]],
  ['worse on labels, better on corruptions', false, [scores('corruptions', 99, 90), scores('labels', 75, 80)]],
  ['level on labels, worse on corruptions', false, [scores('corruptions', 70, 90), scores('labels', 80, 80)]],
  [
    'better on one label, far worse on corruptions',
    false,
    [scores('corruptions', 60, 90, { pairs: 300 }), scores('labels', 100, 0, { pairs: 1 })],
  ],
  [
    'worse on one label, far better on corruptions',
    true,
    [scores('corruptions', 90, 60, { pairs: 300 }), scores('labels', 0, 100, { pairs: 1 })],
  ],
  ['worse on three labels, level on corruptions', true, [level, scores('labels', 0, 100, { pairs: 3 })]],
  ['worse on four labels, level on corruptions', false, [level, scores('labels', 0, 100, { pairs: 4 })]],
  [
    'better on ten labels, far worse on corruptions',
    false,
    [scores('corruptions', 60, 90, { pairs: 300 }), scores('labels', 100, 0, { pairs: 10 })],
  ],
  [
    'better on thirty labels, far worse on corruptions',
    true,
    [scores('corruptions', 60, 90, { pairs: 300 }), scores('labels', 100, 0, { pairs: 30 })],
  ],
  ['flagging far more', false, [level, scores('flag-rate', 31, 20)]],
  ['flagging far less', false, [level, scores('flag-rate', 9, 20)]],
  ['flagging far less, and better', true, [scores('corruptions', 95, 90), scores('flag-rate', 9, 20)]],
  [
    'better overall, worse in a category',
    false,
    [scores('labels', 99, 80), { ...level, candidate: 84, category: 'tv' }],
  ],
  ['that nothing can check', false, [scores('flag-rate', 20, 20)]],
])('a candidate %s passes: %s', (_, passed, all) => {
  expect(decideGate(all, 'v1').passed).toBe(passed);
});

test('the reason names the measure, the category, both scores and the tolerance', () => {
  expect(decideGate([level, scores('corruptions', 60.04, 90, { category: 'tv', pairs: 49 })], 'v1').reason).toBe(
    'Its F1 on known corruptions in category "tv" is 60 against the current model\'s 90 (49 pairs, tolerance 10)',
  );
});

test.each([
  [40, 25, true],
  [39, 90, false],
  [90, 24, false],
])('a first model with an F1 of %d and a pairing of %d passes: %s', (f1, pairing, passed) => {
  expect(decideGate([scores('corruptions', f1, null), scores('pairing', pairing, null)], null).passed).toBe(passed);
});

test.each<[Measure, number, string | undefined, number]>([
  ['corruptions', 2000, undefined, 2],
  ['corruptions', 100, undefined, 5],
  ['labels', 10, undefined, 35],
  ['labels', 1, undefined, 100],
  ['corruptions', 2000, 'tv', 5],
  ['corruptions', 100, 'tv', 7],
  ['flag-rate', 2000, undefined, 10],
  ['flag-rate', 25, undefined, 14],
])('%s on %d pairs, in the category %s, has the tolerance %d', (measure, pairs, category, tolerance) => {
  expect(decideGate([scores(measure, 50, 50, { pairs, category })], 'v1').checks[0].tolerance).toBe(tolerance);
});

test('a first model is held to its floors on all pairs, and not in each category', () => {
  const all = [
    scores('corruptions', 10, null, { category: 'tv' }),
    scores('corruptions', 80, null),
    scores('labels', 5, null),
  ];
  expect(decideGate([...all, scores('pairing', 80, null)], null)).toMatchObject({
    passed: true,
    reason: 'Its F1 on known corruptions is 80, and a first model needs 40',
  });
});

test('the report lists its measures in one order, and names no category for all pairs', () => {
  const { checks, reason } = decideGate([scores('flag-rate', 20, 20), level, scores('labels', 70, 80)], 'v1');
  expect(checks.map(({ measure }) => measure)).toEqual(['labels', 'corruptions', 'flag-rate']);
  expect(reason).toMatch(/pairs right is 70 against/);
});
