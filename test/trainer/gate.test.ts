import { beforeAll, expect, test } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { train } from '../../src/model/train.js';
import type { Model } from '../../src/model/types.js';
import type { Pair } from '../../src/pair/pair.js';
import { gate } from '../../src/trainer/gate.js';

const pairs = sampleCatalogue(400, 1);
const heldAside = sampleCatalogue(200, 2);
const mixUp = (some: Pair[]) => some.map((pair, i) => ({ ...pair, mr: some.at(i - 7)!.mr }));
const quickly = (some: Pair[]) => train(some, { method: 'lexicon' });

let good: Model;
beforeAll(async () => void (good = await quickly(pairs)));

test('passes a good first model, and its equal after it', () => {
  expect(gate(good, null, { heldAside, labelled: [] }).passed).toBe(true);
  expect(gate(good, good, { heldAside, labelled: [] }).checks.map(({ result }) => result)).toEqual(
    Array(8).fill('same'),
  );
});

test('gives as the flag rate the share of pairs that are noisy', () => {
  const noisy = good.clean(heldAside).filter((pair) => pair.noisy).length;
  const { checks } = gate(good, good, { heldAside, labelled: [] });
  expect(checks.find(({ measure }) => measure === 'flag-rate')?.candidate).toBeCloseTo(
    (100 * noisy) / heldAside.length,
    1,
  );
  expect([noisy > 10, noisy < heldAside.length]).toEqual([true, true]);
});

test('checks a category by itself only if it has enough pairs, and not all of them', () => {
  const categoriesChecked = (categoryOf: (index: number) => string) =>
    gate(good, good, {
      heldAside: heldAside.slice(0, 59).map((pair, i) => ({ ...pair, category: categoryOf(i) })),
      labelled: [],
    })
      .checks.filter(({ measure }) => measure === 'flag-rate')
      .map(({ category, pairs }) => `${category ?? 'all'} ${pairs}`);
  expect(categoriesChecked((index) => (index < 30 ? 'enough' : 'few'))).toEqual(['all 59', 'enough 30']);
  expect(categoriesChecked(() => 'only')).toEqual(['all 59']);
});

test('refuses a model of shuffled tables, even as the first and with nothing better to score it on', async () => {
  const bad = await quickly(mixUp(pairs));
  const first = gate(bad, null, { heldAside: mixUp(heldAside), labelled: [] });
  expect(first.passed).toBe(false);
  expect(first.checks.find(({ measure }) => measure === 'pairing')?.candidate).toBeLessThan(25);
  expect(gate(bad, good, { heldAside, labelled: [] }).passed).toBe(false);
});

test('finds a model worse in the category that it has forgotten', async () => {
  const forgetful = await quickly(pairs.filter(({ category }) => category !== 'lantern'));
  const { passed, checks } = gate(forgetful, good, { heldAside, labelled: [] });
  const worse = checks.filter(
    ({ measure, category, result }) => measure === 'corruptions' && category && result === 'worse',
  );
  expect([passed, worse.map(({ category }) => category)]).toEqual([false, ['lantern']]);
});

test('a few reviews that only rejected outweigh the corruptions', async () => {
  const withoutColour = (pair: Pair) => ({ ...pair, mr: pair.mr.filter(({ slot }) => slot !== 'Colour') });
  const colourBlind = await quickly(pairs.map(withoutColour));
  const labelled = heldAside
    .slice(0, 8)
    .map((pair) => ({ ...withoutColour(pair), truth: [{ slot: 'Colour', verdict: 'absent' as const }] }));
  expect(gate(good, colourBlind, { heldAside, labelled: [] }).passed).toBe(true);
  expect(gate(good, colourBlind, { heldAside, labelled })).toMatchObject({
    passed: false,
    reason: expect.stringContaining('reviewed'),
  });
});
