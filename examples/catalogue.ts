// A made-up shop's catalogue of outdoor gear, whose tables have known faults.
import { pick, type Random, seededRandom, shuffled } from '../src/util/random.js';
import type { LabelledPair, Truth } from '../src/pair/labelled.js';
import type { Item } from '../src/pair/pair.js';

interface Attribute {
  /** The table's spelling first, then the ways that texts put it. */
  values: string[][];
  /** `_` stands for the words that state the value. */
  phrases: string[];
  /** How often a text states it. */
  stated: number;
}

const plain = (...values: string[]): string[][] => values.map((value) => [value, value, value.toLowerCase()]);
const litres = (...sizes: number[]): string[][] => sizes.map((n) => [`${n} L`, `${n}L`, `${n} litres`, `${n}-litre`]);
const millilitres = (...sizes: number[]): string[][] =>
  sizes.map((n) => [`${n} ml`, `${n}ml`, `${n} ml`, `${n / 1000} l`]);
const grams = (...sizes: number[]): string[][] => sizes.map((n) => [`${n} g`, `${n}g`, `${n} grams`, `${n / 1000} kg`]);

const BRANDS = ['Norrvik', 'Kestrel Ridge', 'Tamarack', 'Oddny', 'Fellmark', 'Brightwater', 'Ulvang & Roe', 'Pinyon'];
const COLOUR: Attribute = {
  values: plain(
    'Black',
    'Moss Green',
    'Rust',
    'Navy',
    'Slate Grey',
    'Sand',
    'Red',
    'Teal',
    'Plum',
    'Ochre',
    'White',
    'Olive',
    'Sky Blue',
    'Orange',
  ),
  phrases: ['in _', 'finished in _', 'colour: _'],
  stated: 0.85,
};
const WATERPROOF: Attribute = {
  values: [
    ['yes', 'waterproof', 'waterproof', 'rainproof', 'watertight'],
    ['no', 'not waterproof', 'not waterproof', 'not rainproof', 'not watertight'],
  ],
  phrases: ['it is _', '_'],
  stated: 0.85,
};
const weight = (...sizes: number[]): Attribute => ({
  values: grams(...sizes),
  phrases: ['weighs _', 'just _ on the scales'],
  stated: 0.85,
});
const material = (...names: string[]): Attribute => ({
  values: plain(...names),
  phrases: ['made of _', '_ body'],
  stated: 0.9,
});

const CATEGORIES: Record<string, Record<string, Attribute>> = {
  backpack: {
    Colour: COLOUR,
    Capacity: { values: litres(12, 18, 22, 28, 35, 45, 60), phrases: ['holds _', '_ capacity'], stated: 0.95 },
    Weight: weight(450, 620, 780, 900, 1200, 1500),
    Material: material('Nylon', 'Canvas', 'Polyester'),
    Waterproof: WATERPROOF,
  },
  flask: {
    Colour: COLOUR,
    Capacity: { values: millilitres(350, 500, 750, 1000, 1500), phrases: ['holds _', '_ capacity'], stated: 0.95 },
    Weight: weight(180, 240, 310, 450),
    Material: material('Stainless Steel', 'Titanium', 'Aluminium'),
  },
  lantern: {
    Colour: COLOUR,
    Battery: {
      values: [2000, 3000, 4400, 5200].map((n) => [`${n} mAh`, `${n}mAh`, `${n} mAh`]),
      phrases: ['_ battery'],
      stated: 0.9,
    },
    Weight: weight(120, 180, 240, 310),
    Waterproof: WATERPROOF,
  },
};

const FILLER = [
  'ready for the trail',
  'a favourite with weekend walkers',
  'ships in 2 days',
  'easy to clean',
  'built to last',
  'new this season',
];
const SOURCES = ['north-outfitters', 'trailhead', 'gear-barn'];
const FAULTS = { dropped: 0.08, wrong: 0.06 };

function product(index: number, random: Random): LabelledPair {
  const category = pick(Object.keys(CATEGORIES), random);
  const brand: Attribute = { values: BRANDS.map((name) => [name, name]), phrases: [`_ ${category}`], stated: 1 };
  const attributes = [['Brand', brand] as const, ...shuffled(Object.entries(CATEGORIES[category]), random)];
  const mr: Item[] = [];
  const truth: Truth[] = [];
  let text = '';

  for (const [slot, { values, phrases, stated }] of attributes) {
    const spellings = pick(values, random);
    const [value] = spellings;
    if (random() >= stated) {
      mr.push({ slot, value });
      truth.push({ slot, verdict: 'unmentioned' });
      continue;
    }
    const [before, after] = pick(phrases, random).split('_');
    text += (text && ', ') + before;
    const start = text.length;
    text += pick(spellings.slice(1), random);
    const spans: Truth['spans'] = [[start, text.length]];
    text += after + (random() < 0.15 ? `, ${pick(FILLER, random)}` : '');

    const fault = random();
    if (fault < FAULTS.dropped) truth.push({ slot, verdict: 'missing', spans, accept: [value] });
    else if (fault < FAULTS.dropped + FAULTS.wrong) {
      mr.push({
        slot,
        value: pick(
          values.filter((other) => other !== spellings),
          random,
        )[0],
      });
      truth.push({ slot, verdict: 'contradicted', spans, accept: [value] });
    } else {
      mr.push({ slot, value });
      truth.push({ slot, verdict: 'supported', spans });
    }
  }
  mr.push({ slot: 'Stock number', value: `S${Math.floor(100_000 + 900_000 * random())}` });
  truth.push({ slot: 'Stock number', verdict: 'unmentioned' });
  return { id: `sku-${index + 1}`, source: pick(SOURCES, random), category, text: `${text}.`, mr, truth };
}

/** The same count and seed give the same products. Training never reads `truth`. */
export function sampleCatalogue(count: number, seed: number): LabelledPair[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => product(index, random));
}
