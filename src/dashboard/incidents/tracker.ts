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
/** Where that takes seconds, it waits longer, so as to take at most this share of the time. */
const REREAD_SHARE = 1 / 50;

interface Pass {
  search: IncidentSearch;
  madeAt: number;
  /** How long its first reading took. */
  tookMs?: number;
  readTo: number;
  pairs: number;
}

type History = { bucket: PackedBucket; step: number }[];

export type BucketReader = (step: number, starts: number[]) => Promise<PackedBucket[]> | PackedBucket[];

/** Keeps the incidents up to date. Most looks read only the buckets that have ended since the last. */
export class IncidentTracker {
  #incidents: Incident[];
  #pass?: Pass;

  /** `known` is what an earlier tracker found. */
  constructor(known: Incident[]) {
    this.#incidents = known;
  }

  async look(read: BucketReader, now: number): Promise<Incident[]> {
    const history: History = [];
    for (const { step, starts } of finestHistory(now)) {
      const ended = starts.filter((start) => start + step + FILLING_MS <= now);
      for (const bucket of await read(step, ended)) if (bucket.pairs > 0) history.push({ bucket, step });
    }

    if (!this.#pass || isStale(this.#pass, history, now)) {
      this.#pass = { search: new IncidentSearch(this.#incidents), madeAt: now, readTo: 0, pairs: 0 };
    }
    const [pass, startedAt] = [this.#pass, performance.now()];
    for (const { bucket, step } of history) {
      if (bucket.start < pass.readTo) continue;
      pass.search.add(bucket, step);
      pass.readTo = bucket.start + step;
      pass.pairs += bucket.pairs;
      await nextTurn();
    }
    pass.tookMs ??= performance.now() - startedAt;

    return (this.#incidents = pass.search.incidents
      .filter(({ lastAt }) => lastAt > now - INCIDENTS_KEPT.ms)
      .sort((a, b) => Number(!b.end) - Number(!a.end) || b.since - a.since || excessOf(b) - excessOf(a))
      .slice(0, INCIDENTS_KEPT.count));
  }
}

function isStale({ madeAt, tookMs = 0, readTo, pairs }: Pass, history: History, now: number): boolean {
  const pairsNow = history.reduce((sum, { bucket }) => sum + (bucket.start < readTo ? bucket.pairs : 0), 0);
  return now - madeAt >= Math.max(pairsNow === pairs ? REREAD_MS.always : REREAD_MS.ifLate, tookMs / REREAD_SHARE);
}
