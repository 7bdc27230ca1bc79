import type { Finding, NoiseVerdict } from './finding.js';
import { slotKey } from './slot-name.js';

/** What a finding would do to its MR. `before` is null for an addition, and `after` for a drop. */
export interface Change {
  slot: string;
  verdict: NoiseVerdict;
  before: string | null;
  after: string | null;
}

/** A change as a model proposes it. */
export interface Proposal extends Change {
  confidence: number;
  /** The words of the text that led to it. */
  evidence?: string;
}

/** Undefined for a finding that proposes no change. */
export function proposalOf(finding: Finding): Proposal | undefined {
  const { slot, verdict, tableValue: before, textValue: after, confidence, evidence } = finding;
  if (verdict === 'supported' || verdict === 'unchecked') return undefined;
  return { slot, verdict, before, after, confidence, evidence: evidence[0]?.text };
}

/** Equal for `32 GB` and `32gb`. */
export function valueKey(value: string | null | undefined): string {
  return (value ?? '').normalize('NFKC').toLowerCase().replace(/\s+/g, '');
}

/** Names a change to a pair, whichever model proposes it. */
export function changeKey(pair: { source?: string; id: string }, { slot, before, after }: Change): string {
  return JSON.stringify([pair.source ?? '', pair.id, slotKey(slot), valueKey(before), valueKey(after)]);
}

/** The pair's id in a `changeKey`; undefined for any other text. */
export function idInKey(key: string): string | undefined {
  try {
    return (JSON.parse(key) as string[])[1];
  } catch {
    return undefined;
  }
}
