// What a review records. The review page's file, a filled-in CSV and the dashboard's Redis all hold these.
import { type Change, proposalOf } from '../pair/change.js';
import type { Finding } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';

export const ANSWER_FORMAT = 2;

/** `silent` rejects a contradiction because the text says nothing of the slot, rather than because it agrees. */
export const DECISIONS = ['accepted', 'rejected', 'silent'] as const;
export type Decision = (typeof DECISIONS)[number];

/** The reviewer of an answer that came with no name. */
export const UNNAMED = 'unnamed';

interface Attributed {
  format: typeof ANSWER_FORMAT;
  /** A browser tab, a row of a CSV, or a language model. Answers conflict only if their reviewers differ. */
  reviewer: string;
  /** ISO 8601. */
  at?: string;
}

/** One reviewer's decision on one change to one pair. */
export interface Answer extends Attributed, Change {
  id: string;
  /** Empty for a pair that has none. Absent if a CSV had no such column: any source then matches. */
  source?: string;
  /** `unsure` decides nothing, but is not asked again. `withdrawn` takes back this reviewer's earlier answers. */
  decision: Decision | 'unsure' | 'withdrawn';
  /** The right value, where an accepted change had a wrong one. */
  corrected?: string;
  /** `after` is a CSV's cell, and may be the reviewer's correction rather than what the model proposed. */
  mayBeEdited?: boolean;
  /** Reviewers whose earlier answers this one was shown, and replaces. */
  overrules?: string[];
  /** The name of the language model that answered. Absent for a person. */
  languageModel?: string;
  /** Shared by the answers that one decision on a group of like changes gave. */
  group?: string;
  /** It was not among its group's examples, so it teaches nothing: a group counts for what the reviewer read. */
  unseen?: boolean;
  /** It was asked by the audit, so it measures the model and must not teach it. */
  audit?: boolean;

  // The rest is what the reviewer was shown.
  confidence?: number;
  applied?: boolean;
  evidence?: string;
  modelVersion?: string;
  /** With this, an answer is a label too, and outlives the file or topic. `spans` are the evidence's offsets. */
  listing?: Pick<Pair, 'category' | 'text' | 'mr'> & { spans: [start: number, end: number][] };
}

/** "Never change this slot", or the lifting of that. An answer to a single change outranks it. */
export interface SlotLock extends Attributed {
  slot: string;
  locked: boolean;
}

/** Reviews are a log, which is only ever added to. */
export type ReviewEntry = Answer | SlotLock;

export function isLock(entry: ReviewEntry): entry is SlotLock {
  return 'locked' in entry;
}

/** What a question is about: an answer without its reviewer and decision. */
export type Subject = Omit<Answer, 'reviewer' | 'decision'>;

/** `finding` must propose a change. */
export function subjectOf(pair: Pair & { modelVersion?: string }, finding: Finding): Subject {
  const { id, source = '', category, text, mr, modelVersion } = pair;
  const spans = finding.evidence.map(({ start, end }): [number, number] => [start, end]);
  return {
    format: ANSWER_FORMAT,
    id,
    source,
    ...proposalOf(finding)!,
    applied: finding.applied,
    modelVersion,
    listing: { category, text, mr, spans },
  };
}

/** The value that an accepted change puts in the table. */
export function valueOf({ corrected, after }: Answer): string | null {
  return corrected ?? after;
}
