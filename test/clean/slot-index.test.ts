import { expect, it } from 'vitest';
import { SlotIndex } from '../../src/clean/candidates/slot-index.js';

const slots = Array.from({ length: 1000 }, (_, index) => ({ index, data: { pairs: index } }));
const index = new SlotIndex([
  ...slots.map((slot) => ({ slot, pattern: 'mm' })),
  ...slots.slice(0, 3).map((slot) => ({ slot, pattern: 'lux' })),
]);
const suggested = (pattern, ...listed) =>
  index.get(pattern, { items: new Map(listed.map((at) => [slots[at], []])) }).map(({ slot }) => slot.index);

it('a pattern of a few slots suggests them all', () => {
  expect(suggested('lux', 500)).toEqual([0, 1, 2]);
  expect(suggested('kg', 500)).toEqual([]);
});

it("a pattern of very many slots suggests the table's own and the commonest, once each", () => {
  expect(suggested('mm', 7, 999)).toEqual([7, ...Array.from({ length: 64 }, (_, rank) => 999 - rank)]);
});
