// From answers to what they teach.
import type { AnsweredChange } from '../clean/biases.js';
import { changeKey, type Proposal, valueKey } from '../pair/change.js';
import { type Answer, valueOf } from './answer.js';
import { decide } from './decide.js';
import { matchAnswers } from './match.js';
import { isRetyped } from './retyped.js';

/** A group is answered on this many examples, so its answer teaches as much as they would, whatever its size. */
export const GROUP_EXAMPLES = 5;
/** Stands in for the confidence of a change that was answered with none, and that the model does not propose. */
const UNKNOWN_CONFIDENCE = 0.1;

export interface Example extends AnsweredChange {
  group?: string;
}

/**
 * What one pair's answers teach. `proposals` are those of the model that is to learn: a bias makes up for the error
 * in its confidences, which need not be those that the reviewer saw.
 */
export function examplesOf(
  proposals: readonly Proposal[],
  answers: readonly Answer[],
  keyOf?: (slot: string) => string,
): Example[] {
  const { answersTo, unmatched } = matchAnswers(proposals, answers, keyOf);
  const others = new Map<string, Answer[]>();
  for (const answer of unmatched.filter(({ mayBeEdited }) => !mayBeEdited)) {
    const key = changeKey(answer, answer);
    others.set(key, [...(others.get(key) ?? []), answer]);
  }
  return [
    ...proposals.flatMap((proposal, index) => taughtBy(answersTo[index], proposal)),
    ...[...others.values()].flatMap((same) => {
      const { slot, verdict, before, after, confidence = UNKNOWN_CONFIDENCE } = same[0];
      return taughtBy(same, { slot, verdict, before, after, confidence });
    }),
  ];
}

function taughtBy(answers: readonly Answer[], proposal: Proposal): Example[] {
  const outcome = decide(answers.filter(({ audit }) => !audit));
  if (!outcome || outcome.kind === 'conflict') return [];
  const answer = outcome.answers.at(-1)!;
  const [value, { group }] = [valueOf(answer), answer];
  const isCorrected =
    (answer.corrected !== undefined || answer.mayBeEdited) &&
    valueKey(value) !== valueKey(proposal.after) &&
    !isRetyped(proposal.after ?? '', value ?? '');
  if (outcome.kind === 'rejected' || !isCorrected)
    return [{ ...proposal, group, isRight: outcome.kind === 'accepted' }];
  // The slot was right, and the value was not.
  return [
    { ...proposal, group, isRight: false },
    { ...proposal, group, after: value, isRight: true },
  ];
}

/** Leaves a few examples of each group. */
export function thinned(examples: Iterable<Example>): Example[] {
  const counts = new Map<string, number>();
  return [...examples].filter(({ group }) => {
    if (group === undefined) return true;
    counts.set(group, (counts.get(group) ?? 0) + 1);
    return counts.get(group)! <= GROUP_EXAMPLES;
  });
}
