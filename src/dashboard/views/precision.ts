import type { Answer } from '../../review/answer.js';
import { plausibleShare } from './statistics.js';

/** The share of a slot's reviewed findings that were accepted, with its 95% interval. */
export interface Precision {
  slot: string;
  reviewed: number;
  accepted: number;
  low: number;
  high: number;
  /** The same, of the findings that were sure enough to be applied. */
  applied: { reviewed: number; accepted: number };
}

/** A change that had to be corrected was not right. */
function countsOf(answers: Answer[]): Precision['applied'] {
  const right = answers.filter(({ decision, corrected }) => decision === 'accepted' && corrected === undefined);
  return { reviewed: answers.length, accepted: right.length };
}

/** Least precise first. */
export function precisionBySlot(answers: Answer[]): Precision[] {
  const slots = new Map<string, Answer[]>();
  for (const answer of answers) {
    if (!slots.get(answer.slot)?.push(answer)) slots.set(answer.slot, [answer]);
  }
  return [...slots]
    .map(([slot, ofSlot]) => {
      const { reviewed, accepted } = countsOf(ofSlot);
      const applied = countsOf(ofSlot.filter((answer) => answer.applied));
      return { slot, reviewed, accepted, ...plausibleShare(accepted, reviewed), applied };
    })
    .sort((a, b) => a.accepted / a.reviewed - b.accepted / b.reviewed || b.reviewed - a.reviewed);
}
