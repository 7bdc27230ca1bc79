// What an overview needs of packed buckets. A test checks it against the plain sums of `overviewOf`.
import { emptyCell, MEASURES, noCounts, OTHER, type Bucket, type Cell, type Correction } from '../counts/cells.js';
import { labelsAt, rowsWith, type PackedBucket } from '../counts/packed-bucket.js';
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

function pointOf({ start, cells }: PackedBucket, filter: Filter): Point {
  const rows = rowsWith(cells, { ...filter, slot: filter.slot ?? null });
  if (rows.length === 0) return { start, counts: null };
  const counts = noCounts();
  for (const measure of MEASURES) {
    const column = cells.counts[measure];
    counts[measure] = rows.reduce((sum, row) => sum + column[row], 0);
  }
  return { start, counts };
}

/** One cell for each name of the dimension. Its other labels are those of the first row that went into it. */
function pooled(buckets: PackedBucket[], dimension: Dimension, filter: Filter): Cell[] {
  const wanted = { ...filter, slot: filter.slot ?? null, [dimension]: undefined };
  const byName = new Map<string | null, { cell: Cell; sums: Float64Array }>();
  for (const { cells } of buckets) {
    const rows = rowsWith(cells, wanted);
    if (rows.length === 0) continue;
    const { names, ids } = cells[dimension];
    const sumsOfId = new Array<Float64Array | undefined>(names.length);
    for (const row of rows) {
      if (sumsOfId[ids[row]]) continue;
      const name = names[ids[row]];
      if (!byName.has(name)) {
        const labels = labelsAt(cells, row);
        byName.set(name, { cell: emptyCell(labels, labels.slot), sums: new Float64Array(MEASURES.length) });
      }
      sumsOfId[ids[row]] = byName.get(name)!.sums;
    }
    const targets = rows.map((row) => sumsOfId[ids[row]]!);
    for (const [place, measure] of MEASURES.entries()) {
      const column = cells.counts[measure];
      for (let at = 0; at < rows.length; at++) {
        const count = column[rows[at]];
        if (count > 0) targets[at][place] += count;
      }
    }
  }
  return [...byName.values()].map(({ cell, sums }) => {
    MEASURES.forEach((measure, place) => (cell[measure] = sums[place]));
    return cell;
  });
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
