// The kinds of fault that real crawls have, on made-up corpora. The scorer was fitted on other pairs of them.
import { beforeAll, describe, expect, it } from 'vitest';
import { WRITTEN } from '../../bench/scorer/written.js';
import { train } from '../../src/model/train.js';

const models = {};
beforeAll(async () => {
  for (const name of ['bikes', 'inns']) models[name] = await train(WRITTEN[`written-${name}`](500, 21));
});

function findingsFor(name, text, slot, value, others = {}) {
  const mr = Object.entries({ ...others, ...(value && { [slot]: value }) }).map(([each, its]) => ({
    slot: each,
    value: its,
  }));
  return models[name].clean([{ id: '1', text, mr }])[0].findings.filter((each) => each.slot === slot);
}

const statedIn = ([{ verdict, confidence }]) => (verdict === 'supported' ? confidence : 1 - confidence);
const chanceStated = (words, ...table) => statedIn(findingsFor('inns', `Stay at Larkfield, ${words}.`, ...table));

/** What is found for one slot, given its value in the table or none. */
function found(...pair) {
  return findingsFor(...pair)
    .map(({ verdict, textValue }) =>
      verdict === 'contradicted' || verdict === 'missing' ? `${verdict} ${textValue}` : verdict,
    )
    .join();
}
const bike = (text, slot, value, others = {}) =>
  found('bikes', `Amsel e-bike, ${text}.`, slot, value, { Maker: 'Amsel', ...others });
const inn = (text, slot, value, others = {}) =>
  found('inns', `Stay at Larkfield, ${text}.`, slot, value, { inn: 'Larkfield', ...others });

describe("a value that is not this product's", () => {
  it.each([
    ['800Wh battery', 'Battery', '400 Wh', 'contradicted 800 Wh'],
    ['room for at most 800Wh battery', 'Battery', '400 Wh', 'unmentioned'],
    ['optional 800Wh battery', 'Battery', undefined, ''],
    ['400Wh battery (upgradable to 800Wh)', 'Battery', '800 Wh', 'contradicted 400 Wh'],
    ['Drive 450 motor', 'Motor', undefined, 'missing Drive 450'],
    ['Drive 450 motor on request', 'Motor', undefined, ''],
    ['charger is compatible with Drive 450', 'Motor', 'Torq 120', 'unmentioned'],
    ['rides similar to a Drive 450', 'Motor', 'Drive 450', 'unmentioned'],
  ])('"%s", %s: %s', (text, slot, value, expected) => expect(bike(text, slot, value)).toBe(expected));

  it("another slot's amount is not this one's", () => {
    expect(bike('400Wh extender, new tyres', 'Battery', '400 Wh', { Extender: '400 Wh' })).toBe('unmentioned');
    expect(bike('400Wh extender, 800Wh battery', 'Battery', '400 Wh', { Extender: '400 Wh' })).toBe(
      'contradicted 800 Wh',
    );
  });

  it('a word of a name, or of another slot, is doubted', () => {
    const [inn, opposite] = ['Larkfield', 'The Greek Theatre'];
    expect(chanceStated('it offers Greek cooking', 'kitchen', 'Greek', { inn })).toBeGreaterThan(0.9);
    expect(chanceStated('opposite The Greek Theatre', 'kitchen', 'Greek', { inn, opposite })).toBeLessThan(0.7);
    expect(chanceStated('low comfort', 'comfort', 'low', { inn, noise: 'low' })).toBeGreaterThan(0.9);
    expect(chanceStated('low noise', 'comfort', 'low', { inn, noise: 'low' })).toBeLessThan(0.9);
  });

  it('a price is no size', () => {
    expect(bike('on sale for $500', 'Battery', '500 Wh')).toBe('unmentioned');
  });
});

describe('negation', () => {
  it.each([
    ['green frame', 'missing Green'],
    ['no green frame', ''],
    ['never made in orange, brown or green', ''],
    ['green is not available', ''],
    ['a green-free design', ''],
  ])('"%s"', (text, expected) => expect(bike(text, 'Colour', undefined)).toBe(expected));

  it.each([
    ['there is a garden', 'has_garden', 'yes', 'supported'],
    ['without a garden', 'has_garden', 'yes', 'contradicted no'],
    ['a gardenless yard', 'has_garden', 'no', 'supported'],
    ['no bar, lift or garden', 'has_garden', 'no', 'supported'],
    ['Garden: no', 'has_garden', undefined, 'missing no'],
    ['pets allowed', 'dogFriendly', 'no', 'contradicted yes'],
    ['pets are not allowed', 'dogFriendly', 'yes', 'contradicted no'],
    ['not dog friendly', 'dogFriendly', 'yes', 'contradicted no'],
    ['pets are not permitted', 'dogFriendly', 'no', 'supported'],
  ])('"%s", %s: %s', (text, slot, value, expected) => expect(inn(text, slot, value)).toBe(expected));

  it('a negation that opens a compound reaches no further', () => {
    expect(bike('non-slip Drive 450 motor', 'Motor', 'Drive 450')).toBe('supported');
  });

  it('a negation that a yes or no takes reaches no further', () => {
    expect(inn('a non dog-friendly seaside inn', 'setting', 'seaside')).toBe('supported');
  });
});

describe('quantities', () => {
  it.each([
    ['400Wh x 2 battery', 'Battery', '800 Wh', 'supported'],
    ['800Wh (2x400Wh) battery', 'Battery', '400 Wh', 'contradicted 800 Wh'],
    ['just 24 in stock', 'Wheel', '20 Inches', 'unmentioned'],
    ['Drive 450 Plus motor', 'Motor', 'Drive 450', 'contradicted Drive 450 Plus'],
    ['Drive 600 motor', 'Motor', 'Drive 450', 'contradicted Drive 600'],
    // Tables give the output with no unit.
    ['0.75 kW output', 'Output', '750', 'supported'],
  ])('"%s", %s: %s', (text, slot, value, expected) => expect(bike(text, slot, value)).toBe(expected));

  // These are still reported, for review.
  it.each([
    ['packs down to 30 x 12 x 26 inch', 'Wheel', '20 Inches'],
    ['40Gb uplink', 'Memory', '8 GB'],
  ])('"%s" does not overwrite %s', (text, slot, value) => {
    const findings = findingsFor('bikes', `Amsel e-bike, ${text}.`, slot, value, { Maker: 'Amsel' });
    expect(findings).toMatchObject([{ applied: false }]);
  });

  it("an amount in the text's unit is proposed in the table's", () => {
    const pair = { id: '1', text: 'Amsel e-bike, 0.5 kW output.', mr: [{ slot: 'Maker', value: 'Amsel' }] };
    const { findings } = models['bikes'].clean([pair], { reportAt: 0.1 })[0];
    expect(findings.filter(({ slot }) => slot === 'Output')).toMatchObject([{ verdict: 'missing', textValue: '500' }]);
  });

  it('a small number is surely stated beside its noun, and doubted where it stands by chance', () => {
    expect(chanceStated('each room has 3 bunks', 'bunks', '3')).toBeGreaterThan(0.9);
    expect(chanceStated('3 minutes from the bus', 'bunks', '3')).toBeLessThan(0.7);
  });
});

it('a paraphrase states a value, and a product line does not state its maker', () => {
  expect(bike('CDX drive', 'Transmission', 'belt')).toBe('supported');
  expect(found('bikes', 'Lerche, in red, new tyres.', 'Maker', 'Amsel')).toBe('unmentioned');
});
