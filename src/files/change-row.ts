// A change as a row of the changes CSV or the questions CSV. `answers-table.ts` reads it back.
import type { Change } from '../pair/change.js';
import { excerptsOf, type Excerpter } from '../pair/excerpt.js';
import type { CleanedPair, Evidence, Finding } from '../pair/finding.js';

/** A change to a pair, exactly as it was written. */
export interface KeyedChange extends Change {
  id: string;
  source: string;
}

const CONTEXT_CHARACTERS = 40;

/**
 * Spreadsheets rewrite cells: `10-12` becomes a date. `proposed` is a copy of `after` that is rewritten in the same way,
 * so the two differ only if a person edited `after`. `key` is the change in base64, which no spreadsheet rewrites.
 * For several findings of one pair, make `excerpt` once.
 */
export function cellsOf(
  { id, source = '', text }: CleanedPair,
  finding: Finding,
  excerpt = excerptsOf(text),
): Record<string, string> {
  const { slot, verdict, tableValue, textValue, evidence, confidence, applied, reason, reasons } = finding;
  const after = textValue ?? '';
  return {
    ...{ id, source, slot, verdict, before: tableValue ?? '', after, confidence: confidence.toFixed(3) },
    evidence: evidence[0]?.text ?? '',
    context: evidence.length > 0 ? contextOf(excerpt, evidence[0]) : '',
    applied: applied ? 'yes' : 'no',
    note: [reason ?? [], reasons ?? []].flat().join('; '),
    decision: '',
    proposed: after,
    key: Buffer.from(JSON.stringify([source, id, slot, verdict, tableValue, textValue])).toString('base64url'),
  };
}

/** Undefined for a cell that is not such a key. */
export function changeInKey(key: string): KeyedChange | undefined {
  try {
    const fields = JSON.parse(Buffer.from(key, 'base64url').toString()) as (string | null)[];
    const [source, id, slot, verdict, before, after] = fields;
    const isWhole =
      fields.length === 6 && fields.every((each, at) => typeof each === 'string' || (at > 3 && each === null));
    return isWhole ? ({ source, id, slot, verdict, before, after } as KeyedChange) : undefined;
  } catch {
    return undefined;
  }
}

/** The evidence in brackets, with the words around it. */
export function contextOf(excerpt: Excerpter, evidence: Evidence, around = CONTEXT_CHARACTERS): string {
  const { before, words, after } = excerpt(evidence, around);
  return `${before}[${words}]${after}`.replace(/\s+/g, ' ');
}
