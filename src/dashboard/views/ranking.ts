import { addCounts, noCounts, type Bucket, type Cell, type Change, type Counts } from '../counts/cells.js';
import { inScope, type Dimension, type Filter } from './filter.js';
import type { Shift } from './shift.js';
import { plausibleShare } from './statistics.js';

export interface Ranked {
  name: string;
  total: Counts;
  before: Counts;
  after: Counts;
  /**
   * Its part in the shift, in noisy pairs: the rows add up to how many more there were than the earlier rate would
   * have given. A source has a part by getting noisier, and also by being noisy and sending more.
   */
  excess: number;
}

export interface CommonCorrection extends Change {
  count: number;
}

const CORRECTIONS_SHOWN = 50;

/** Pairs are counted once whole and once for each slot, so a view takes one kind of cell or the other. */
export function isSelected(cell: Cell, filter: Filter): boolean {
  return cell.slot === (filter.slot ?? null) && inScope(cell, filter);
}

/** Noisiest first. A dimension's own filter is left out, so that the chosen one stands among the others. */
export function rank(buckets: Bucket[], dimension: Dimension, filter: Filter, shift: Shift | null): Ranked[] {
  const others = { ...filter, [dimension]: undefined };
  const rows = new Map<string, Ranked>();
  for (const { start, cells } of buckets) {
    for (const cell of cells) {
      const name = cell[dimension];
      if (name === null || !(dimension === 'slot' ? inScope(cell, others) : isSelected(cell, others))) continue;
      let row = rows.get(name);
      if (!row) rows.set(name, (row = { name, total: noCounts(), before: noCounts(), after: noCounts(), excess: 0 }));
      addCounts(row.total, cell);
      if (shift) addCounts(start < shift.since ? row.before : row.after, cell);
    }
  }

  const ranked = [...rows.values()];
  const before = ranked.reduce((sum, row) => addCounts(sum, row.before), noCounts());
  const after = ranked.reduce((sum, row) => addCounts(sum, row.after), noCounts());
  if (before.pairs > 0) {
    const aboveUsual = ({ noisy, pairs }: Counts): number => noisy - (pairs * before.noisy) / before.pairs;
    for (const row of ranked)
      row.excess = aboveUsual(row.after) - (aboveUsual(row.before) * after.pairs) / before.pairs;
  }
  const leastRate = ({ total }: Ranked): number => plausibleShare(total.noisy, total.pairs).low;
  return ranked.sort((a, b) => leastRate(b) - leastRate(a) || a.name.localeCompare(b.name));
}

export function commonestCorrections(buckets: Bucket[], filter: Filter): CommonCorrection[] {
  const common = new Map<string, CommonCorrection>();
  for (const correction of buckets.flatMap(({ corrections }) => corrections)) {
    const { slot, verdict, from, to, count } = correction;
    if (!inScope(correction, filter) || (filter.slot ?? slot) !== slot || (filter.to ?? to) !== to) continue;
    const key = JSON.stringify([slot, from, to]);
    common.set(key, { slot, verdict, from, to, count: count + (common.get(key)?.count ?? 0) });
  }
  return [...common.values()].sort((a, b) => b.count - a.count).slice(0, CORRECTIONS_SHOWN);
}
