/** A page renews its lease every few seconds. This outlasts a few missed renewals. */
const LEASE_MS = 15_000;

/** Which reviewer has which question on the screen, so that no two are asked the same. */
export class Leases {
  readonly #held = new Map<string, { key: string; until: number }>();

  /** The keys of the questions that others have. */
  heldFrom(reviewer: string, now = Date.now()): Set<string> {
    for (const [holder, { until }] of this.#held) if (until <= now) this.#held.delete(holder);
    return new Set([...this.#held].filter(([holder]) => holder !== reviewer).map(([, { key }]) => key));
  }

  /** A reviewer has one question at most. With no key, gives it up. */
  hold(reviewer: string, key: string | undefined, now = Date.now()): void {
    if (key === undefined) this.#held.delete(reviewer);
    else this.#held.set(reviewer, { key, until: now + LEASE_MS });
  }
}
