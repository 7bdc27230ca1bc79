import type { CleanedPair } from '../../pair/finding.js';
import type { Decision } from '../../review/answer.js';
import type { Outcome } from '../../review/decide.js';
import type { SampledChange } from '../counts/cells.js';
import type { SampleEntry } from '../counts/sample.js';
import { inScope, isByFinding, type Filter } from './filter.js';

export const PAGE_SIZE = 20;

export interface ShownPair extends CleanedPair {
  cleanedAt?: string;
  /** One for each finding, and null where there is no answer or the answers conflict. A report has none. */
  decisions?: (Decision | null)[];
  /** For each finding, the reviewers whose answers those are. */
  reviewers?: string[][];
}

export function answersShown(outcomes: (Outcome | undefined)[]): Pick<ShownPair, 'decisions' | 'reviewers'> {
  const agreed = outcomes.map((outcome) => (outcome && outcome.kind !== 'conflict' ? outcome.answers : []));
  return {
    decisions: agreed.map((answers) => (answers.at(-1)?.decision as Decision | undefined) ?? null),
    reviewers: agreed.map((answers) => answers.map(({ reviewer }) => reviewer)),
  };
}

/** One page of the sampled pairs that a filter selects. */
export interface Examples {
  matching: number;
  /** The findings that the filter asks for, in all of the matching pairs. */
  findings: number;
  pairs: ShownPair[];
}

/** `selected` are what `selectEntries` gave. `read` gets the page's entries. */
export async function examplesOf(
  selected: SampleEntry[],
  filter: Filter,
  page: number,
  read: (entries: SampleEntry[]) => ShownPair[] | Promise<ShownPair[]>,
): Promise<Examples> {
  return {
    matching: selected.length,
    findings: selected.reduce((sum, { changes }) => sum + changes.filter((each) => isWanted(each, filter)).length, 0),
    pairs: await read(selected.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)),
  };
}

function isShown({ isNoise, status }: SampledChange, show: string | undefined): boolean {
  if (show === undefined) return true;
  if (show === 'noisy') return isNoise;
  if (show === 'found') return status !== undefined;
  return status === (show === 'changed' ? 'applied' : show);
}

export function isWanted(change: SampledChange, filter: Filter): boolean {
  const { slot, verdict, from, to } = change;
  return (
    isShown(change, filter.show) &&
    (filter.slot ?? slot) === slot &&
    (filter.verdict ?? verdict) === verdict &&
    (filter.from ?? from) === from &&
    (filter.to ?? to) === to
  );
}

const INTEREST = { contradicted: 3, missing: 2, unmentioned: 1 };

/** Noisy pairs first, and contradictions before other findings; the newest first among equals. */
export function selectEntries(entries: SampleEntry[], filter: Filter, earliest = -Infinity): SampleEntry[] {
  const interest = ({ changes }: SampleEntry): number => {
    const wanted = changes.filter((change) => isWanted(change, filter));
    return Math.max(0, ...wanted.map(({ verdict, isNoise }) => INTEREST[verdict] * (isNoise ? 10 : 1)));
  };
  return entries
    .filter((entry) => entry.at >= earliest && inScope(entry, filter))
    .filter(({ slots }) => filter.slot === undefined || slots.includes(filter.slot))
    .map((entry) => ({ entry, interest: interest(entry) }))
    .filter(({ interest }) => interest > 0 || !isByFinding(filter))
    .sort((a, b) => b.interest - a.interest || b.entry.at - a.entry.at || a.entry.id.localeCompare(b.entry.id))
    .map(({ entry }) => entry);
}
