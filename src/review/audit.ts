// The audit: a random sample of the applied changes that no person has otherwise read.
import { createHash } from 'node:crypto';
import { changeKey, proposalOf } from '../pair/change.js';
import type { CleanedPair, NoiseVerdict } from '../pair/finding.js';
import { isReviewed } from '../pair/finding-status.js';
import type { AnswerBook } from './answer-book.js';
import { decide, isCheckedByPerson, type Outcome } from './decide.js';
import { matchAnswers } from './match.js';

/** The sample so far: `checked` changes of the `population`, of which `right` were accepted as they were. */
export interface Audit {
  population: number;
  checked: number;
  right: number;
}

/** A change's place in the audit's random order, from its `changeKey`, so that a restart does not move it. */
export function auditDraw(key: string): number {
  return createHash('sha256').update(key).digest().readUInt32BE();
}

/** `outcomes` are those of the audit's answers, in its order and up to the first change that has none. */
export function auditOf(population: number, outcomes: (Outcome | undefined)[]): Audit {
  const decided = outcomes.filter((outcome) => outcome !== undefined);
  const right = decided.filter(({ kind, answers }) => kind === 'accepted' && answers[0].corrected === undefined);
  return { population, checked: decided.length, right: right.length };
}

/** What a book's audit answers say of pairs that are already cleaned. It reads each pair once, and keeps none. */
export class AuditCount {
  /** A review asks about drops only if told to, so an audit that has met none says nothing of them. */
  readonly verdicts: NoiseVerdict[];
  readonly #answered: { draw: number; outcome: Outcome | undefined }[] = [];
  #firstUnanswered = Infinity;
  #population = 0;

  constructor(private readonly book: AnswerBook) {
    const asked = book.answers.filter(({ audit }) => audit).map(({ verdict }) => verdict === 'unmentioned');
    this.verdicts = asked.includes(false) ? ['contradicted', 'missing'] : [];
    if (asked.includes(true)) this.verdicts.push('unmentioned');
  }

  add(pair: CleanedPair): void {
    if (this.verdicts.length === 0) return;
    const proposals = pair.findings.map(proposalOf);
    const { answersTo } = matchAnswers(proposals, this.book.about(pair));
    for (const [index, proposal] of proposals.entries()) {
      if (!proposal || !this.verdicts.includes(proposal.verdict)) continue;
      const [finding, answers] = [pair.findings[index], answersTo[index]];
      const inAudit = answers.filter(({ audit }) => audit);
      // A change that the audit rejected is no longer applied, but it was when it was drawn.
      const wasApplied = finding.applied || (inAudit.length > 0 && isReviewed(finding));
      if (!wasApplied || isCheckedByPerson(decide(answers.filter(({ audit }) => !audit)))) continue;
      this.#population++;
      // A corrected finding has the reviewer's value, and was drawn under the model's.
      const draw = auditDraw(changeKey(pair, inAudit.at(0) ?? proposal));
      if (inAudit.length > 0) this.#answered.push({ draw, outcome: decide(inAudit) });
      else this.#firstUnanswered = Math.min(this.#firstUnanswered, draw);
    }
  }

  get audit(): Audit {
    const counted = this.#answered.filter(({ draw }) => draw <= this.#firstUnanswered);
    return auditOf(
      this.#population,
      counted.map(({ outcome }) => outcome),
    );
  }
}
