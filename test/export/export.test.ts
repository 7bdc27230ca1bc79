import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { CleanOptions } from '../../src/clean/options.js';
import { applyRules, applyRulesOf, withFindings } from '../../src/clean/refine.js';
import { createMapper } from '../../src/mapping/map-message.js';
import { exampleOf } from '../../src/export/examples.js';
import { linearise } from '../../src/export/formats.js';
import type { CleanedPair } from '../../src/pair/finding.js';
import { createPipeline, produce } from '../support/topics.js';
import { cleanedWith, fromLines, l2ga, saved, scratchFolder, toLines } from '../files/support.js';
import { DEFAULTS, exported } from './support.js';

const pair = (id: string, text: string, mr: Record<string, string>) => ({
  id,
  text,
  mr: Object.entries(mr).map(([slot, value]) => ({ slot, value })),
});
// Cleaned as for a catalogue, which leaves an unmentioned item in.
const CLEANED = [
  {
    ...cleanedWith(pair('a', 'A blue\nlamp', { Size: 'L', Colour: 'red' }), [
      ['Colour', 'blue'],
      ['Size', null, { applied: false, confidence: 0.9 }],
    ]),
    policy: 'catalog' as const,
  },
  cleanedWith(pair('b', 'A lamp in deep blue', { Colour: 'blue' })),
  cleanedWith(pair('c', 'a lamp in deep blue', { Colour: 'red' }), [
    ['Colour', 'blue', { applied: false, reason: 'rejected in review' }],
  ]),
  cleanedWith(pair('d', '', { Colour: 'red' })),
];

describe('a corpus', () => {
  it.each([
    [{}, 'a Colour[blue] | b Colour[blue] | c Colour[red]'],
    [{ disagreeing: 'keep' }, 'a Size[L], Colour[red] | b Colour[blue] | c Colour[red]'],
    [{ disagreeing: 'drop' }, 'b Colour[blue] | c Colour[red]'],
    [{ policy: 'catalog', minItems: 2 }, 'a Size[L], Colour[blue]'],
    [{ minConfidence: 0.95, maxWords: 3, sortSlots: true }, 'a Colour[blue], Size[L]'],
    [{ uniqueTexts: true }, 'a Colour[blue] | b Colour[blue]'],
  ] as const)('follows the settings %j', async (options, expected) => {
    const { records, manifest } = await exported(CLEANED, options);
    expect(
      records()
        .map(({ id, mr }) => `${id} ${mr}`)
        .join(' | '),
    ).toBe(expected);
    expect(Object.values(manifest.counts.dropped).reduce((a, b) => a + b) + records().length).toBe(CLEANED.length);
  });

  it('keeps what cleaning decided in a record of version 1, unless it has a threshold of its own', async () => {
    const cleaned = cleanedWith(pair('a', 'A tall blue lamp', { Colour: 'red', Brand: 'Acme' }), [
      ['Colour', 'blue', { applied: false, confidence: 0.95 }],
      ['Brand', null, { applied: false, confidence: 0.95 }],
      ['Size', 'tall', { applied: true, confidence: 0.4 }],
    ]);
    expect((await exported([cleaned])).records()[0].mr).toBe('Colour[red], Brand[Acme], Size[tall]');
    expect((await exported([cleaned], { minConfidence: 0.9 })).records()[0].mr).toBe('Colour[blue]');
  });

  describe.each(['text', 'catalog'] as const)('of records that were cleaned under the policy %s', (policy) => {
    const at = 0.5;
    const proposed = cleanedWith(pair('a', 'A blue lamp', { Doubtful: '1', Borderline: '2', Sure: '3' }), [
      ['Doubtful', null, { confidence: at - 0.001 }],
      ['Borderline', null, { confidence: at }],
      ['Sure', null, { confidence: 1 }],
      ['Colour', 'blue', { confidence: at }],
    ]);
    function cleanedUnder(options: CleanOptions): CleanedPair {
      const rules = applyRulesOf({ ...options, policy });
      const findings = proposed.findings.map((finding) => applyRules({ ...finding }, rules));
      return withFindings({ ...proposed, ...rules.recorded(findings), policy, schemaVersion: 2 }, findings);
    }

    it.each<[CleanOptions, string]>([
      [{}, 'Doubtful Colour'],
      [{ thresholds: { unmentioned: 1 } }, 'Doubtful Borderline Colour'],
      [{ thresholds: { unmentioned: 0.1, missing: 0.6 } }, ''],
      [{ slotThresholds: { colour: { missing: 0.6 } } }, 'Doubtful'],
      [{ slotThresholds: { 'border line': { unmentioned: 1 }, doubtful: { unmentioned: 0 } } }, 'Borderline Colour'],
      [{ apply: 'missing' }, 'Doubtful Borderline Sure Colour'],
      [{ apply: 'none' }, 'Doubtful Borderline Sure'],
    ])('decides at even odds, but for %j', (options, expected) => {
      const { mr } = exampleOf(cleanedUnder(options), DEFAULTS);
      expect(mr.items.map(({ slot }) => slot).join(' ')).toBe(expected);
    });

    it('drops nothing under its own policy catalog', () => {
      expect(exampleOf(cleanedUnder({}), { ...DEFAULTS, policy: 'catalog' }).mr.items).toHaveLength(4);
    });
  });

  it.each([
    [0.3, {}, ''],
    [0.5, {}, 'Colour[blue]'],
    [0.3, { policy: 'catalog' }, 'Colour[red]'],
    [0.3, { minConfidence: 0.9 }, 'Colour[red]'],
  ])('takes a contradiction at %s under %j for an item that is not stated', (confidence, options, expected) => {
    const cleaned = cleanedWith(pair('a', 'A bluish lamp', { Colour: 'red' }), [
      ['Colour', 'blue', { applied: false, confidence }],
    ]);
    expect(linearise(exampleOf({ ...cleaned, schemaVersion: 2 }, { ...DEFAULTS, ...options }).mr)).toBe(expected);
  });

  it('lets an answer in review outrank a threshold of its own', () => {
    const cleaned = cleanedWith(pair('a', 'A tall blue lamp', { Colour: 'red' }), [
      ['Colour', 'blue', { applied: false, confidence: 0.99, reason: 'rejected in review' }],
      ['Size', 'tall', { confidence: 0.1, reason: 'accepted in review' }],
    ]);
    expect(linearise(exampleOf(cleaned, { ...DEFAULTS, minConfidence: 0.5 }).mr)).toBe('Colour[red], Size[tall]');
  });

  it("is counted in the manifest, with each model's part", async () => {
    const cleaned = CLEANED.map((each, i) => ({ ...each, modelVersion: i === 1 ? 'other' : 'usual' }));
    expect((await exported(cleaned, { uniqueTexts: true })).manifest).toMatchObject({
      counts: {
        read: 4,
        written: 2,
        fixed: 1,
        dropped: { noText: 1, disagreeing: 0, fewItems: 0, manyWords: 0, repeatedText: 1 },
      },
      models: [
        { version: 'usual', pairs: 3 },
        { version: 'other', pairs: 1 },
      ],
    });
  });

  it("sorts items by slot, and keeps the order of one slot's", () => {
    const mr = ['b1', 'a2', 'b3', 'c4', 'a5'].map(([slot, value]) => ({ slot, value }));
    const example = exampleOf(cleanedWith({ id: 'a', text: 'x', mr }), { ...DEFAULTS, sortSlots: true });
    expect(linearise(example.mr)).toBe('a[2], a[5], b[1], b[3], c[4]');
  });

  it('can leave out a noisy pair to which nothing was applied', async () => {
    const unapplied = cleanedWith(pair('a', 'A blue lamp', { Colour: 'red' }), [
      ['Colour', 'blue', { applied: false }],
    ]);
    expect((await exported([{ ...unapplied, noisy: true }], { disagreeing: 'drop' })).records()).toEqual([]);
  });

  it('is written as parallel lines or E2E CSV, and grouped by MR', async () => {
    const { file } = await exported(CLEANED, { format: 'parallel' });
    expect([file('train.src'), file('train.tgt')]).toEqual([
      'Colour[blue]\nColour[blue]\nColour[red]\n',
      'A blue lamp\nA lamp in deep blue\na lamp in deep blue\n',
    ]);
    const grouped = await exported(CLEANED, { format: 'parallel', groupReferences: true });
    expect([grouped.file('train.src'), grouped.file('train.refs')]).toEqual([
      'Colour[blue]\nColour[red]\n',
      'A blue lamp\nA lamp in deep blue\n\na lamp in deep blue\n\n',
    ]);
    expect((await exported(CLEANED, { groupReferences: true })).records()[0].references).toEqual([
      'A blue lamp',
      'A lamp in deep blue',
    ]);
    expect((await exported(CLEANED.slice(0, 1), { format: 'e2e-csv' })).file('train.csv')).toBe(
      'mr,ref\nColour[blue],A blue lamp\n',
    );
  });

  it('has no MR or text in two splits, and keeps its splits as it is reordered and grows', async () => {
    const corpus = Array.from({ length: 1200 }, (_, i) =>
      cleanedWith(pair(`p${i}`, `text ${i % 10 ? i : i - 1}`, { n: String(i >> 1) })),
    );
    const splitsOf = async (cleaned: CleanedPair[]) => {
      const { records } = await exported(cleaned, { split: [0.6, 0.2, 0.2] });
      return ['train', 'dev', 'test'].flatMap((split) => records(split).map((record) => ({ ...record, split })));
    };
    const all = await splitsOf(corpus);
    for (const field of ['mr', 'text']) {
      expect(new Set(all.map((each) => `${each[field]} ${each.split}`)).size).toBe(
        new Set(all.map((each) => each[field])).size,
      );
    }
    expect(all.filter(({ split }) => split === 'test').length / all.length).toBeCloseTo(0.2, 1);
    const earlier = await splitsOf(corpus.slice(0, 604).reverse());
    expect(all).toEqual(expect.arrayContaining(earlier));
  });

  it('has a linearised MR that T5 can spell and that reads back whole', () => {
    const word = fc
      .string({ unit: fc.constantFrom(...'ab [],{}<>&#;|\\'), maxLength: 8 })
      .map((text) => `x${text.replace(/ +/g, ' ')}y`);
    const check = (mr) => {
      expect(linearise({ items: mr })).not.toMatch(/[{}<\\]/);
      expect(createMapper()({ text: 'x', mr: linearise({ items: mr }) }).pairs[0].mr).toEqual(mr);
    };
    fc.assert(fc.property(fc.array(fc.record({ slot: word, value: word }), { minLength: 1 }), check), {
      seed: 1,
      numRuns: 300,
    });
  });
});

describe('l2ga export', () => {
  it('still writes version 1 of the corpus and its manifest', async () => {
    const out = scratchFolder();
    expect(await l2ga(['export', '-', '--out', out], toLines(CLEANED))).toMatchObject({ status: 0 });
    const [written, fixture] = [out, 'test/fixtures/export-v1'].map((folder) => ({
      records: fromLines(readFileSync(join(folder, 'train.jsonl'), 'utf8')),
      manifest: JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8')),
    }));
    expect(written).toMatchObject(fixture);
  });

  it('refuses a file that has not been cleaned', async () => {
    const { status, stderr } = await l2ga(['export', saved('raw.jsonl', toLines([pair('a', 'x', {})]))]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/line 1.* findings.*l2ga clean/)]);
  });

  it("takes each identity's latest record from the topic", async () => {
    const { kafka, topics, flags } = await createPipeline();
    const record = (source: string, id: string, text: string, offset: number) => {
      const origin = { topic: topics.input, partition: 0, offset: String(offset) };
      const refined = {
        ...cleanedWith({ ...pair(id, text, { a: 'b' }), source }),
        cleanedAt: new Date().toISOString(),
        origin,
      };
      return { key: `${source}/${id}`, value: Buffer.from(JSON.stringify(refined)) };
    };
    await produce(kafka, topics.refined, [
      record('north', '1', 'older', 0),
      record('south', '1', 'another shop', 1),
      record('north', '1', 'newer', 2),
      record('north', '1', 'older', 0),
      record('north', '2', 'deleted', 3),
      { key: 'north/2', value: null },
      { key: 'north/3', value: null },
      record('north', '3', 'back again', 6),
    ]);
    const { stdout, status } = await l2ga(['export', ...flags]);
    expect([
      status,
      fromLines(stdout)
        .map(({ text }) => text)
        .sort(),
    ]).toEqual([0, ['another shop', 'back again', 'newer']]);
  });
});
