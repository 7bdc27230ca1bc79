import type { AnsweredChange, Biases } from '../clean/biases.js';
import { applyRulesOf } from '../clean/refine.js';
import { changeKey, idInKey, type Proposal, proposalOf } from '../pair/change.js';
import type { CleanedPair, NoiseVerdict } from '../pair/finding.js';
import { type Answer, isLock, type ReviewEntry } from './answer.js';
import { AnswerBook } from './answer-book.js';
import { type ApplySettings, slotKeyUnder } from './apply.js';
import { type Audit, auditDraw, auditOf } from './audit.js';
import { decide, type Outcome } from './decide.js';
import { examplesOf } from './examples.js';
import { matchAnswers } from './match.js';
import { Ranking } from './ranking.js';

/** How low a change's confidence can be for a review to consider it: answers may lift it. */
export const CONSIDERED_AT = 0.05;

/** A proposal of the file under review: `findings[finding]` of its pair number `pair`. */
export interface PlacedProposal extends Proposal {
  id: string;
  source: string;
  pair: number;
  finding: number;
}

export function proposalsIn(cleaned: CleanedPair, pair: number, verdicts: readonly NoiseVerdict[]): PlacedProposal[] {
  const { id, source = '', findings } = cleaned;
  return findings.flatMap((each, finding) => {
    const proposal = verdicts.some((verdict) => verdict === each.verdict) && proposalOf(each);
    return proposal ? [Object.assign(proposal, { id, source, pair, finding })] : [];
  });
}

/** What the answers have made of a proposal: nothing yet, accepted it in one of three ways, or kept it out. */
const [OPEN, BY_MODEL, BY_GROUP, BY_PERSON, REFUSED] = [0, 1, 2, 3, 4];

function stateOf(outcome: Outcome | undefined): number {
  if (outcome?.kind !== 'accepted') return outcome ? REFUSED : OPEN;
  const [{ languageModel, group }] = outcome.answers;
  return languageModel !== undefined ? BY_MODEL : group !== undefined ? BY_GROUP : BY_PERSON;
}

function isAppliedIn(state: number, isLocked: boolean, isSure: boolean): boolean {
  return state > BY_MODEL ? state !== REFUSED : !isLocked && (state === BY_MODEL || isSure);
}

/** The state of one file's review: what is answered, what the answers teach, and what is applied as a result. */
export class ReviewSession {
  readonly book = new AnswerBook();
  /** Indexes of the proposals whose answers conflict. */
  readonly conflicts = new Set<number>();
  readonly #ranking: Ranking;
  readonly #keyOf: (slot: string) => string;
  readonly #byId = new Map<string, number[]>();
  /** By pair id. */
  readonly #examples = new Map<string, AnsweredChange[]>();
  readonly #answered = new Map<number, Answer[]>();
  // The rest are by proposal. A threshold is infinite for a kind of change that may not be applied.
  readonly #thresholds: Float64Array;
  /** Without the audit's answers, and with them. */
  readonly #statesBeforeAudit: Uint8Array;
  readonly #states: Uint8Array;
  readonly #locked: Uint8Array;
  /** These three follow from the rest, and are filled again after each answer. */
  readonly #isOpen: Uint8Array;
  readonly #isApplied: Uint8Array;
  readonly #isInAudit: Uint8Array;
  #counts = { open: 0, applied: 0, answered: 0, inAudit: 0 };
  /** A random order that a restart does not change. */
  readonly #auditOrder: Int32Array;

  constructor(
    readonly proposals: readonly PlacedProposal[],
    { options = {}, model }: ApplySettings = {},
  ) {
    this.#ranking = new Ranking(proposals);
    this.#keyOf = slotKeyUnder(model);
    const { threshold, mayApply } = applyRulesOf(options, this.#keyOf);
    this.#thresholds = Float64Array.from(proposals, ({ slot, verdict }) =>
      mayApply[verdict] ? threshold(slot, verdict) : Infinity,
    );
    const flags = (): Uint8Array => new Uint8Array(proposals.length);
    [this.#statesBeforeAudit, this.#states, this.#locked] = [flags(), flags(), flags()];
    [this.#isOpen, this.#isApplied, this.#isInAudit] = [flags(), flags(), flags()];
    proposals.forEach(({ id }, index) => this.#byId.get(id)?.push(index) ?? this.#byId.set(id, [index]));
    const draws = proposals.map((_, index) => auditDraw(this.keyOf(index)));
    this.#auditOrder = Int32Array.from(proposals.keys()).sort((a, b) => draws[a] - draws[b]);
    this.#update();
  }

  get biases(): Biases {
    return this.#ranking.biases;
  }

  /** Takes in new entries, and learns from them. */
  record(entries: readonly ReviewEntry[]): void {
    for (const entry of entries) this.book.add(entry);
    if (entries.some(isLock)) {
      const slots = new Map<string, boolean>();
      this.proposals.forEach(({ slot }, index) => {
        if (!slots.has(slot)) slots.set(slot, this.book.isLocked(slot));
        this.#locked[index] = Number(slots.get(slot));
      });
    }
    for (const id of new Set(entries.flatMap((entry) => (isLock(entry) ? [] : entry.id)))) this.#match(id);
    this.#ranking.learn([...this.#examples.values()].flat());
    this.#update();
  }

  keyOf(index: number): string {
    return changeKey(this.proposals[index], this.proposals[index]);
  }

  /** The proposals that have this `changeKey`: several if the file repeats a pair, and none if it is no such key. */
  withKey(key: string): number[] {
    return this.#byId.get(idInKey(key) ?? '')?.filter((index) => this.keyOf(index) === key) ?? [];
  }

  /** All the proposals of the pair that this one is in. */
  ofPair(index: number): number[] {
    const { id, pair } = this.proposals[index];
    return this.#byId.get(id)!.filter((each) => this.proposals[each].pair === pair);
  }

  confidenceOf(index: number): number {
    return this.#ranking.confidences[index];
  }

  answersTo(index: number): Answer[] {
    return this.#answered.get(index) ?? [];
  }

  outcomeOf(index: number): Outcome | undefined {
    return decide(this.answersTo(index));
  }

  readonly isOpen = (index: number): boolean => this.#isOpen[index] === 1;

  isApplied(index: number): boolean {
    return this.#isApplied[index] === 1;
  }

  /** The open proposals, most useful first. */
  mostUseful(except: Iterable<number> = []): Generator<number> {
    const isWanted = this.#isOpen.slice();
    for (const index of except) isWanted[index] = 0;
    return this.#ranking.mostUseful(isWanted);
  }

  /** The proposals that this reviewer has been asked about. */
  askedOf(reviewer: string): number[] {
    return [...this.#answered]
      .filter(([, all]) => all.some((each) => each.reviewer === reviewer))
      .map(([index]) => index);
  }

  counts(): { open: number; applied: number; answered: number } {
    const { open, applied, answered } = this.#counts;
    return { open, applied, answered };
  }

  isToAudit(index: number): boolean {
    return this.#isInAudit[index] === 1 && !this.answersTo(index).some(({ audit }) => audit);
  }

  /** What the audit has yet to ask, in its random order. */
  *toAudit(): Generator<number> {
    for (const index of this.#auditOrder) if (this.isToAudit(index)) yield index;
  }

  /**
   * Only the answers up to the first gap in the random order count. When teaching has applied new changes, the sample
   * would otherwise be of the old ones alone.
   */
  audit(): Audit {
    const outcomes: (Outcome | undefined)[] = [];
    for (const index of this.#auditOrder) {
      if (!this.#isInAudit[index]) continue;
      if (this.isToAudit(index)) break;
      outcomes.push(decide(this.answersTo(index).filter((answer) => answer.audit)));
    }
    return auditOf(this.#counts.inAudit, outcomes);
  }

  #update(): void {
    const [states, beforeAudit, locked, thresholds] = [
      this.#states,
      this.#statesBeforeAudit,
      this.#locked,
      this.#thresholds,
    ];
    const [isOpen, isApplied, isInAudit, { confidences }] = [
      this.#isOpen,
      this.#isApplied,
      this.#isInAudit,
      this.#ranking,
    ];
    const counts = { open: 0, applied: 0, answered: 0, inAudit: 0 };
    for (let index = 0; index < states.length; index++) {
      const isLocked = locked[index] === 1;
      const isSure = confidences[index] >= thresholds[index];
      const isAudited = beforeAudit[index] !== BY_PERSON && isAppliedIn(beforeAudit[index], isLocked, isSure);
      counts.open += isOpen[index] = states[index] === OPEN && !isLocked ? 1 : 0;
      counts.applied += isApplied[index] = isAppliedIn(states[index], isLocked, isSure) ? 1 : 0;
      counts.inAudit += isInAudit[index] = isAudited ? 1 : 0;
      counts.answered += states[index] === OPEN ? 0 : 1;
    }
    this.#counts = counts;
  }

  /** Settles again all the proposals of the pairs with this id. */
  #match(id: string): void {
    const byPair = new Map<number, number[]>();
    for (const index of this.#byId.get(id) ?? []) {
      const { pair } = this.proposals[index];
      byPair.set(pair, [...(byPair.get(pair) ?? []), index]);
    }
    const examples = [...byPair.values()].flatMap((indexes) => {
      const proposals = indexes.map((index) => this.proposals[index]);
      const answers = this.book.about(proposals[0]);
      matchAnswers(proposals, answers, this.#keyOf).answersTo.forEach((own, at) => this.#settle(indexes[at], own));
      return answers.every(({ unseen }) => unseen) ? [] : examplesOf(proposals, answers, this.#keyOf);
    });
    if (examples.length > 0) this.#examples.set(id, examples);
    else this.#examples.delete(id);
  }

  #settle(index: number, answers: Answer[]): void {
    const outcome = decide(answers);
    if (answers.length > 0) this.#answered.set(index, answers);
    else this.#answered.delete(index);
    this.#states[index] = stateOf(outcome);
    this.#statesBeforeAudit[index] = stateOf(decide(answers.filter(({ audit }) => !audit)));
    if (outcome?.kind === 'conflict') this.conflicts.add(index);
    else this.conflicts.delete(index);
  }
}
