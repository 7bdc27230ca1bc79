// The places that the network is told to learn from.
import { describe, expect, it } from 'vitest';
import { anchorsOf } from '../../src/align/anchors.js';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { Parser } from '../../src/align/parse.js';
import { quote } from '../../src/text/compare.js';

const parser = new Parser();
const pairOf = (text, table) =>
  parser.parse({ text, mr: Object.entries<string>(table).map(([slot, value]) => ({ slot, value })) });

function learned(count, make) {
  const { lexicon } = learnLexicon(Array.from({ length: count }, (_, i) => make(i)));
  const firm = (text, table) => {
    const pair = lexicon.match(pairOf(text, table));
    return anchorsOf(pair, lexicon).flatMap((anchor) =>
      anchor.isFirm ? `${quote(pair, anchor)}: ${lexicon.slots[anchor.slot].data.name}` : [],
    );
  };
  return { lexicon, firm };
}

it("a word that is as common without a shop's default value does not state it", () => {
  const { firm } = learned(300, (i) => {
    const [Sleeve, Colour] = [i % 5 ? 'long' : 'raglan', ['red', 'blue', 'grey'][i % 3]];
    return pairOf(`Coat ${i}, ${i % 2 ? 'long' : 'warm'}, ${Colour}.`, { Sleeve, Colour });
  });
  expect(firm('A coat, long, blue.', { Sleeve: 'long', Colour: 'blue' })).toEqual(['blue: Colour']);
});

describe('a word that two slots use', () => {
  const SCALE = ['low', 'medium', 'high'];
  const { lexicon, firm } = learned(270, (i) => {
    const [price, rating] = [SCALE[i % 3], SCALE[Math.floor(i / 3) % 3]];
    return pairOf(`Inn ${i}, ${price} price, ${rating} rating.`, { price, rating });
  });

  it('does not make them twins', () => expect(lexicon.slots.map(({ data }) => data.sharesWordsWith)).toEqual([[], []]));
  it.each([
    ['An inn with a low price.', { price: 'low', rating: 'low' }, 'low: price'],
    ['An inn whose rating is high.', { price: 'high' }, 'high: rating'],
  ])('belongs to the slot that is named beside it: "%s"', (text, table, expected) =>
    expect(new Set(firm(text, table))).toEqual(new Set([expected])),
  );
});

it('words are a paraphrase only of the slot that they foretell best', () => {
  const { lexicon } = learned(400, (i) => {
    const body = ['estate', 'saloon', 'coupe', 'van'][i % 4];
    const series = body === 'estate' && i % 12 ? 'Aster' : ['Birch', 'Cedar', 'Dahlia'][i % 3];
    const said = i % 5 ? ['Tourer', 'Limo', 'Sport', 'Cargo'][i % 4] : body;
    return pairOf(`Car ${i}, ${said}`, { body, series });
  });
  const meanings = lexicon.data.wordings.filter(({ words }) => words.join() === 'tourer').map(({ value }) => value);
  expect(meanings).toEqual(['estate']);
});

it("a slot's value and name that a table has under another slot still state their own", () => {
  const { firm } = learned(200, (i) => {
    const Memory = `${[8, 16, 32][i % 3]} GB`;
    const Colour = i % 10 ? ['red', 'blue'][i % 2] : `${Memory} memory`;
    return pairOf(`Slate ${i}, ${Memory} memory, ${['red', 'blue'][i % 2]}.`, { Memory, Colour });
  });
  expect(firm('Slate, 16 GB memory.', { Memory: '16 GB', Colour: '16 GB memory' })).toContain('16 GB: Memory');
});

it('words that foretell a value fix a label in a short text, and not in a long one', () => {
  const { firm } = learned(400, (i) => {
    const body = ['estate', 'saloon', 'coupe', 'van'][i % 4];
    return pairOf(`Car ${i}, ${i % 5 ? ['Tourer', 'Limo', 'Sport', 'Cargo'][i % 4] : body}`, { body });
  });
  expect(firm('A Tourer.', { body: 'estate' })).toEqual(['Tourer: body']);
  expect(firm(`A Tourer. ${'It is in good order. '.repeat(20)}`, { body: 'estate' })).toEqual([]);
});
