import { expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { FEATURES, readFeatures } from '../../src/clean/scorer/features/index.js';
import { openModel } from '../../src/model/load.js';
import { train } from '../../src/model/train.js';

const products = sampleCatalogue(200, 1);
const odd = { id: 'odd', text: 'Oddny flask, finished in Heliotrope.', mr: [{ slot: 'Colour', value: 'Heliotrope' }] };

async function featuresOfColour(corpus, pair) {
  const { aligner, readPair } = await openModel((await train(corpus, { method: 'lexicon' })).toBytes());
  const parsed = aligner.lexicon.match(aligner.lexicon.parser.parse(pair));
  const values = readFeatures(readPair(parsed, aligner.align([parsed])[0]).items[0]);
  return Object.fromEntries(FEATURES.map(({ name }, i) => [name, values[i]]));
}

it('a pair never vouches for itself, however many copies of it there are', async () => {
  const features = await featuresOfColour([...products, ...Array(30).fill(odd)], odd);
  expect(features).toMatchObject({ wordingAgreed: 0, valueListed: 0, byKnownValue: 0 });
  expect(features.agreement).toBeLessThan(0);
});

it('other pairs vouch for it', async () => {
  const others = Array.from({ length: 30 }, (_, i) => ({ ...odd, text: `${odd.text} Batch ${i}.` }));
  const features = await featuresOfColour([...products, ...others], odd);
  expect(features.wordingAgreed).toBeGreaterThan(15);
  expect(features.byKnownValue).toBe(1);
  expect(features.agreement).toBeGreaterThan(0);
});
