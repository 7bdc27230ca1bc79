// What an overview needs of packed buckets. A test checks it against the plain sums of `overviewOf`.
import { emptyCell, MEASURES, noCounts, OTHER, type Bucket, type Cell, type Correction } from '../counts/cells.js';
import { labelsAt, rowsWith, type Column, type PackedBucket, type PackedCells } from '../counts/packed-bucket.js';
import type { Dimension, Filter } from './filter.js';
import type { Sums } from './overview.js';
import type { Point } from './shift.js';

/** Far more than a page shows. */
const MOST_CORRECTIONS = 1000;

export function sumsOfPacked(buckets: PackedBucket[], filter: Filter): Sums {
  return {
    points: buckets.map((bucket) => pointOf(bucket, filter)),
    models: buckets.map(({ start, cells }) => ({ start, models: cells.model.names as string[] })),
    crowded: buckets.some(({ cells }) => cells.category.names.includes(OTHER)),
    corrections: () => [{ start: 0, cells: [], corrections: pooledCorrections(buckets, filter) }],
    cellsFor: (dimension, narrowed, since = Infinity) =>
      [buckets.filter(({ start }) => start < since), buckets.filter(({ start }) => start >= since)]
        .filter((side) => side.length > 0)
        .map((side): Bucket => ({ start: side[0].start, cells: pooled(side, dimension, narrowed), corrections: [] })),
  };
}

/** The fewest rows that still have the labels needed. */
function cellsFor({ cells, slotTotals }: PackedBucket, filter: Filter, ranked?: Dimension): PackedCells {
  const needs = (dimension: Dimension): boolean => ranked === dimension || filter[dimension] !== undefined;
  return needs('source') || needs('category') ? cells : slotTotals;
}

function pointOf(bucket: PackedBucket, filter: Filter): Point {
  const [{ start }, cells] = [bucket, cellsFor(bucket, filter)];
  const rows = rowsWith(cells, { ...filter, slot: filter.slot ?? null });
  if (rows.length === 0) return { start, counts: null };
  const counts = noCounts();
  for (const measure of MEASURES) counts[measure] = sumAt(cells.counts[measure], rows);
  return { start, counts };
}

/** One cell for each name of the dimension. Its other labels are those of the first row that went into it. */
function pooled(buckets: PackedBucket[], dimension: Dimension, filter: Filter): Cell[] {
  const wanted = { ...filter, slot: filter.slot ?? null, [dimension]: undefined };
  const places = new Map<string | null, number>();
  const pool: Cell[] = [];
  // For each bucket, its rows and the place in the pool of each.
  const selections = buckets.map((bucket) => {
    const cells = cellsFor(bucket, filter, dimension);
    const rows = rowsWith(cells, wanted);
    const { names, ids } = cells[dimension];
    const [placeOfId, targets] = [new Int32Array(names.length).fill(-1), new Int32Array(rows.length)];
    for (let at = 0; at < rows.length; at++) {
      const id = ids[rows[at]];
      if (placeOfId[id] < 0) {
        if (!places.has(names[id])) {
          const labels = labelsAt(cells, rows[at]);
          places.set(names[id], pool.push(emptyCell(labels, labels.slot)) - 1);
        }
        placeOfId[id] = places.get(names[id])!;
      }
      targets[at] = placeOfId[id];
    }
    return { counts: cells.counts, rows, targets };
  });
  for (const measure of MEASURES) {
    const sums = new Float64Array(pool.length);
    for (const { counts, rows, targets } of selections) addAt(counts[measure], rows, sums, targets);
    pool.forEach((cell, place) => (cell[measure] = sums[place]));
  }
  return pool;
}

// These two are where a view spends its time. As small functions, they are compiled to tight loops.
function sumAt(column: Column, rows: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < rows.length; at++) sum += column[rows[at]];
  return sum;
}

function addAt(column: Column, rows: Int32Array, sums: Float64Array, targets: Int32Array): void {
  for (let at = 0; at < rows.length; at++) sums[targets[at]] += column[rows[at]];
}

/** The commonest, each once and with the filter's own labels. */
function pooledCorrections(buckets: PackedBucket[], filter: Filter): Correction[] {
  const totals = new Map<string, number>();
  for (const { corrections } of buckets) {
    const { changes, counts } = corrections;
    for (const row of rowsWith(corrections, filter)) {
      totals.set(changes[row], (totals.get(changes[row]) ?? 0) + counts[row]);
    }
  }
  const least = Float64Array.from(totals.values()).sort().at(-MOST_CORRECTIONS) ?? 0;
  const commonest: string[] = [];
  totals.forEach((count, change) => count > least && commonest.push(change));
  totals.forEach((count, change) => count === least && commonest.length < MOST_CORRECTIONS && commonest.push(change));

  const { source = '', category = '', model = '' } = filter;
  return commonest.map((change) => {
    const [slot, verdict, from, to] = JSON.parse(change) as [
      string,
      Correction['verdict'],
      string | null,
      string | null,
    ];
    return { source, category, model, slot, verdict, from, to, count: totals.get(change)! };
  });
}
