import { STATUSES } from '../../pair/finding-status.js';
import type { Scope } from '../counts/cells.js';

/** Pairs that are noisy or changed, or changes that were found or have a status. docs/glossary.md defines each. */
export const SHOWS = ['noisy', 'changed', 'found', ...STATUSES] as const;
export type Show = (typeof SHOWS)[number];

export const DIMENSIONS = ['source', 'category', 'slot', 'model'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** What a visitor is looking at. It travels as the query string of both the page and its requests. */
export interface Filter extends Partial<Record<Dimension, string>> {
  period?: string;
  /** The moment that rankings by change compare across. */
  since?: string;
  /** An incident's times in milliseconds, as `START-END`, with no end while it is open. */
  during?: string;
  /** These four narrow the pairs to one of `SHOWS`, to one kind of finding, or to one correction. */
  show?: string;
  verdict?: string;
  from?: string;
  to?: string;
  /** The dimension whose ranking is wanted whole, however long. */
  whole?: string;
}

export function inScope({ source, category, model }: Scope, filter: Filter): boolean {
  return (
    (filter.source ?? source) === source &&
    (filter.category ?? category) === category &&
    (filter.model ?? model) === model
  );
}

/** Without the part that asks for certain findings. */
export function scopeIn(filter: Filter): Filter {
  return { ...filter, show: undefined, verdict: undefined, from: undefined, to: undefined, during: undefined };
}

/** Whether it asks for certain findings, and not for every pair of a scope. */
export function isByFinding({ show, verdict, from, to }: Filter): boolean {
  return (show ?? verdict ?? from ?? to) !== undefined;
}

/** All of time, if the filter has no `during` or one that can't be read. */
export function timesOf({ during = '' }: Filter): { start: number; end: number } {
  const [, start, end] = /^(\d{1,15})-(\d{0,15})$/.exec(during) ?? [];
  return { start: start ? Number(start) : -Infinity, end: end ? Number(end) : Infinity };
}
