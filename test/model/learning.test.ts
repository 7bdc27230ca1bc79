// Parts of training whose loss the overall scores are too coarse to show.
import { describe, expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { learnLexicon } from '../../src/align/lexicon/learn.js';
import { Parser } from '../../src/align/parse.js';
import { withDecoys } from '../../src/align/pseudo-labels.js';
import { decodeModel } from '../../src/model/file.js';
import { train } from '../../src/model/train.js';
import { seededRandom } from '../../src/util/random.js';

describe('synonyms are learned from the corpus', () => {
  const SIZES = 'Quarto Octavo Imperial Crown Demy Medium Royal Elephant Atlas Emperor Pott Post Cartridge Sheet'.split(
    ' ',
  );
  const pad = (size: string, said: string, i: number) => ({
    id: `${size} ${i}`,
    text: `Drawing pad ${i}, ${said} pages`,
    mr: [{ slot: 'Size', value: size }],
  });
  const pads = (count: number, size: string, said = size) =>
    Array.from({ length: count }, (_, i) => pad(size, said, i));
  // Tables say Foolscap where texts say Folio.
  const corpus = [...SIZES.flatMap((size) => pads(5, size)), ...pads(8, 'Folio'), ...pads(12, 'Foolscap', 'Folio')];
  const learn = async (pairs: typeof corpus) => {
    const model = await train(pairs, { method: 'lexicon', language: 'en' });
    const [finding] = model.clean([pad('Foolscap', 'Folio', 99)])[0].findings;
    return {
      finding,
      names: decodeModel(model.toBytes()).contents.lexicon.slots[0].synonyms.map(([, names]) => names),
    };
  };

  it('where some table has both names in one value', async () => {
    const { finding, names } = await learn([...corpus, ...pads(1, 'Foolscap Folio')]);
    expect(names).toEqual([['Folio']]);
    expect(finding).toMatchObject({ verdict: 'supported', evidence: [{ text: 'Folio' }] });
  });

  it('and not from a mistake that a shop always makes', async () => {
    expect((await learn(corpus)).names).toEqual([]);
  });
});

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
    const lexicon = learnLexicon(pairs, parser, seededRandom(1));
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
