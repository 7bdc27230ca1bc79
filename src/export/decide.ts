// Which findings a corpus believes.
import { applyRulesOf, reachesThreshold } from '../clean/refine.js';
import type { CleanedPair, Finding, NoiseVerdict, Thresholds } from '../pair/finding.js';
import { isAccepted, isFound, isReviewed, REASONS } from '../pair/finding-status.js';
import { mrOf } from '../pair/mr.js';
import type { ExportOptions } from './options.js';

/** To a generator, a wrong MR that is left costs as much as a right one that is spoiled. */
const EVEN_ODDS: Thresholds = { contradicted: 0.5, missing: 0.5, unmentioned: 0.5 };

/** The record's findings, applied by an answer, or by `--min-confidence`, or by the user's rules, or at even odds. */
export function decidedFindings(cleaned: CleanedPair, { policy, minConfidence }: ExportOptions): Finding[] {
  const { apply, thresholds, slotThresholds } = cleaned;
  const rules = applyRulesOf(
    { policy, apply, slotThresholds, thresholds: { ...EVEN_ODDS, ...thresholds } },
    (slot) => slot,
  );
  const isApplied = (finding: Finding): boolean => {
    const { verdict, confidence, applied, reason } = finding;
    if (!isFound(finding, policy)) return false;
    if (isReviewed(finding)) return isAccepted(finding);
    if (minConfidence !== undefined) return confidence >= minConfidence;
    // A record of schema version 1 has no rules, so only its `applied` tells what its user set.
    const hidesRules = !(cleaned.schemaVersion > 1) && isFound(finding, cleaned.policy);
    const hasOtherCause = !!reason && reason !== REASONS.heldBack;
    if (hidesRules || hasOtherCause) return applied;
    return rules.mayApply[verdict as NoiseVerdict] && reachesThreshold(finding, rules);
  };
  const { act, items } = mrOf(cleaned);
  // What an act or a triple leaves unstated is judged when it is cleaned, by rules of its own.
  const isTable = act === undefined && items[0]?.subject === undefined;
  return cleaned.findings.map((finding) => {
    if (isApplied(finding)) return { ...finding, applied: true };
    const drop = isTable ? dropImpliedBy(finding) : undefined;
    return drop && isApplied(drop) ? { ...drop, applied: true } : { ...finding, applied: false };
  });
}

/** A contradiction is found only if it is likelier than that the item is stated. So a doubtful one says that the item is not. */
function dropImpliedBy(finding: Finding): Finding | undefined {
  const { verdict, confidence, reason } = finding;
  if (verdict !== 'contradicted' || reason || confidence >= EVEN_ODDS.contradicted) return undefined;
  return {
    ...finding,
    verdict: 'unmentioned',
    textValue: null,
    evidence: [],
    confidence: 1 - confidence,
    applied: false,
  };
}
