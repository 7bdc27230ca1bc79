// One change to a record, said in a way that every file format can carry out.
import { L2gaError } from '../util/error.js';

/** A key or an index. A path of them may go on into a string that holds a literal or an MR. */
export type Step = string | number;

export type NewValue = string | NewValue[] | { [key: string]: NewValue };

export type Edit =
  /** An empty `value` clears the place. */
  | { op: 'set'; at: Step[]; value: string }
  /** Takes an entry out of its list or object. */
  | { op: 'remove'; at: Step[] }
  /** Appends to the list at `at` or, with a `key`, to the object. */
  | { op: 'add'; at: Step[]; key?: string; value: NewValue };

/** Why an edit can't be made safely. The value is then left alone, and listed with this reason. */
export function unwritable(reason: string): L2gaError {
  return new L2gaError('unwritable', reason);
}

export const NO_PLACE = 'the record has no place for it';
export const HOLDS_NUMBER = 'its place holds a number';

/** A number that JSON, Python, Ruby and a spreadsheet all spell alike. `007` is a code. */
export function isPlainNumber(value: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value);
}

export function childOf(value: unknown, step: Step): unknown {
  const isInside = typeof value === 'object' && value !== null && Object.hasOwn(value, step);
  return isInside ? (value as Record<Step, unknown>)[step] : undefined;
}

export interface Span {
  start: number;
  end: number;
}

export function spliced(text: string, { start, end }: Span, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** The text without one of a run of entries, and without the separator after it, or before it if it is the last. */
export function withoutEntry(text: string, entries: readonly Span[], index: number): string {
  const [before, entry, after] = [entries[index - 1], entries[index], entries[index + 1]] as (Span | undefined)[];
  if (!entry) throw unwritable(NO_PLACE);
  return spliced(
    text,
    after ? { start: entry.start, end: after.start } : { ...entry, start: before?.end ?? entry.start },
    '',
  );
}
