// What the tables show of a slot.
import { describe, expect, it } from 'vitest';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { Parser } from '../../src/align/parse.js';
import { quote } from '../../src/text/compare.js';

const parser = new Parser();
const pairOf = (text, table = {}) =>
  parser.parse({ text, mr: Object.entries<string>(table).map(([slot, value]) => ({ slot, value })) });

function learned(count, make) {
  const { lexicon } = learnLexicon(Array.from({ length: count }, (_, i) => make(i)));
  return { lexicon, slot: (name) => lexicon.slots.find(({ data }) => data.name === name) };
}

it.each([
  ['Suitable For', 'Cotton shirt. Suitable for: hiking'],
  ['In The Box', 'Cotton shirt. In the box: one shirt'],
])("a label has its name's stopwords: %s", (name, text) => {
  const { lexicon, slot } = learned(3, () => pairOf('A shirt', { [name]: 'any' }));
  const pair = pairOf(text);
  const [match] = lexicon.namesIn(pair).get(slot(name));
  expect([quote(pair, match).toLowerCase(), match.isLabel]).toEqual([name.toLowerCase(), true]);
});

describe('what would cast doubt on another slot', () => {
  const { slot } = learned(60, (i) => {
    const [Speed, Width, Height, Memory] = [`${20 + (i % 5)} fps`, `${31 + (i % 4)} cm`, `${41 + (i % 3)} cm`, '8 GB'];
    const memory = i % 30 ? `${Memory} inside, cards of up to ${Memory}` : `takes up to ${Memory}`;
    return pairOf(`Camera. Films up to ${Speed}. Bag of ${Width} x ${Height}. Has ${memory}.`, {
      Speed,
      Width,
      Height,
      Memory,
    });
  });

  it.each([
    ['Speed', ['limit']],
    ['Width', ['_x']],
    ['Height', ['x_']],
  ])('is usual for %s', (name, marks) => expect(slot(name).data.usualMarks).toEqual(marks));

  it('is not usual where the value is said plainly too, or where a few tables copied a limit', () =>
    expect(slot('Memory').data.usualMarks).toEqual([]));
});

it('slots of small numbers are no twins for often having the same one', () => {
  const { slot } = learned(80, (i) => {
    const [Doors, Seats] = [`${2 + (i % 2)}`, `${2 + (i % 3)}`];
    return pairOf(`Buggy with ${Doors} doors and ${Seats} seats, 2 keys and 3 spare wheels.`, { Doors, Seats });
  });
  expect(slot('Doors').competesWith(slot('Seats').index)).toBe(true);
});

it("a word that fills many slots is a placeholder in each, though one slot's texts have it by chance", () => {
  const { slot } = learned(60, (i) => {
    const value = (usual, isOther) => (isOther ? 'Unbranded' : usual);
    const table = { Maker: value('Oddny', i < 10), Shape: value('Round', i > 30), Glaze: value('Matt', i > 30) };
    return pairOf(i < 3 ? 'Mug, better than unbranded ones' : 'Mug', table);
  });
  expect(slot('Maker').isPlaceholder(parser.value('Unbranded'))).toBe(true);
});
