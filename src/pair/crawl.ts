// Which of two crawls of a product is the newer. Export, the training sample and the dashboard all go by this.
import type { Pair } from './pair.js';

/** Milliseconds since 1970, from ISO 8601 or Unix time; undefined if the pair doesn't say. */
export function crawlTimeOf({ crawledAt = '' }: Pick<Pair, 'crawledAt'>): number | undefined {
  if (/^\d{10}(\.\d+)?$/.test(crawledAt)) return Math.round(Number(crawledAt) * 1000);
  if (/^\d{13}$/.test(crawledAt)) return Number(crawledAt);
  // A time with no zone would be read as local, and so differ between machines.
  const isZoneless = /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(crawledAt);
  return Date.parse(isZoneless ? `${crawledAt}Z` : crawledAt) || undefined;
}

/** Positive if `one` is the newer time, negative if the older. At 0 the times don't tell, and the later arrival wins. */
export function compareCrawls(one: number | undefined, other: number | undefined): number {
  return one === undefined || other === undefined ? 0 : one - other;
}

/** `compareCrawls` for a script that Redis runs, where the choice and the write must be one step. */
export const COMPARE_CRAWLS_LUA =
  'local function compareCrawls(one, other) return one and other and one - other or 0 end';
