import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PackedBucket } from '../counts/packed-bucket.js';
import { finestHistory, PERIODS } from '../counts/periods.js';
import { excessOf, type Incident } from './incident.js';
import { IncidentSearch } from './search.js';

export const INCIDENTS_KEPT = { count: 500, ms: PERIODS['90d'].length };
/** A pair is counted a moment after it was cleaned, so a bucket goes on filling after its end. */
const FILLING_MS = 3000;
/** The whole history is read again this soon if pairs have come late, and this soon in any case. */
const REREAD_MS = { ifLate: 60_000, always: 3600_000 };

export type BucketReader = (step: number, starts: number[]) => Promise<PackedBucket[]> | PackedBucket[];

/** Keeps the incidents up to date. Most looks read only the buckets that have ended since the last. */
export class IncidentTracker {
  #incidents: Incident[];
  #search?: { search: IncidentSearch; madeAt: number; readTo: number; pairs: number };

  /** `known` is what an earlier tracker found. */
  constructor(known: Incident[]) {
    this.#incidents = known;
  }

  async look(read: BucketReader, now: number): Promise<Incident[]> {
    const history: { bucket: PackedBucket; step: number }[] = [];
    for (const { step, starts } of finestHistory(now)) {
      const ended = starts.filter((start) => start + step + FILLING_MS <= now);
      for (const bucket of await read(step, ended)) if (bucket.pairs > 0) history.push({ bucket, step });
    }

    const last = this.#search;
    const pairsThen = history.reduce(
      (sum, { bucket }) => sum + (last && bucket.start < last.readTo ? bucket.pairs : 0),
      0,
    );
    const isLate = pairsThen !== last?.pairs;
    const isStale = !last || now - last.madeAt >= (isLate ? REREAD_MS.ifLate : REREAD_MS.always);
    const current = isStale ? { search: new IncidentSearch(this.#incidents), madeAt: now, readTo: 0, pairs: 0 } : last;
    this.#search = current;
    for (const [place, { bucket, step }] of history.entries()) {
      if (bucket.start < current.readTo) continue;
      current.search.add(bucket, step);
      current.readTo = bucket.start + step;
      current.pairs += bucket.pairs;
      if (place < history.length - 1) await nextTurn();
    }

    return (this.#incidents = current.search.incidents
      .filter(({ lastAt }) => lastAt > now - INCIDENTS_KEPT.ms)
      .sort((a, b) => Number(!b.end) - Number(!a.end) || b.since - a.since || excessOf(b) - excessOf(a))
      .slice(0, INCIDENTS_KEPT.count));
  }
}
