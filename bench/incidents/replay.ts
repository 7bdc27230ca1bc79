// A dashboard's counts and its looks for incidents, on a simulated clock and with no Kafka or Redis.
import { BucketCounts } from '../../src/dashboard/counts/bucket-counts.js';
import { pack, type PackedBucket } from '../../src/dashboard/counts/packed-bucket.js';
import { bucketStart, FINEST_STEP, RETENTION } from '../../src/dashboard/counts/periods.js';
import type { Incident } from '../../src/dashboard/incidents/incident.js';
import { IncidentTracker } from '../../src/dashboard/incidents/tracker.js';
import type { CleanedPair } from '../../src/pair/finding.js';

export const LOOK_DELAY = 5000;

export class Replay {
  now = Date.UTC(2026, 0, 5, 9);
  incidents: Incident[] = [];
  #tracker = new IncidentTracker([]);
  /** By width: the bucket that is being filled, and the earlier ones by their starts. */
  #open = new Map<number, { start: number; counts: BucketCounts }>();
  #closed = new Map([...RETENTION.keys()].map((step) => [step, new Map<number, PackedBucket>()]));

  /** A copy that can go another way from here. It starts as a dashboard does after a restart. */
  fork(): Replay {
    const copy = Object.assign(new Replay(), { now: this.now, incidents: this.incidents });
    copy.#tracker = new IncidentTracker(this.incidents);
    for (const [step, { start, counts }] of this.#open) {
      copy.#open.set(step, { start, counts: new BucketCounts().merge(counts) });
    }
    for (const [step, buckets] of this.#closed) copy.#closed.set(step, new Map(buckets));
    return copy;
  }

  /** Counts the pairs of the next ten seconds. */
  tick(pairs: CleanedPair[]): void {
    let added = new BucketCounts();
    for (const pair of pairs) added.add(pair);
    // Incidents don't read corrections, and ranking them would take most of the time.
    added = BucketCounts.of({ cells: added.cells, corrections: [] });
    for (const [step, retention] of RETENTION) {
      const start = bucketStart(this.now, step);
      if (!this.#open.has(step)) this.#open.set(step, { start, counts: new BucketCounts() });
      const { counts } = this.#open.get(step)!;
      counts.merge(added);
      if (this.now + FINEST_STEP < start + step) continue;
      this.#open.delete(step);
      this.#closed.get(step)!.set(start, pack({ start, cells: counts.cells, corrections: [] }));
      this.#closed.get(step)!.delete(start - retention - step);
    }
    this.now += FINEST_STEP;
  }

  /** As the dashboard does, some seconds into each bucket. */
  async look(): Promise<Incident[]> {
    const read = (step: number, starts: number[]) =>
      starts.flatMap((start) => this.#closed.get(step)!.get(start) ?? []);
    return (this.incidents = await this.#tracker.look(read, this.now + LOOK_DELAY));
  }
}
