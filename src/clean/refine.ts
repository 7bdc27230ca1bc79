import { slotKey } from '../pair/slot-name.js';
import type { CleanedPair, Finding, NoiseVerdict } from '../pair/finding.js';
import type { Item } from '../pair/pair.js';
import { type CleanOptions, DEFAULT_THRESHOLDS } from './options.js';

/** The `reason` of a finding that answers have decided. */
export const REVIEW_REASONS = {
  accepted: 'accepted in review',
  corrected: 'corrected in review',
  rejected: 'rejected in review',
  conflict: 'the answers in review conflict',
  locked: 'the slot was locked in review',
};

/** Such a finding outranks every threshold. A change with any other `reason` is held back, whatever its confidence. */
export function isAcceptedInReview({ reason }: Finding): boolean {
  return reason === REVIEW_REASONS.accepted || reason === REVIEW_REASONS.corrected;
}

/** The MR with its applied findings carried out. Items keep their order, and added ones come last. */
export function refinedMrOf(mr: readonly Item[], findings: readonly Finding[]): Item[] {
  const refined: (Item | null)[] = [...mr];
  for (const { applied, item, slot, textValue } of findings) {
    if (applied) refined[item ?? refined.length] = textValue === null ? null : { slot, value: textValue };
  }
  return refined.filter((item) => item !== null);
}

/** The user's thresholds, and the kinds of finding that may be applied. */
export interface ApplyRules {
  threshold: (slot: string, verdict: NoiseVerdict) => number;
  mayApply: Record<NoiseVerdict, boolean>;
}

export function applyRulesOf(options: CleanOptions, keyOf: (slot: string) => string = slotKey): ApplyRules {
  const { policy = 'text', apply = 'all', thresholds, slotThresholds = {} } = options;
  const bySlot = new Map(Object.entries(slotThresholds).map(([slot, ofSlot]) => [keyOf(slot), ofSlot]));
  return {
    threshold: (slot, verdict) =>
      bySlot.get(keyOf(slot))?.[verdict] ?? thresholds?.[verdict] ?? DEFAULT_THRESHOLDS[verdict],
    mayApply: {
      missing: apply !== 'none',
      contradicted: apply === 'all',
      unmentioned: apply === 'all' && policy === 'text',
    },
  };
}

/**
 * The same findings under another decision on which are applied. `isBelieved` says which reach their threshold, for
 * `noisy`: under `--apply none` a pair can be noisy and unchanged.
 */
export function reapply<T extends CleanedPair>(
  cleaned: T,
  isApplied: (finding: Finding) => boolean,
  isBelieved: (finding: Finding) => boolean = ({ applied }) => applied,
): T {
  const findings = cleaned.findings.map((finding) => ({ ...finding, applied: isApplied(finding) }));
  return {
    ...cleaned,
    findings,
    refinedMr: refinedMrOf(cleaned.mr, findings),
    noisy: findings.some((each) => (each.verdict === 'contradicted' || each.verdict === 'missing') && isBelieved(each)),
    changed: findings.some(({ applied }) => applied),
  };
}
