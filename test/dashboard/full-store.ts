import { bucketWrites } from '../../src/dashboard/live/bucket-fields.js';
import type { CountStore } from '../../src/dashboard/live/count-store.js';
import { Counter } from '../../src/dashboard/live/counter.js';
import type { Changes } from '../../src/dashboard/counts/bucket-counts.js';
import { cellKey, correctionKey, emptyCell, MEASURES } from '../../src/dashboard/counts/cells.js';
import { bucketStart, RETENTION } from '../../src/dashboard/counts/periods.js';
import { seededRandom } from '../../src/util/random.js';
import { refined, times } from './records.js';

export const SOURCES = 100;
const [CATEGORIES, SLOTS, DAYS] = [5, 300, 30];
/** As many as a bucket takes. */
const [SLOT_CELLS, CORRECTIONS] = [6000, 1000];

/**
 * Fills a store as 30 days of 100 busy sources would, with every bucket at its limit of slot cells and corrections.
 * Buckets are written whole, since counting that many pairs would take hours. `variety` is how many of each width
 * differ; the others are copies. Gives the pairs in one bucket of each width.
 */
export async function fillBuckets(store: CountStore, variety = Infinity): Promise<Map<number, number>> {
  const { state } = await store.snapshot();
  const random = seededRandom(1);
  const pairsIn = new Map<number, number>();
  for (const [step, retention] of RETENTION) {
    // One pair a second from each source.
    const pairs = Math.ceil(step / 1000 / CATEGORIES);
    pairsIn.set(step, pairs * CATEGORIES * SOURCES);
    const keyAt = (age: number) => store.key(state, 'bucket', step, bucketStart(Date.now(), step) - age * step);
    const keys = times(Math.min(retention, DAYS * 86_400_000) / step, keyAt);
    for (const [age, key] of keys.entries()) {
      if (age >= variety) {
        await store.redis.copy(keys[age % variety], key);
        continue;
      }
      const rows: Changes = new Map();
      const scopeOf = (n: number) => ({
        source: `shop-${n % SOURCES}.example.com`,
        category: `Category ${Math.floor(n / SOURCES) % CATEGORIES}`,
        model: '0123456789ab',
      });
      const slot = () => `Attribute name ${Math.floor(random() * SLOTS)}`;
      for (let n = 0; rows.size < SOURCES * CATEGORIES + SLOT_CELLS; n++) {
        const cell = emptyCell(scopeOf(n), n < SOURCES * CATEGORIES ? null : slot());
        // About 5% of the pairs for every measure, so that no column is empty.
        for (const measure of MEASURES) cell[measure] = Math.floor((0.04 + 0.02 * random()) * pairs + random());
        cell.pairs = cell.itemised = pairs;
        rows.set(cellKey(cell), cell);
      }
      for (let n = 0; n < CORRECTIONS; n++) {
        const [from, to] = times(2, () => `${Math.floor(random() * 1000)} units`);
        const correction = { ...scopeOf(n), slot: slot(), verdict: 'contradicted' as const, from, to, count: 1 };
        rows.set(correctionKey(correction), correction);
      }
      await store.redis.hset(key, ...bucketWrites(key, rows).flatMap((write) => write.slice(2)));
    }
  }
  return pairsIn;
}

/** Counts pairs of so many kinds that the sample is full. */
export async function fillSample(store: CountStore, count = 30_000): Promise<void> {
  const counter = await Counter.open(store);
  const text = `💻 Acme laptop, 32GB RAM. ${'It has more words. '.repeat(60)}`;
  for (let first = 0; first < count; first += 1000) {
    const pairOf = (n: number) => {
      const scope = { source: `shop-${n % SOURCES}.example.com`, category: `Category ${Math.floor(n / SOURCES) % 20}` };
      return refined(n, { ...scope, text, ram: Math.floor(n / 2000) % 2 ? `${n} GB` : '32 GB' });
    };
    await counter.count({ records: times(1000, pairOf, first), unreadable: [], deadLetters: [], offsets: {} });
  }
}
