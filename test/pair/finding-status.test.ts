import { expect, test } from 'vitest';
import { applyRules, applyRulesOf } from '../../src/clean/refine.js';
import type { Finding } from '../../src/pair/finding.js';
import {
  flagsOf,
  isAccepted,
  isNoise,
  isReviewed,
  LEFT_ALONE,
  markedFindings,
  REASONS,
  statusOf,
} from '../../src/pair/finding-status.js';
import { refined } from '../dashboard/records.js';

const finding = (verdict: Finding['verdict'], confidence: number, rest: Partial<Finding> = {}): Finding => ({
  ...{ slot: 'Ram', item: 0, tableValue: '8 GB', textValue: '32 GB', applied: false, evidence: [] },
  ...{ verdict, confidence, ...rest },
});

// The table in docs/glossary.md.
test.each([
  ['supported', 0.99, {}, undefined, false, false],
  ['unchecked', 0.99, {}, undefined, false, false],
  ['contradicted', 0.95, {}, 'applied', true, true],
  ['contradicted', 0.94, {}, 'open', false, false],
  ['missing', 0.8, {}, 'applied', true, true],
  ['missing', 0.79, {}, 'open', false, false],
  ['contradicted', 0.95, { thresholds: { contradicted: 0.99 } }, 'open', false, false],
  ['contradicted', 0.5, { slotThresholds: { RAM: { contradicted: 0.4 } } }, 'applied', true, true],
  ['contradicted', 0.95, { apply: 'missing' }, 'open', true, false],
  ['missing', 0.9, { apply: 'missing' }, 'applied', true, true],
  ['missing', 0.9, { apply: 'none' }, 'open', true, false],
  ['missing', 0.5, { apply: 'none' }, 'open', false, false],
  ['unmentioned', 0.9, { policy: 'text' }, 'applied', false, true],
  ['unmentioned', 0.3, { policy: 'text' }, 'open', false, false],
  ['unmentioned', 0.9, { policy: 'text', apply: 'none' }, 'open', false, false],
  ['unmentioned', 0.9, {}, undefined, false, false],
] as const)(
  '%s at %d under %j: status %s, noisy %s, changed %s',
  (verdict, confidence, options, status, noisy, changed) => {
    const rules = applyRulesOf(options);
    const decided = applyRules(finding(verdict, confidence), rules);
    expect({ status: statusOf(decided, rules.policy), ...flagsOf([decided]) }).toEqual({ status, noisy, changed });
  },
);

test.each([
  [REASONS.rejected, 'declined', false],
  [REASONS.locked, 'declined', false],
  [REASONS.conflict, 'open', false],
  [`${LEFT_ALONE}the cell holds a formula`, 'open', true],
])('a sure change that is %s: status %s, noisy %s', (reason, status, noisy) => {
  const held = finding('contradicted', 0.99, { reason });
  expect([statusOf(held, 'text'), isNoise(held)]).toEqual([status, noisy]);
});

test.each([
  [true, [0.69, 0.7, 0.9], [false, true, true]],
  [true, [0.4, 0.5], [false, true]],
  [false, [0.9], [false]],
])(
  'in an earlier record, noisy %s and with nothing applied, the causes among %j are %j',
  (noisy, confidences, causes) => {
    const record = refined(0, { noisy, findings: confidences.map((confidence) => finding('missing', confidence)) });
    expect(markedFindings(record).map(isNoise)).toEqual(causes);
  },
);

test.each([
  [REASONS.accepted, true, true],
  [REASONS.corrected, true, true],
  [REASONS.rejected, true, false],
  [REASONS.conflict, true, false],
  [REASONS.locked, true, false],
  [REASONS.heldBack, false, false],
  [undefined, false, false],
])('a change with the reason %s: reviewed %s, accepted %s', (reason, reviewed, accepted) => {
  const change = finding('missing', 0.9, { reason });
  expect([isReviewed(change), isAccepted(change)]).toEqual([reviewed, accepted]);
});

test('a change that was held back is no longer noise once it falls below its threshold', () => {
  expect(isNoise(applyRules(finding('missing', 0.5, { reason: REASONS.heldBack }), applyRulesOf({})))).toBe(false);
});
