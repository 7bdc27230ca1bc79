import { describe, expect, it } from 'vitest';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { marginLoss, memory } from '../../src/align/network/local.js';
import { Network } from '../../src/align/network/network.js';
import { passagesOf } from '../../src/align/network/passages.js';
import { examplesOf, NetworkTrainer } from '../../src/align/network/train.js';
import { initialise } from '../../src/align/network/weights.js';
import { Parser } from '../../src/align/parse.js';
import { exactLabels } from '../../src/align/pseudo-labels.js';
import { openBackend } from '../../src/nn/backend.js';
import { Matrix } from '../../src/nn/matrix.js';
import { seededRandom } from '../../src/util/random.js';
import { BACKENDS, expectGradient, lossOf, randomMatrix } from '../nn/support.js';

const groups = [
  { from: 0, to: 3, items: [0, 1] },
  { from: 3, to: 5, items: [2, 3] },
  { from: 5, to: 6, items: [] },
];

it('the margin loss is Eq. 5', () => {
  const similarities = new Matrix(2, 2, Float32Array.of(0.5, 0, 0.45, 1));
  const two = [0, 1].map((i) => ({ from: i, to: i + 1, items: [i] }));
  // Only the first MR is too like the other pair's text: 0.45, against 0.5 for its own.
  expect(marginLoss(similarities, two, 0.1)).toBeCloseTo(0.05, 6);
});

describe('gradients equal finite differences', () => {
  const [similarities, z] = [randomMatrix(6, 4), randomMatrix(4, 3)];

  it('the margin loss', () =>
    expectGradient([similarities], () => marginLoss(similarities, groups, 5), { step: 1e-3 }));

  it.each([false, true])('the memory, with an empty item: %s', (mayIgnore) => {
    expectGradient(
      [similarities, z],
      lossOf((tape) => memory(similarities, z, groups, mayIgnore, tape)),
    );
  });

  it.each(BACKENDS)('the joint loss, through every weight, on %s', async (name) => {
    const parser = new Parser();
    const pairs = [
      {
        text: 'A red Oddny flask, 2 l',
        mr: [
          { slot: 'colour', value: 'red' },
          { slot: 'brand', value: 'Oddny' },
        ],
      },
      { text: 'Pinyon lantern in teal', mr: [{ slot: 'colour', value: 'teal' }] },
    ].map((pair) => parser.parse(pair));
    learnLexicon(pairs);
    const sizes = { wordDims: 4, charDims: 3, shapeDims: 2, slotDims: 3, hidden: 3, mayIgnoreItems: true };
    const shape = {
      ...sizes,
      vocabulary: ['red', 'teal', 'colour', 'brand'],
      shapes: ['a'],
      slots: ['brand', 'colour'],
    };
    const network = new Network(shape, (await openBackend(name)).kernels);
    initialise(network.weights, seededRandom(2));
    for (const { data } of Object.values(network.weights)) data.set(data.map((weight) => 2 * weight));
    const hyperparameters = {
      optimizer: 'sgd',
      batchTokens: 99,
      margin: 3,
      dropout: 0.1,
      hiddenItems: 0,
      unknownPenalty: -1,
      unmatchedShare: 1,
    } as const;
    const examples = pairs.flatMap((pair) => examplesOf(pair, exactLabels(pair, false)));
    const loss = () =>
      new NetworkTrainer(network, hyperparameters, { random: seededRandom(3), wordDropout: () => 0 }).loss(
        examples,
        [1, 2],
      );
    expectGradient([...Object.values(network.weights), network.transitions], loss, {
      step: 2e-3,
      tolerance: 2e-3,
      entries: 4,
    });
  });
});

it('passages hold every token once, and end with a sentence where they can', () => {
  const pair = new Parser().parse({
    text: `${'One two three, four five six seven. '.repeat(30)}${'x '.repeat(200)}`,
    mr: [],
  });
  const passages = passagesOf(pair);
  expect(passages.flatMap(({ tokens }) => tokens)).toEqual(pair.tokens);
  expect(Math.max(...passages.map(({ tokens }) => tokens.length))).toBeLessThanOrEqual(72);
  expect(passages[0].tokens.at(-1).term.key).toBe('.');
});

describe('a very large pair', () => {
  const mr = Array.from({ length: 600 }, (_, i) => ({ slot: `part ${i}`, value: `${7000 + i} g` }));
  const text = mr.map(({ value }) => `This one weighs ${value} ${'and so on '.repeat(12)}.`).join('\n');
  const parser = new Parser();
  const pair = parser.parse({ text, mr });
  const { lexicon } = learnLexicon([pair]);

  it('shows each passage a part of the table, with the items that it spells', () => {
    const passages = passagesOf(pair);
    expect(new Set(passages.map(({ items }) => items.length))).toEqual(new Set([128]));
    expect(passages.map(({ items }) => items[0].raw)).toEqual(mr);
  });

  it('is sampled afresh by each pass of training', () => {
    const hyperparameters = { optimizer: 'sgd', batchTokens: 500, unmatchedShare: 1 };
    const trainer = new NetworkTrainer({ weights: {} }, hyperparameters, { random: seededRandom(3) });
    const examples = examplesOf(pair);
    const [first, second] = [trainer.pass(examples).flat(), trainer.pass(examples).flat()];
    expect(first.length).toBeGreaterThan(40);
    expect(first.length).toBeLessThan(90);
    expect(first.filter((example) => second.includes(example)).length).toBeLessThan(20);
  });

  it('does not swell the model with every two of its slots', () => {
    expect(JSON.stringify(lexicon.data).length).toBeLessThan(1000 * mr.length);
  });
});
