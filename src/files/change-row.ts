// A change as a row of the changes CSV or the questions CSV. `answers-table.ts` reads it back.
import type { Change } from '../pair/change.js';
import type { CleanedPair, Evidence, Finding } from '../pair/finding.js';

/** A change to a pair, exactly as it was written. */
export interface KeyedChange extends Change {
  id: string;
  source: string;
}

const CONTEXT_CHARACTERS = 40;

/**
 * `proposed` is a copy of `after`. A spreadsheet that makes a date of one makes it of both, so they differ only by an
 * edit. `key` holds the change in a form that it leaves alone.
 */
export function cellsOf({ id, source = '', text }: CleanedPair, finding: Finding): Record<string, string> {
  const { slot, verdict, tableValue, textValue, evidence, confidence, applied, reason, reasons } = finding;
  const after = textValue ?? '';
  return {
    ...{ id, source, slot, verdict, before: tableValue ?? '', after, confidence: confidence.toFixed(3) },
    evidence: evidence[0]?.text ?? '',
    context: evidence.length > 0 ? contextOf(text, evidence[0]) : '',
    applied: applied ? 'yes' : 'no',
    note: reason ?? reasons?.join('; ') ?? '',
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
export function contextOf(text: string, { start, end }: Evidence, around = CONTEXT_CHARACTERS): string {
  const points = [...text];
  const part = (from: number, to: number): string => points.slice(Math.max(0, from), to).join('');
  const before = (start > around ? '…' : '') + part(start - around, start);
  const after = part(end, end + around) + (end + around < points.length ? '…' : '');
  return `${before}[${part(start, end)}]${after}`.replace(/\s+/g, ' ');
}
