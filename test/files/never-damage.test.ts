// The rule for every format: what is written back differs from the input in the mended values and in nothing else.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plainText } from '../../src/text/html.js';
import { NOTATIONS, SLOTS, type Product } from './notations.js';
import { read, saved, scratchFolder, writtenBack } from './support.js';

const value = fc
  .string({ unit: fc.constantFrom(...'z7 "\',;:|=\\&<>{}[]\n\té💡'), maxLength: 6 })
  .map((text) => `x${text}y`)
  // An entity is decoded when it is read, and so is `\,` in WooCommerce.
  .filter((text) => plainText(text) === text && !text.includes('\\,') && !(/[[\]]/.test(text) && /[\s<]/.test(text)));

/** For each slot, its value before and after. */
const cells = fc.tuple(
  ...SLOTS.map(() => fc.tuple(fc.option(value, { freq: 3 }), fc.option(fc.option(value), { nil: undefined, freq: 2 }))),
);
const products = fc.array(fc.record({ title: value, cells }), { minLength: 1, maxLength: 4 });

type Generated = typeof products extends fc.Arbitrary<infer T> ? T : never;

function versionsOf(generated: Generated) {
  const [before, after, changes] = [[] as Product[], [] as Product[], new Map()];
  for (const [index, { title, cells }] of generated.entries()) {
    const id = `00${index}`;
    const slots = cells.map(([old, mended], at) => ({
      slot: SLOTS[at],
      old,
      mended: mended === undefined ? old : mended,
    }));
    const items = (some: typeof slots, key: 'old' | 'mended') =>
      some.flatMap((each): Product['items'] => (each[key] ? [[each.slot, each[key]]] : []));
    before.push({ id, title, items: items(slots, 'old') });
    after.push({
      id,
      title,
      items: items([...slots.filter(({ old }) => old), ...slots.filter(({ old }) => !old)], 'mended'),
    });
    changes.set(
      id,
      slots.filter(({ old, mended }) => old !== mended).map(({ slot, mended }) => [slot, mended]),
    );
  }
  return { before, after, changes };
}

describe.each(Object.entries(NOTATIONS))(
  '%s',
  (_, { write, content = async (path) => readFileSync(path, 'latin1') }) => {
    it('is read whole, comes back as it was with no change, and with changes as its author would have written them', async () => {
      const folder = scratchFolder();
      const check = async (generated: Generated) => {
        const { before, after, changes } = versionsOf(generated);
        const input = saved('in', await write(before), folder);
        const { pairs } = await read(input);
        const itemsOf = ({ mr }) => mr.filter(({ slot }) => slot !== 'Cable').map(Object.values);
        expect(pairs.map((pair) => ({ id: pair.id, title: pair.text, items: itemsOf(pair) }))).toEqual(before);

        expect(await content((await writtenBack(input, () => [], { verbatim: true })).path)).toEqual(
          await content(input),
        );
        const { path, leftAlone } = await writtenBack(input, ({ id }) => changes.get(id), { verbatim: true });
        expect(leftAlone).toEqual([]);
        expect(await content(path)).toEqual(await content(saved('expected', await write(after), folder)));
      };
      await fc.assert(fc.asyncProperty(products, check), {
        seed: 1,
        numRuns: Number(process.env.L2GA_TEST_RUNS ?? 15),
      });
    });
  },
);

it.each(['utf-8', 'windows-1252', 'shift_jis', 'gb18030'])(
  'gives back any bytes at all in a table in %s',
  async (encoding) => {
    const folder = scratchFolder();
    const junk = fc.array(
      fc.oneof(fc.integer({ min: 0x80, max: 0xff }), fc.constantFrom(...Buffer.from('",\r\n =a7\0'))),
      { maxLength: 30 },
    );
    const check = async (bytes: number[], damage: number) => {
      const table = (colour: string) =>
        Buffer.concat([
          Buffer.from('title,Colour,Size\nLamp '),
          Buffer.of(damage),
          Buffer.from(` x,${colour},L `),
          Buffer.of(damage ^ 1),
          Buffer.from(' x\n'),
          Buffer.from(bytes),
        ]);
      const changesOf = ({ text }) => (text.startsWith('Lamp') ? [['Colour', 'blue'] as [string, string]] : []);
      const written = await writtenBack(saved('in.csv', table('red'), folder), changesOf, { encoding, verbatim: true });
      expect(written.bytes).toEqual(table('blue'));
    };
    await fc.assert(fc.asyncProperty(junk, fc.integer({ min: 0x80, max: 0xff }), check), {
      seed: 1,
      numRuns: Number(process.env.L2GA_TEST_RUNS ?? 50),
    });
  },
);
