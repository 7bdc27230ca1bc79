import { describe, expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { learnLexicon } from '../../src/align/learn-lexicon.js';
import { Parser } from '../../src/align/parse.js';
import { withDecoys } from '../../src/align/pseudo-labels.js';
import { decodeModel } from '../../src/model/file.js';
import { train } from '../../src/model/train.js';
import { seededRandom } from '../../src/util/random.js';

describe('decoys', () => {
  const products = sampleCatalogue(100, 1);
  const boxed = (text: string) => ({
    id: text,
    text,
    mr: [
      { slot: 'Colour', value: 'Red' },
      { slot: 'Brand', value: 'Oddny' },
    ],
  });

  it("put another of the text's values in the place of a matched one, at the share that is asked for", () => {
    const parser = new Parser();
    const extra = [boxed('Oddny flask in red, with a black box'), boxed('Oddny flask with a black box')];
    const pairs = [...extra, ...products].map((pair) => parser.parse(pair));
    const { lexicon } = learnLexicon(pairs);
    const random = seededRandom(2);
    const shown = (index: number, share: number) =>
      withDecoys(lexicon.match(pairs[index]), lexicon, share, random)
        .items.map(({ value }) => value.text)
        .join();

    expect([shown(0, 1), shown(0, 0), shown(1, 1)]).toEqual(['Black,Oddny', 'Red,Oddny', 'Red,Oddny']);
    const swapped = Array.from({ length: 1000 }, () => shown(0, 0.3)).filter((values) => values !== 'Red,Oddny');
    expect(swapped.length / 1000).toBeCloseTo(0.3, 1);
  });

  it('are a part of default training', async () => {
    const corpus = [...products, ...Array.from({ length: 30 }, (_, i) => boxed(`Oddny flask in red, black box ${i}`))];
    const weightsOf = async (amend?: Parameters<typeof train>[2]) =>
      decodeModel((await train(corpus, { hidden: 4, epochs: 1, language: 'en' }, amend)).toBytes()).weights;
    const [usual, without] = [await weightsOf(), await weightsOf((plan) => void (plan.decoys = 0))];
    expect(usual.some((weight, i) => weight !== without[i])).toBe(true);
  });
});
