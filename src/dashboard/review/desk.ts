// What the review page and its server say to each other. The dashboard and `l2ga review` each have a desk.
import type { CleanedPair } from '../../pair/finding.js';
import type { Answer, SlotLock } from '../../review/answer.js';
import type { Audit } from '../../review/audit.js';
import type { Filter } from '../views/filter.js';

/** A finding that waits for an answer: `pair.findings[finding]`. */
export interface Example {
  pair: CleanedPair;
  finding: number;
}

export type ConflictingAnswer = Pick<Answer, 'reviewer' | 'decision' | 'corrected' | 'at'>;

export interface Question {
  key: string;
  /** One, but for a group. */
  examples: Example[];
  group?: { size: number; hasOneValue: boolean };
  conflict?: ConflictingAnswer[];
}

/** A page asks for a turn after each answer, and every few seconds, which keeps its question from the others. */
export interface TurnRequest {
  reviewer: string;
  filter: Filter;
  audit: boolean;
  /** The key of the question that the page shows. */
  current?: string;
  /** Keys of questions that this reviewer has passed over, and of groups that they want one by one. */
  skipped: string[];
  split: string[];
}

export interface Turn {
  /** `current` if the page's question is still open. Absent if there is none to ask. */
  question?: Question | 'current';
  /** How many questions other reviewers have on their screens. */
  elsewhere: number;
  conflicts: number;
  locked: string[];
  /** Only a file has an end to make progress towards. */
  progress?: { open: number; applied: number; answered: number; audit: Audit & { low: number; high: number } };
}

export interface Desk {
  turn(request: TurnRequest): Promise<Turn>;
  /** The page has closed. */
  leave(reviewer: string): void;
  /** With a `group`, the answer is for all its open members, or takes back this reviewer's answer for them. */
  answer(answer: Answer): Promise<void>;
  lock(lock: SlotLock): Promise<void>;
}

/** A conflict is a question of its own: it must replace the plain one on a page that still shows that. */
export const CONFLICT = 'conflict ';

export function conflictOf(answers: readonly Answer[]): ConflictingAnswer[] {
  return answers.map(({ reviewer, decision, corrected, after, mayBeEdited, at }) => ({
    reviewer,
    decision,
    corrected: corrected ?? (mayBeEdited && decision === 'accepted' ? (after ?? undefined) : undefined),
    at,
  }));
}
