// How the time and memory of reading and writing back grow with the rows: npm run bench:files [-- ROWS]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NOTATIONS, parquetOf, type Product } from '../../test/files/notations.js';

const FORMATS = ['CSV', 'Ruby in a cell', 'JSON Lines', 'a JSON list', 'a Google Merchant feed', 'Excel', 'Parquet'];
const ROWS_A_GROUP = 10_000;
const rows = Number(process.argv[2] ?? 20_000);

const productOf = (index: number): Product => ({
  id: `0${index}`,
  title: `Floor lamp ${index} with a linen shade, a foot switch and a cable of two metres, for a bulb of up to 60 W`,
  items: [
    ['Colour', `shade ${index % 97}`],
    ['Size', `${index % 200} cm`],
    ['Finish', 'brushed steel'],
  ],
});

const folder = mkdtempSync(join(tmpdir(), 'l2ga-bench-'));
try {
  console.log(`format: CPU seconds and peak MB at ${rows} rows, and at ten times as many`);
  for (const format of FORMATS) {
    const results = [];
    for (const count of [rows, 10 * rows]) {
      const products = Array.from({ length: count }, (_, index) => productOf(index));
      const [input, out] = ['in', 'out'].map((name) => join(folder, name));
      writeFileSync(
        input,
        format === 'Parquet' ? parquetOf(products, ROWS_A_GROUP) : await NOTATIONS[format].write(products),
      );
      const result = JSON.parse(execFileSync(process.execPath, ['bench/files/copy.mjs', input, out]).toString());
      if (result.pairs !== count) throw new Error(`${format}: read ${result.pairs} of ${count}`);
      results.push(result);
    }
    const figures = results.map(({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`);
    console.log(`${format}: ${figures.join('; ')}; time x ${(results[1].seconds / results[0].seconds).toFixed(1)}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
