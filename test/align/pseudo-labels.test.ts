import fc from 'fast-check';
import { expect, it } from 'vitest';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { settle } from '../../src/align/matching.js';
import { Parser } from '../../src/align/parse.js';
import { exactLabels, informedLabels } from '../../src/align/pseudo-labels.js';

function labelsOf(text, table, distant = false) {
  const parser = new Parser();
  const pair = parser.parse({ text, mr: Object.entries<string>(table).map(([slot, value]) => ({ slot, value })) });
  const { slots } = learnLexicon([pair]).lexicon;
  const { allowed, isUnknown } = exactLabels(pair, distant);
  return allowed.map(([slot], t) => (isUnknown[t] ? '?' : (slots[slot]?.data.name ?? '-'))).join(' ');
}

it('a matched word is fixed, a stopword is NULL, and any other word is unknown', () => {
  expect(labelsOf('The Oddny flask is red.', { brand: 'Oddny', colour: 'Red' })).toBe('- brand ? - colour -');
  expect(labelsOf('The Oddny flask is red.', { brand: 'Oddny' }, true)).toBe('- brand - - - -');
});

it('the longer match wins a conflict', () => {
  expect(labelsOf('Red Fox flask', { brand: 'Red Fox', colour: 'Red' })).toBe('brand brand ?');
});

it('a table is evidence against a slot that it lacks only as far as tables like it have the slot', () => {
  const parser = new Parser();
  const pairOf = (...slots) => parser.parse({ text: 'Oddny', mr: slots.map((slot) => ({ slot, value: 'any' })) });
  const { lexicon } = learnLexicon(
    Array.from({ length: 100 }, (_, i) => (i % 2 ? pairOf('dial', 'strap') : pairOf('brand', 'fabric', 'sleeve'))),
  );
  const propensityOfBrand = (pair) =>
    informedLabels(lexicon.match(pair), [], lexicon).propensities()[lexicon.indexOf('brand')];
  expect(propensityOfBrand(pairOf('fabric', 'sleeve'))).toBeGreaterThan(0.9);
  expect(propensityOfBrand(pairOf('dial', 'strap'))).toBeLessThan(0.1);
});

it('settling covers as many words as any choice of matches could', () => {
  const range = fc
    .tuple(fc.nat(8), fc.integer({ min: 1, max: 4 }))
    .map(([from, length]) => ({ from, to: from + length, slot: 0, weight: 1 }));
  const ranges = fc.uniqueArray(range, { maxLength: 7, selector: ({ from, to }) => `${from} ${to}` });
  const covered = (claims) => claims.reduce((sum, { from, to }) => sum + to - from, 0);
  const isDisjoint = (claims) => claims.every((a) => claims.every((b) => a === b || a.to <= b.from || b.to <= a.from));
  const property = fc.property(ranges, (claims) => {
    const valueProbabilities = Array.from({ length: 2 ** claims.length }, (_, bits) =>
      claims.filter((__, i) => bits & (1 << i)),
    );
    const settled = settle(claims, 12);
    expect(isDisjoint(settled)).toBe(true);
    expect(covered(settled)).toBe(Math.max(...valueProbabilities.filter(isDisjoint).map(covered)));
  });
  fc.assert(property, { seed: 1 });
});
