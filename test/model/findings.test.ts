import { beforeAll, describe, expect, it } from 'vitest';
import { sampleCatalogue } from '../../examples/catalogue.js';
import { corrupt } from '../../src/evaluate/corruption.js';
import { scoreLabelled } from '../../src/evaluate/score.js';
import { loadModel } from '../../src/model/load.js';
import { sampleModelPath } from '../support/sample-model.js';

let model;
beforeAll(async () => {
  model = await loadModel(await sampleModelPath());
});

const pairOf = (text, table, rest = {}) => ({
  id: '1',
  text,
  mr: table.map(([slot, value]) => ({ slot, value })),
  ...rest,
});
const clean = (text, table, options = {}, rest = {}) => model.clean([pairOf(text, table, rest)], options)[0];
const verdicts = (...args: Parameters<typeof clean>) =>
  clean(...args).findings.map(({ slot, verdict, textValue }) => [slot, verdict, textValue]);
const refined = (...args: Parameters<typeof clean>) =>
  clean(...args).refinedMr.map(({ slot, value }) => `${slot}=${value}`);

describe('quality on products that training never saw', () => {
  const products = sampleCatalogue(400, 2);

  it('finds and mends the known faults', () => {
    const { noiseF1, repair, applied } = scoreLabelled(products, model.clean(products));
    expect(noiseF1).toBeGreaterThan(95);
    expect(repair.f1).toBeGreaterThan(95);
    expect(applied.precision).toBeGreaterThan(97);
    expect(applied.recall).toBeGreaterThan(85);
  });

  it('finds corruptions that are made without labels', () => {
    const corrupted = corrupt(products, 1);
    expect(scoreLabelled(corrupted, model.clean(corrupted)).noiseF1).toBeGreaterThan(90);
    expect(model.info.selfCheck.f1).toBeGreaterThan(90);
  });

  it("a pair's findings depend neither on its batch nor on the order of its items", () => {
    const bySlot = ({ findings }) => findings.toSorted((a, b) => a.slot.localeCompare(b.slot));
    model
      .clean(products)
      .slice(0, 60)
      .forEach((together, i) => {
        const [alone] = model.clean([{ ...products[i], mr: products[i].mr.toReversed() }]);
        const near = bySlot(together).map((finding) => ({
          ...finding,
          item: finding.item === null ? null : products[i].mr.length - 1 - finding.item,
          confidence: expect.closeTo(finding.confidence, 4),
        }));
        expect(bySlot(alone)).toEqual(near);
      });
  });
});

describe('verdicts', () => {
  it('a contradicted value is replaced as the tables spell it, with offsets in code points', () => {
    const cleaned = clean('🏕 Oddny flask, holds 750ml.', [
      ['Brand', 'Oddny'],
      ['Capacity', '500 ml'],
    ]);
    expect(cleaned.findings[1]).toMatchObject({
      item: 1,
      verdict: 'contradicted',
      tableValue: '500 ml',
      textValue: '750 ml',
      applied: true,
      evidence: [{ start: 21, end: 26, text: '750ml' }],
    });
    expect(cleaned).toMatchObject({
      noisy: true,
      changed: true,
      policy: 'catalog',
      modelVersion: model.info.version,
      schemaVersion: 2,
    });
  });

  it('reads units, paraphrase and negation', () => {
    expect(
      verdicts('Oddny lantern, weighs 0.24 kg, it is not rainproof.', [
        ['Brand', 'Oddny'],
        ['Weight', '240 g'],
        ['Waterproof', 'yes'],
      ]),
    ).toEqual([
      ['Brand', 'supported', 'Oddny'],
      ['Weight', 'supported', '240 g'],
      ['Waterproof', 'contradicted', 'no'],
    ]);
  });

  it('finds a value that no table has had, as the text spells it', () => {
    expect(
      verdicts('Oddny flask, weighs 415g, in red.', [
        ['Brand', 'Oddny'],
        ['Colour', 'Red'],
      ]),
    ).toContainEqual(['Weight', 'missing', '415g']);
  });

  it("takes what follows a slot's name and a colon for its value", () => {
    expect(verdicts('Oddny flask. Material: Birch bark. Made to last.', [['Brand', 'Oddny']])).toContainEqual([
      'Material',
      'missing',
      'Birch bark',
    ]);
  });

  it('does so for new values of a slot that has had only a few', () => {
    const values = ['Birch bark', 'Cork', 'Waxed cotton', 'Hemp'];
    const pairs = sampleCatalogue(400, 5)
      .filter(({ truth }) => truth.some(({ slot, verdict }) => slot === 'Material' && verdict === 'unmentioned'))
      .map(({ id, text, mr }, i) => ({
        id,
        text: `${text} Material: ${values[i % 4]}. Made to last.`,
        mr: mr.filter(({ slot }) => slot !== 'Material'),
      }));
    expect(pairs.length).toBeGreaterThan(10);
    const found = model.clean(pairs).map(({ findings }) => findings.find(({ slot }) => slot === 'Material')?.textValue);
    expect(found).toEqual(pairs.map((_, i) => values[i % 4]));
  });

  it('does not replace a measurement with another kind of measure', () => {
    const table = [
      ['Brand', 'Oddny'],
      ['Weight', '240 g'],
    ];
    expect(verdicts('Oddny flask, weighs 30 mm.', table)).toContainEqual(['Weight', 'unmentioned', null]);
  });

  it('finds a value at the end of a long text', () => {
    const text = `Oddny flask, ${'easy to clean, built to last. '.repeat(3000)}It holds 750ml.`;
    expect(
      verdicts(text, [
        ['Brand', 'Oddny'],
        ['Capacity', '500 ml'],
      ]),
    ).toContainEqual(['Capacity', 'contradicted', '750 ml']);
  });

  it.each(['LANTERN', 'Lantérn', 'torch', undefined])('adds a slot under the category %s too', (category) => {
    const table = [
      ['Brand', 'Oddny'],
      ['Colour', 'Red'],
      ['Waterproof', 'yes'],
    ];
    expect(refined('Oddny lantern, 3000mAh battery, in red, waterproof.', table, {}, { category })).toContain(
      'Battery=3000 mAh',
    );
  });

  it('gives its reasons in plain words, if asked', () => {
    const [text, table] = [
      'Oddny flask, holds 750ml, not in red.',
      [
        ['Capacity', '500 ml'],
        ['Colour', 'Red'],
        ['Weight', '240 g'],
      ],
    ];
    const [capacity, colour, weight] = clean(text, table, { explain: true }).findings;
    expect(capacity.reasons).toContain('the text gives the slot no better value');
    expect(colour.reasons).toContain('it is negated');
    expect(weight.reasons).toEqual(["the text lacks the table's value"]);
    expect(clean(text, table).findings[0]).not.toHaveProperty('reasons');
  });

  it('a slot that it never saw is supported by its value, and otherwise unchecked', () => {
    const { findings } = clean('Oddny flask, 30 cm tall.', [
      ['Height', '300 mm'],
      ['Origin', 'Peru'],
    ]);
    expect(findings[0].verdict).toBe('supported');
    expect(findings[1]).toMatchObject({
      verdict: 'unchecked',
      applied: false,
      reason: expect.stringContaining('never saw'),
    });
  });

  it('a list in one cell is supported by any member, and stays whole', () => {
    expect(
      refined('Oddny flask, in teal.', [
        ['Brand', 'Oddny'],
        ['Colour', 'Red, Teal'],
      ]),
    ).toEqual(['Brand=Oddny', 'Colour=Red, Teal']);
  });

  it('with no text nothing is judged', () => {
    expect(clean(' ', [['Brand', 'Oddny']])).toMatchObject({
      changed: false,
      findings: [{ verdict: 'unchecked', reason: 'there is no text' }],
    });
  });

  it('HTML is read as its text, and the original travels along', () => {
    const rawText = '<p>Ulvang &amp; Roe flask</p>';
    expect(clean(rawText, [['brand', 'Ulvang & Roe']])).toMatchObject({
      text: 'Ulvang & Roe flask',
      rawText,
      findings: [{ slot: 'brand', verdict: 'supported' }],
    });
  });
});

describe('what is applied', () => {
  const text = 'Oddny flask, holds 750ml, in teal.';
  const table = [
    ['Brand', 'Oddny'],
    ['Capacity', '500 ml'],
    ['Stock number', 'S1'],
  ];

  it.each([
    [{ policy: 'text' }, ['Capacity=750 ml', 'Colour=Teal']],
    [{}, ['Capacity=750 ml', 'Stock number=S1', 'Colour=Teal']],
    [{ apply: 'missing' }, ['Capacity=500 ml', 'Stock number=S1', 'Colour=Teal']],
    [{ apply: 'none' }, ['Capacity=500 ml', 'Stock number=S1']],
    [{ thresholds: { missing: 1.1 } }, ['Capacity=750 ml', 'Stock number=S1']],
    [{ slotThresholds: { capacity: { contradicted: 1.1 } } }, ['Capacity=500 ml', 'Stock number=S1', 'Colour=Teal']],
    [{ slotsOff: ['Capacity', 'Colour'] }, ['Capacity=500 ml', 'Stock number=S1']],
  ])('%j', (options, expected) => expect(refined(text, table, options)).toEqual(['Brand=Oddny', ...expected]));

  it('a pair is noisy even if nothing is applied', () => {
    expect(clean(text, table, { apply: 'none' })).toMatchObject({ noisy: true, changed: false });
  });
});
