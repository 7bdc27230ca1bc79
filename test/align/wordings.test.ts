// What a corpus's own tables teach, with no network and no scorer.
import { describe, expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { Alignment } from '../../src/align/alignment.js';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { Parser } from '../../src/align/parse.js';
import { countOf } from '../../src/align/tally.js';
import { USES } from '../../src/align/wordings/table.js';
import { candidatesOf } from '../../src/clean/candidates.js';
import { PairContext } from '../../src/clean/context.js';

const parser = new Parser();
const pairOf = (text, table = {}) => ({ text, mr: Object.entries(table).map(([slot, value]) => ({ slot, value })) });
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function learned(corpus) {
  const { lexicon } = learnLexicon(corpus.map((pair) => parser.parse(pair)));
  const candidates = (pair, slot) => {
    const parsed = lexicon.match(parser.parse(pair));
    const all = candidatesOf(new PairContext(parsed, new Alignment(parsed), lexicon));
    return all.filter((each) => each.slot.data.name === slot).map((each) => ({ ...each, fold: parsed.fold }));
  };
  const values = (text, slot, table = {}) => candidates(pairOf(text, table), slot).map(({ value }) => value.text);
  return { lexicon, candidates, values };
}

describe('a pair never vouches for itself', () => {
  const products = sampleCatalogue(200, 1);
  const odd = pairOf('Oddny flask, Heliotrope.', { Colour: 'Heliotrope' });
  const agreedOn = (corpus) => {
    const [{ wording, fold }] = learned(corpus).candidates(odd, 'Colour');
    return countOf(wording?.tally, USES.agreed, fold);
  };

  it('however many copies of it there are', () => expect(agreedOn([...products, ...Array(30).fill(odd)])).toBe(0));
  it('but other pairs do', () => {
    expect(agreedOn([...products, ...many(30, (i) => ({ ...odd, text: `${odd.text} Batch ${i}.` }))])).toBeGreaterThan(
      15,
    );
  });
});

describe('a blank takes a value that no table has had', () => {
  const woods = ['oak', 'ash', 'elm', 'beech', 'larch', 'teak'];
  const { values } = learned(
    many(120, (i) =>
      pairOf(`Stool ${i}, carved from ${woods[i % 6]}, seats ${2 + (i % 5)} and draws ${(1 + (i % 7)) / 10} kW.`, {
        Timber: woods[i % 6],
        People: `${2 + (i % 5)}`,
        Load: `${100 * (1 + (i % 7))}`,
      }),
    ),
  );
  it('words', () => expect(values('A bench carved from walnut.', 'Timber')).toEqual(['walnut']));
  it('a number', () => expect(values('A bench that seats 11.', 'People')).toEqual(['11']));
  it("a number in another unit than the tables'", () => expect(values('It draws 0.95 kW.', 'Load')).toEqual(['950']));
});

describe('words that take the place of a value', () => {
  const SCALE = ['low', 'one star', 'high', 'middling', 'unrated'];
  const said = (value, i) =>
    value === 'one star' && i % 2
      ? 'low'
      : value === 'high' && i % 2
        ? 'superb'
        : value === 'middling' && i % 2
          ? 'fair'
          : value;
  const { lexicon, values, candidates } = learned(
    many(400, (i) => pairOf(`Inn ${i} has ${said(SCALE[i % 5], i >> 1)} comfort.`, { Rating: SCALE[i % 5] })),
  );

  it('are a paraphrase of it', () => expect(values('Rooms are superb.', 'Rating')).toEqual(['high']));
  it("mean the same as it, if they are another of the slot's values", () => {
    expect(lexicon.slots[0].data.sameValues.map(([, same]) => same)).toEqual([['one star'], ['low']]);
    expect(
      candidates(pairOf('Rooms of low comfort.', { Rating: 'one star' }), 'Rating').every(({ item }) => item),
    ).toBe(true);
  });
});

it('placeholders are learned, and a default that means something is none', () => {
  const brands = ['Oddny', 'Pinyon', 'No Brand'];
  const { lexicon } = learned(
    many(90, (i) =>
      pairOf(`${i % 3 < 2 ? brands[i % 3] : 'Plain'} mug`, {
        Brand: brands[i % 3],
        Power: `${i % 3}`,
        Origin: i % 2 ? 'Other' : 'Peru',
        Shape: i % 2 ? 'Other' : 'Round',
        Glaze: i % 2 ? 'Other' : '-',
      }),
    ),
  );
  const placeholders = lexicon.data.slots.flatMap(({ name, values }) =>
    values.flatMap(([, { spelling, isPlaceholder }]) => (isPlaceholder ? `${name} ${spelling}` : [])),
  );
  expect(placeholders.sort()).toEqual([
    'Brand No Brand',
    'Glaze -',
    'Glaze Other',
    'Origin Other',
    'Power 0',
    'Shape Other',
  ]);
});

describe('a value that says no more than the table is no new value', () => {
  const { candidates } = learned(
    many(80, (i) => {
      const [System, Screen] = [['Orbit 7', 'Orbit 7 Pro', 'Orbit 8'][i % 3], ['15 in', '15.6 in', '14 in'][i % 3]];
      return pairOf(`Slate ${i} with ${System}, ${Screen} screen, launched 2021`, { System, Screen, Launched: '2021' });
    }),
  );
  it.each([
    ['Slate with Orbit 7', 'System', 'Orbit 7 Pro', []],
    ['Slate with Orbit 8', 'System', 'Orbit 7 Pro', ['Orbit 8']],
    ['Slate, 15 in screen', 'Screen', '15.6 in', []],
    ['Slate, 15.0 in screen', 'Screen', '15.6 in', ['15 in']],
    ['Slate, 14 in screen', 'Screen', '15.6 in', ['14 in']],
    ['Slate, launched 2021', 'Launched', '2021-10-25', []],
    ['Slate, launched 25 October 2021', 'Launched', '10/25/2021', []],
    ['Slate, launched 03/04/2021', 'Launched', '2021-04-03', []],
    ['Slate, launched 26 October 2021', 'Launched', '2021-10-25', ['26 October 2021']],
  ])('"%s", %s: %s', (text, slot, value, expected) => {
    const all = candidates(pairOf(text, { [slot]: value }), slot);
    expect(all.length).toBeGreaterThan(0);
    expect(all.filter(({ item }) => !item).map((each) => each.value.text)).toEqual(expected);
  });
});

it("another of the tables' values is a new one, though it has most of the item's words", () => {
  const metals = ['18k rose gold', '18k yellow gold', 'platinum'];
  const { candidates } = learned(many(60, (i) => pairOf(`Ring ${i} in ${metals[i % 3]}`, { Metal: metals[i % 3] })));
  const found = candidates(pairOf('A ring in 18k yellow gold', { Metal: '18k rose gold' }), 'Metal');
  expect(found.map(({ value, item }) => [value.text, item])).toEqual([['18k yellow gold', undefined]]);
});
