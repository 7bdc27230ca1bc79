import { type Biases, steeringOf } from '../clean/biases.js';
import { type ApplyRules, reapply } from '../clean/refine.js';
import { REPORT_AT } from '../clean/verdicts.js';
import { proposalOf } from '../pair/change.js';
import type { CleanedPair, Finding } from '../pair/finding.js';

/**
 * A pair under review, as what the answers teach makes it. `proposed` lists changes of low confidence too, and `plain`
 * is the same pair cleaned as usual. Only changes that the review could ask about are applied, so its audit covers all.
 */
export function relisted(proposed: CleanedPair, plain: CleanedPair, biases: Biases, rules: ApplyRules): CleanedPair {
  const isBelieved = (finding: Finding): boolean => {
    const proposal = proposalOf(finding);
    return proposal !== undefined && proposal.confidence >= rules.threshold(proposal.slot, proposal.verdict);
  };
  const findings = proposed.findings.flatMap((finding): Finding[] => {
    const proposal = proposalOf(finding);
    if (!proposal) return [finding];
    const confidence = steeringOf(biases)(proposal, proposal.confidence);
    const taught = { ...finding, confidence };
    if (Math.max(confidence, proposal.confidence) >= REPORT_AT || isBelieved(taught)) return [taught];
    return plain.findings.filter(({ item }) => item !== null && item === finding.item);
  });
  const isApplied = (finding: Finding): boolean => isBelieved(finding) && rules.mayApply[proposalOf(finding)!.verdict];
  return reapply({ ...proposed, findings }, isApplied, isBelieved);
}
