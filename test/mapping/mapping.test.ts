import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { FieldMapping } from '../../src/mapping/field-mapping.js';
import { createMapper } from '../../src/mapping/map-message.js';
import { parseJson } from '../../src/codec/parse-json.js';
import { LIMITS } from '../../src/pair/limits.js';
import { validatePair } from '../../src/pair/validate.js';

function pairOf(record: unknown, mapping?: FieldMapping) {
  const { pairs, rejections } = createMapper(mapping)(record);
  expect(rejections).toEqual([]);
  expect(pairs).toHaveLength(1);
  return { ...pairs[0], items: pairs[0].mr.map(({ slot, value }) => `${slot}=${value}`) };
}

describe('an MR', () => {
  it.each([
    [
      'items',
      [
        { slot: 'Colour', value: 'red, dark' },
        { slot: 'Ports', value: '2' },
      ],
    ],
    [
      'named values',
      [
        { name: 'Colour:', values: ['red, dark'] },
        { key: 'Ports', value: 2 },
      ],
    ],
    [
      'tuples',
      [
        ['Colour', 'red, dark'],
        ['Ports', 2],
      ],
    ],
    ['an object', { Colour: [' red, dark '], Ports: 2, Weight: 'N/A', Size: null, Brand: '-', Type: 'nan' }],
    ['a list of tables', [{ Colour: 'red, dark' }, { Ports: '2' }]],
    ['a list of strings', ['Colour: red, dark', 'Ports: 2']],
    ['an E2E string', 'Colour[red, dark], Ports[2]'],
    ['a dialogue act', 'inform(Colour[red, dark], Ports[2])'],
    ['a dialogue act with assignments', "inform(Colour='red, dark';Ports=2)"],
    ['labels and commas', 'Colour: red, dark, Ports: 2'],
    ['JSON in a string', '{"Colour": "red, dark", "Ports": 2}'],
    ["Python's dict in a string", "{'Colour': ['red, dark'], 'Ports': 2, 'Size': nan}"],
    ['HTML', { Colour: '<b>red</b>&#44; dark', Ports: '2' }],
  ])('may be %s', (_, mr) => {
    expect(pairOf({ text: 'A lamp', mr }).items).toEqual(['Colour=red, dark', 'Ports=2']);
  });

  it('names a nested slot by its path, and keeps units, booleans and brackets', () => {
    const specs = { Screen: { Size: { value: 13, unit: 'in' }, Touch: false }, Finish: 'Black [Matte]', Ratio: '16:9' };
    expect(pairOf({ title: 'A laptop', specs }).items).toEqual([
      'Screen.Size=13 in',
      'Screen.Touch=false',
      'Finish=Black [Matte]',
      'Ratio=16:9',
    ]);
  });
});

describe('the fields', () => {
  it('of our own format pass through untouched', () => {
    const pair = {
      id: 'a',
      text: ' <b>x</b> ',
      mr: [{ slot: 'A', value: 'None' }],
      source: 's',
      category: 'c',
      crawledAt: '2026-01-01T00:00:00Z',
      meta: { k: 'v' },
    };
    expect(createMapper()({ ...pair, truth: [] }).pairs).toEqual([pair]);
  });

  it('are found by their common names, and prices and links are no slots', () => {
    const record = {
      SKU: 7,
      'Product Name': 'Lamp',
      body_html: ['Red.', 'Tall.'],
      brand: 'Acme',
      salePrice: 9,
      imageUrl: 'x',
    };
    expect(pairOf(record)).toMatchObject({ id: '7', text: 'Lamp\nRed.\nTall.', items: ['brand=Acme'] });
  });

  it('are mapped by path, joined, paired and ignored', () => {
    const record = {
      shop: { name: 'north' },
      p: { ids: [4, 5], head: 'Lamp', info: { about: 'Red.', Colour: 'red', 'Rank today': 3 }, k: ['Size'], v: ['L'] },
      url: 'https://example.com/4',
    };
    const mapping = {
      text: ['P.Head', 'p.info.about'],
      id: ['p.ids[0]', 'p.ids.1'],
      source: 'shop.name',
      category: '=lamps',
      slots: ['p.info', 'p.k=p.v'],
      ignore: ['rank*'],
      meta: ['url'],
    };
    expect(pairOf(record, mapping)).toMatchObject({
      id: '4/5',
      text: 'Lamp\nRed.',
      source: 'north',
      category: 'lamps',
      items: ['Colour=red', 'Size=L'],
      meta: { url: 'https://example.com/4' },
    });
  });

  it('of schema.org are read from a graph that holds other things too', () => {
    const product = {
      '@type': 'Product',
      sku: 'x1',
      name: 'Kettle',
      description: 'Steel, 1.2 kg',
      color: 'silver',
      brand: { '@type': 'Brand', name: 'Acme', url: 'https://example.com' },
      weight: { '@type': 'QuantitativeValue', value: 1.2, unitCode: 'KGM' },
      additionalProperty: [{ '@type': 'PropertyValue', name: 'Capacity', value: 1.7, unitText: 'l' }],
      offers: { '@type': 'Offer', price: '20' },
      aggregateRating: { ratingValue: 4 },
      image: ['a.jpg'],
    };
    const page = { '@context': 'https://schema.org', '@graph': [{ '@type': 'Organization', name: 'Shop' }, product] };
    const expected = {
      id: 'x1',
      text: 'Kettle\nSteel, 1.2 kg',
      items: ['color=silver', 'brand=Acme', 'weight=1.2 kg', 'Capacity=1.7 l'],
    };
    expect(pairOf(page)).toMatchObject(expected);
    expect(pairOf(product)).toMatchObject(expected);
  });

  it('give a hash for a missing id, and keep a 64-bit one whole', () => {
    const [a, b, c] = ['one', 'one', 'two'].map((text) => pairOf({ text, mr: [] }).id);
    expect([a === b, a === c]).toEqual([true, false]);
    expect(pairOf({ text: 'one', mr: { Net_weight: '1', Hue: 'red' } }).id).toBe(
      pairOf({ text: 'one', mr: { HUE: 'red', 'net weight': '1' } }).id,
    );
    const line = '{"id": 12345678901234567891, "text": "NaN: 12345678901234567891", "mr": {"a": NaN}}';
    expect(pairOf(parseJson(line))).toMatchObject({
      id: '12345678901234567891',
      text: 'NaN: 12345678901234567891',
      mr: [],
    });
  });
});

describe('a bad record', () => {
  it('does not lose the other products of its message', () => {
    const products = [{ title: 'A', colour: 'red' }, { colour: 'blue' }, 7, { title: 'D', colour: 'green' }];
    for (const mapping of [{}, { records: 'page.found' }]) {
      const { pairs, rejections } = createMapper(mapping)({ page: { found: products } });
      expect(pairs.map(({ text }) => text)).toEqual(['A', 'D']);
      expect(rejections).toMatchObject([
        { path: 'page.found[1]', record: products[1] },
        { path: 'page.found[2]', record: 7 },
      ]);
    }
  });

  const item = { slot: 'a', value: 'b' };
  it.each([
    [{ id: 'a', mr: [] }, /text is missing.*--text/],
    [{ id: 'a', text: 'x' }, /mr is missing/],
    [{ id: 'a', text: 5, mr: [] }, /text must be a string/],
    [{ text: 'x', mr: 'some words' }, /mr must hold slots and values/],
    [{ text: 'x', mr: 42 }, /mr must hold slots and values/],
    [{ text: 'x', mr: 'name[open' }, /mr must hold slots and values/],
    [{ text: 'x', mr: [{ slot: 'a' }] }, /needs a slot .* and a value/],
    [{ text: 'x', mr: [{ value: 'a' }] }, /needs a slot/],
    [{ text: 'x'.repeat(LIMITS.textLength + 1), mr: [] }, /200,001 characters, and the limit is 200,000/],
    [{ id: 'a', text: 'x', mr: Array(LIMITS.items + 1).fill(item) }, /2,001 items, and the limit is 2,000/],
    [{ text: 'x', mr: JSON.parse(`${'{"a":'.repeat(99)}1${'}'.repeat(99)}`) }, /nested more than 32 deep/],
    [[], /holds no product/],
    [null, /must be an object/],
  ])('is refused with its cause (%#)', (record, reason) => {
    expect(createMapper()(record)).toMatchObject({
      pairs: [],
      rejections: [{ reason: expect.stringMatching(reason) }],
    });
  });

  it('is never an exception, and what is accepted is a valid pair', () => {
    const key = fc.constantFrom('text', 'mr', 'id', 'title', 'specs', 'slot', 'value', 'meta', 'products', '__proto__');
    const map = createMapper();
    let accepted = 0;
    const check = (value: unknown) => {
      for (const pair of map(value).pairs) expect(validatePair(pair), String(accepted++)).toEqual(pair);
    };
    fc.assert(fc.property(fc.object({ key, maxDepth: 3 }), check), { seed: 1, numRuns: 2000 });
    expect(accepted).toBeGreaterThan(20);
  });
});
