import fc from 'fast-check';
import { expect, it } from 'vitest';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { settle } from '../../src/align/matching.js';
import { Parser } from '../../src/align/parse.js';
import { exactLabels } from '../../src/align/pseudo-labels.js';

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
