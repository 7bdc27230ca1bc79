import { VERDICTS, type CleanedPair, type Verdict } from '../pair/finding.js';
import { STATUSES, statusOf, type Status } from '../pair/finding-status.js';

/** Findings. Each is counted under its verdict, and a change under its status too. */
export type SlotCounts = Record<Verdict | Status, number>;

/** Counts of cleaned pairs, which a child makes so that its parent need not parse them. */
export interface FindingCounts {
  pairs: number;
  noisy: number;
  changed: number;
  slots: Map<string, SlotCounts>;
}

const COUNTED = [...VERDICTS, ...STATUSES] as const;

export function countFindings(cleaned: readonly CleanedPair[]): FindingCounts {
  const total: FindingCounts = { pairs: cleaned.length, noisy: 0, changed: 0, slots: new Map() };
  for (const { noisy, changed, findings, policy } of cleaned) {
    if (noisy) total.noisy++;
    if (changed) total.changed++;
    for (const finding of findings) {
      const counts = countsOf(total, finding.slot);
      const status = statusOf(finding, policy);
      counts[finding.verdict]++;
      if (status) counts[status]++;
    }
  }
  return total;
}

export function addCounts(total: FindingCounts, part: FindingCounts): void {
  total.pairs += part.pairs;
  total.noisy += part.noisy;
  total.changed += part.changed;
  for (const [slot, counts] of part.slots) {
    const sum = countsOf(total, slot);
    for (const key of COUNTED) sum[key] += counts[key];
  }
}

function countsOf({ slots }: FindingCounts, slot: string): SlotCounts {
  let counts = slots.get(slot);
  if (!counts) {
    counts = {
      supported: 0,
      contradicted: 0,
      missing: 0,
      unmentioned: 0,
      unchecked: 0,
      applied: 0,
      open: 0,
      declined: 0,
    };
    slots.set(slot, counts);
  }
  return counts;
}
