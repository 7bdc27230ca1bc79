// Which of a pair's changes each answer is about. The model may have been retrained since, or a spreadsheet edited.
import { type Proposal, valueKey } from '../pair/change.js';
import { slotKey } from '../pair/slot-name.js';
import type { Answer } from './answer.js';

export interface Matches {
  /** For each proposal, its answers in their order. */
  answersTo: Answer[][];
  unmatched: Answer[];
}

/** `keyOf` is equal for two names of one slot. An undefined proposal stands for a finding that changes nothing. */
export function matchAnswers(
  proposals: readonly (Proposal | undefined)[],
  answers: readonly Answer[],
  keyOf: (slot: string) => string = slotKey,
): Matches {
  const placeOf = ({ slot, before }: Proposal | Answer): string => JSON.stringify([keyOf(slot), valueKey(before)]);
  const byPlace = new Map<string, Proposal[]>();
  for (const proposal of proposals) {
    if (proposal) byPlace.set(placeOf(proposal), [...(byPlace.get(placeOf(proposal)) ?? []), proposal]);
  }
  const rivalsOf = (answer: Answer): Proposal[] =>
    (byPlace.get(placeOf(answer)) ?? []).filter(({ verdict }) => verdict === answer.verdict);

  const sure = answers.map((answer) => sameChanges(answer, rivalsOf(answer)));
  const claimed = new Set(sure.flat());
  const found = answers.map((answer, index) => {
    if (sure[index].length > 0 || !answer.mayBeEdited) return sure[index];
    const rivals = rivalsOf(answer);
    if (answer.verdict !== 'missing') return rivals;
    // An edited addition is about the one addition to its slot that no other answer names.
    const free = rivals.filter((rival) => !claimed.has(rival));
    const alike = free.length > 1 ? free.filter(({ after }) => overlap(after, answer.after)) : free;
    return alike.length === 1 && answer.decision === 'accepted' ? alike : [];
  });
  return {
    answersTo: proposals.map((proposal) => answers.filter((_, index) => proposal && found[index].includes(proposal))),
    unmatched: answers.filter((_, index) => found[index].length === 0),
  };
}

/** By value or, since a new model may spell `32 GB` as `32 Gigabytes`, by the words that it was read from. */
function sameChanges({ after, corrected, decision, evidence }: Answer, rivals: Proposal[]): Proposal[] {
  const values = [after, ...(decision === 'accepted' && corrected !== undefined ? [corrected] : [])].map(valueKey);
  const byValue = rivals.filter((rival) => values.includes(valueKey(rival.after)));
  if (byValue.length > 0 || !evidence) return byValue;
  return rivals.filter((rival) => valueKey(rival.evidence) === valueKey(evidence));
}

function overlap(one: string | null, other: string | null): boolean {
  const [a, b] = [valueKey(one), valueKey(other)];
  return a.includes(b) || b.includes(a);
}
