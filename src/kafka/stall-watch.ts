import type { PartitionLag } from './admin.js';

export type Backlog = Pick<PartitionLag, 'partition' | 'committed' | 'high' | 'lag'> & { topic: string };

interface PartitionProgress {
  committed?: string;
  high: string;
  /** Since when it has had lag and no new commit. */
  since: number;
  /** Whether that has lasted through a restart of the consumer. */
  hasStalled: boolean;
}

/**
 * Tells when a consumer has lag and makes no progress, whatever the cause. It goes by the group's committed offsets,
 * so it trusts nothing that the consumer says of itself. The first stall calls for a new consumer, and another before
 * there has been progress for a new process.
 */
export class StallWatch {
  /** Since the process began. */
  stalls = 0;
  #stallsInARow = 0;
  #problem?: string;
  #lastOutage = -Infinity;
  #marks = new Map<string, PartitionProgress>();

  constructor(readonly timeoutMs: number) {}

  /** Undefined unless it is stalled. */
  get problem(): string | undefined {
    return this.#problem;
  }

  /** For the liveness probe. A process that is waiting for a server, and says so, would gain nothing by a restart. */
  whyDead(now = Date.now()): string | undefined {
    const isWaiting = now - this.#lastOutage < this.timeoutMs;
    return this.#stallsInARow > 1 && !isWaiting ? `${this.#problem}, and a new consumer did not help` : undefined;
  }

  noteOutage(now = Date.now()): void {
    this.#lastOutage = now;
  }

  /** For when Kafka can't be asked. That time is not held against the consumer. */
  noteUnknownLag(now = Date.now()): void {
    this.noteOutage(now);
    for (const mark of this.#marks.values()) mark.since = now;
  }

  /** Takes the lag of the consumer's own partitions. Returns the problem if it is time to restart the consumer. */
  observe(backlogs: readonly Backlog[], now = Date.now()): string | undefined {
    const last = this.#marks;
    const hasMoved = (each: Backlog): boolean => each.committed !== last.get(keyOf(each))?.committed;
    // A fetch has room for only some partitions, so while one is catching up, another may only be waiting for its turn.
    const isBusy = backlogs.some(
      (each) => hasMoved(each) && Number(each.committed) < Number(last.get(keyOf(each))?.high),
    );
    const waiting = backlogs.filter(({ lag }) => lag > 0);
    this.#marks = new Map(
      waiting.map((each) => {
        const kept = isBusy || hasMoved(each) ? undefined : last.get(keyOf(each));
        // A restart may assign other partitions. They count as stalled too, until their offsets move.
        const hasStalled = kept?.hasStalled ?? (this.#stallsInARow > 0 && !last.has(keyOf(each)) && !isBusy);
        return [keyOf(each), { committed: each.committed, high: each.high, since: kept?.since ?? now, hasStalled }];
      }),
    );
    if (![...this.#marks.values()].some((mark) => mark.hasStalled))
      [this.#stallsInARow, this.#problem] = [0, undefined];

    const stuck = waiting.find((each) => now - this.#marks.get(keyOf(each))!.since >= this.timeoutMs);
    if (!stuck) return undefined;
    for (const mark of this.#marks.values()) Object.assign(mark, { since: now, hasStalled: true });
    this.stalls++;
    this.#stallsInARow++;
    const { topic, partition, lag } = stuck;
    const time = `${this.timeoutMs / 1000} s`;
    return (this.#problem = `Stalled: partition ${partition} of ${topic} has a lag of ${lag}, and no progress in ${time}`);
  }
}

function keyOf({ topic, partition }: Backlog): string {
  return `${topic}:${partition}`;
}
