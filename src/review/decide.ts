import { valueKey } from '../pair/change.js';
import { type Answer, valueOf } from './answer.js';

/** Resolves several answers to one change into one outcome. */
export interface Outcome {
  kind: 'accepted' | 'rejected' | 'conflict';
  /** The answers that count, oldest first. Outside a conflict they agree. */
  answers: Answer[];
}

/** A person who read this very pair outranks one who answered for its group, and both outrank a language model. */
function rankOf({ languageModel, group }: Answer): number {
  return languageModel !== undefined ? 0 : group !== undefined ? 1 : 2;
}

function replaces(later: Answer, earlier: Answer): boolean {
  if (later.overrules?.includes(earlier.reviewer)) return true;
  return later.reviewer === earlier.reviewer && rankOf(later) >= rankOf(earlier);
}

/** `given` are oldest first. Undefined if none of them decides anything. */
export function decide(given: readonly Answer[]): Outcome | undefined {
  const standing = given
    .filter(({ decision }) => decision !== 'unsure')
    .filter((answer, index, all) => !all.some((later, at) => at > index && replaces(later, answer)));
  if (standing.length === 0) return undefined;

  const highest = standing.reduce((rank, answer) => Math.max(rank, rankOf(answer)), 0);
  const peers = standing.filter((answer) => rankOf(answer) === highest);
  const accepted = peers.filter(({ decision }) => decision === 'accepted');
  if (accepted.length === 0) return { kind: 'rejected', answers: peers };

  // To reject one model's value for an item, and accept another model's, is no conflict.
  const disputes = (answer: Answer): boolean =>
    accepted.some((other) => other.mayBeEdited || valueKey(other.after) === valueKey(answer.after));
  const answers = peers.filter((answer) => answer.decision === 'accepted' || disputes(answer));
  const values = new Set(accepted.map((answer) => valueKey(valueOf(answer))));
  return { kind: answers.length > accepted.length || values.size > 1 ? 'conflict' : 'accepted', answers };
}

/** Whether a person has answered for this very change. */
export function isCheckedByPerson(outcome: Outcome | undefined): boolean {
  return outcome !== undefined && rankOf(outcome.answers[0]) === 2;
}
