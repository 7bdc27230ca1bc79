import { NOISE_VERDICTS, type CleanedPair, type Finding, type NoiseVerdict } from '../../pair/finding.js';
import { isNoise, markedFindings, STATUSES, statusOf, type Status } from '../../pair/finding-status.js';

/** Stands for the labels that came after a bucket was full. */
export const OTHER = '(other)';
const LONGEST_LABEL = 120;

/** The measure that counts the changes of each verdict and status. */
export const CHANGE_MEASURES = {
  contradicted: { applied: 'contradictedApplied', open: 'contradictedOpen', declined: 'contradictedDeclined' },
  missing: { applied: 'missingApplied', open: 'missingOpen', declined: 'missingDeclined' },
  unmentioned: { applied: 'unmentionedApplied', open: 'unmentionedOpen', declined: 'unmentionedDeclined' },
} as const;

/**
 * In the order in which Redis stores them. Up to `itemised` they count pairs: a verdict counts the pairs that have such
 * a finding, and `itemised` the pairs whose changes are counted too. Format 1 stored only the first six.
 */
export const MEASURES = [
  ...(['pairs', 'noisy', 'changed', ...NOISE_VERDICTS, 'itemised'] as const),
  ...NOISE_VERDICTS.flatMap((verdict) => STATUSES.map((status) => CHANGE_MEASURES[verdict][status])),
];
export type Counts = Record<(typeof MEASURES)[number], number>;

/** The number of changes that were found, or of those with one verdict or status. */
export function changesIn(counts: Counts, only: { verdict?: NoiseVerdict; status?: Status } = {}): number {
  let sum = 0;
  for (const verdict of only.verdict ? [only.verdict] : NOISE_VERDICTS) {
    for (const status of only.status ? [only.status] : STATUSES) sum += counts[CHANGE_MEASURES[verdict][status]];
  }
  return sum;
}

/** A pair with no source or category has '' here. */
export interface Scope {
  source: string;
  category: string;
  model: string;
}

/** The pairs of one scope or, with a `slot`, those of them that have a finding on it. */
export interface Cell extends Scope, Counts {
  slot: string | null;
}

export interface Change {
  slot: string;
  verdict: NoiseVerdict;
  from: string | null;
  to: string | null;
}

export interface SampledChange extends Change {
  isNoise: boolean;
  /** Absent for an item that a catalogue keeps, and in the entries of earlier releases. */
  status?: Status;
}

export interface Correction extends Scope, Change {
  count: number;
}

/** What was counted from `start` to the next bucket's. */
export interface Bucket {
  start: number;
  cells: Cell[];
  corrections: Correction[];
}

// Here and below, fields are spelled out: loops over names, and spreads, took most of the time that counting takes.
export function noCounts(): Counts {
  return {
    pairs: 0,
    noisy: 0,
    changed: 0,
    contradicted: 0,
    missing: 0,
    unmentioned: 0,
    itemised: 0,
    contradictedApplied: 0,
    contradictedOpen: 0,
    contradictedDeclined: 0,
    missingApplied: 0,
    missingOpen: 0,
    missingDeclined: 0,
    unmentionedApplied: 0,
    unmentionedOpen: 0,
    unmentionedDeclined: 0,
  };
}

export function addCounts(total: Counts, more: Counts): Counts {
  total.pairs += more.pairs;
  total.noisy += more.noisy;
  total.changed += more.changed;
  total.contradicted += more.contradicted;
  total.missing += more.missing;
  total.unmentioned += more.unmentioned;
  total.itemised += more.itemised;
  total.contradictedApplied += more.contradictedApplied;
  total.contradictedOpen += more.contradictedOpen;
  total.contradictedDeclined += more.contradictedDeclined;
  total.missingApplied += more.missingApplied;
  total.missingOpen += more.missingOpen;
  total.missingDeclined += more.missingDeclined;
  total.unmentionedApplied += more.unmentionedApplied;
  total.unmentionedOpen += more.unmentionedOpen;
  total.unmentionedDeclined += more.unmentionedDeclined;
  return total;
}

function clip(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
}

export function scopeOf({ source, category, modelVersion }: CleanedPair): Scope {
  return { source: clip(source ?? ''), category: clip(category ?? ''), model: clip(modelVersion ?? '') };
}

export function slotOf(finding: Finding): string {
  return clip(finding.slot);
}

/** Undefined for a finding that proposes none. */
export function changeOf(finding: Finding): Change | undefined {
  const { verdict, tableValue, textValue } = finding;
  if (verdict === 'supported' || verdict === 'unchecked') return undefined;
  return { slot: slotOf(finding), verdict, from: tableValue && clip(tableValue), to: textValue && clip(textValue) };
}

/** One for each finding: undefined if it is supported or unchecked. */
export function sampledChangesOf(pair: CleanedPair): (SampledChange | undefined)[] {
  return markedFindings(pair).map((finding) => {
    const change = changeOf(finding);
    return change && Object.assign(change, { isNoise: isNoise(finding), status: statusOf(finding, pair.policy) });
  });
}

export function cellKey({ source, category, model, slot }: Scope & Pick<Cell, 'slot'>): string {
  return JSON.stringify([source, category, model, slot]);
}

export function correctionKey({ source, category, model, slot, verdict, from, to }: Correction): string {
  return JSON.stringify([source, category, model, slot, verdict, from, to]);
}

export function emptyCell({ source, category, model }: Scope, slot: string | null): Cell {
  const cell = noCounts() as Cell;
  cell.source = source;
  cell.category = category;
  cell.model = model;
  cell.slot = slot;
  return cell;
}

export function correctionOf({ source, category, model }: Scope, change: Change, count: number): Correction {
  const { slot, verdict, from, to } = change;
  return { source, category, model, slot, verdict, from, to, count };
}
