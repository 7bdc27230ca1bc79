import type { FileReview } from '../../files/file-review.js';
import { L2gaError } from '../../util/error.js';
import type { Answer, SlotLock } from '../../review/answer.js';
import { type Group, GROUP_EXAMPLES, groupsOf, LEAST_GROUP, spread } from '../../review/groups.js';
import { Leases } from '../../review/leases.js';
import type { ReviewSession } from '../../review/session.js';
import { plausibleShare } from '../views/statistics.js';
import { CONFLICT, conflictOf, type Desk, type Question, type Turn, type TurnRequest } from './desk.js';

/** A larger group is asked in parts, so that saving its answer stays quick. */
const LARGEST_GROUP = 300;

/** Asks about a file: conflicts first, then the most useful questions, or the audit's. */
export class FileDesk implements Desk {
  readonly #review: FileReview;
  readonly #session: ReviewSession;
  readonly #leases = new Leases();
  /** By proposal, and by key. */
  readonly #groupsOf: Group[][];
  readonly #groups: Map<string, Group>;

  constructor(review: FileReview) {
    this.#review = review;
    this.#session = review.session;
    this.#groupsOf = groupsOf(review.session.proposals);
    this.#groups = new Map(this.#groupsOf.flat().map((group) => [group.key, group]));
  }

  turn(request: TurnRequest): Promise<Turn> {
    this.#review.catchUp();
    const session = this.#session;
    const { reviewer, current } = request;
    const held = this.#leases.heldFrom(reviewer);
    const keeps = current !== undefined && !held.has(current) && this.#isOpen(current, request.audit);
    const question = keeps ? 'current' : this.#next(request, held);
    this.#leases.hold(reviewer, question === 'current' ? current : question?.key);
    const audit = session.audit();
    const interval = audit.checked > 0 ? plausibleShare(audit.right, audit.checked) : { low: 0, high: 1 };
    return Promise.resolve({
      question,
      elsewhere: held.size,
      conflicts: session.conflicts.size,
      locked: session.book.locks.map(({ slot }) => slot),
      progress: { ...session.counts(), audit: { ...audit, ...interval } },
    });
  }

  leave(reviewer: string): void {
    this.#leases.hold(reviewer, undefined);
  }

  answer(answer: Answer): Promise<void> {
    this.#review.catchUp();
    this.#review.save(answer.group === undefined ? [answer] : this.#forEachMember(answer));
    return Promise.resolve();
  }

  lock(lock: SlotLock): Promise<void> {
    return Promise.resolve(this.#review.save([lock]));
  }

  #forEachMember(answer: Answer): Answer[] {
    const { format, reviewer, at, decision, corrected, overrules, modelVersion } = answer;
    const group = this.#groups.get(answer.group!.replace(CONFLICT, ''));
    if (!group) throw new L2gaError('usage', 'This file has no such group of changes. Load the page again');
    const members = this.#membersMeant(group, answer);
    const shown = spread(members, GROUP_EXAMPLES);
    return members.map((index) => {
      const { id, source, slot, verdict, before, after, confidence, evidence } = this.#session.proposals[index];
      const change = { id, source, slot, verdict, before, after, confidence, evidence, modelVersion };
      const unseen = !shown.includes(index) || undefined;
      return { format, ...change, decision, corrected, overrules, reviewer, group: group.key, unseen, at };
    });
  }

  #membersMeant(group: Group, { group: key, decision, reviewer }: Answer): number[] {
    const session = this.#session;
    if (decision === 'withdrawn') {
      // Of a group that was asked in parts, the last part.
      const timeOf = (index: number): string =>
        session.answersTo(index).findLast((each) => each.reviewer === reviewer && each.group === group.key)?.at ?? '';
      const last = group.members.map(timeOf).sort().at(-1);
      return group.members.filter((index) => session.answersTo(index).length > 0 && timeOf(index) === last);
    }
    if (key!.startsWith(CONFLICT)) return this.#disputedMembers(group);
    const open = this.#openMembers(group);
    // If another reviewer has answered for the group meanwhile, and otherwise, that must show as a conflict.
    return open.length > 0 ? open : this.#membersAnsweredAs(group).slice(0, LARGEST_GROUP);
  }

  #membersAnsweredAs({ key, members }: Group): number[] {
    return members.filter((index) => this.#session.outcomeOf(index)?.answers[0].group === key);
  }

  #disputedMembers(group: Group): number[] {
    return this.#membersAnsweredAs(group).filter((index) => this.#session.conflicts.has(index));
  }

  #openMembers({ members }: Group): number[] {
    return members.filter(this.#session.isOpen).slice(0, LARGEST_GROUP);
  }

  /** The proposals that a question is about. */
  #indexesOf(key: string): number[] {
    const plain = key.replace(CONFLICT, '');
    return this.#groups.get(plain)?.members ?? this.#session.withKey(plain);
  }

  #isOpen(key: string, isAudit: boolean): boolean {
    const session = this.#session;
    return this.#indexesOf(key).some((index) =>
      key.startsWith(CONFLICT)
        ? session.conflicts.has(index)
        : isAudit
          ? session.isToAudit(index)
          : session.isOpen(index),
    );
  }

  #next({ audit, skipped, split }: TurnRequest, held: Set<string>): Question | undefined {
    const session = this.#session;
    const barredKeys = [...held, ...skipped];
    const indexesOf = (keys: string[]): Set<number> => new Set(keys.flatMap((key) => this.#indexesOf(key)));

    const barredConflicts = indexesOf(barredKeys.filter((key) => key.startsWith(CONFLICT)));
    const disputed = [...session.conflicts].find((index) => !barredConflicts.has(index));
    if (disputed !== undefined) {
      const { answers } = session.outcomeOf(disputed)!;
      const group = this.#groups.get(answers[0].group ?? '');
      const isWhole = group && !split.includes(CONFLICT + group.key);
      const question = isWhole ? this.#about(group, this.#disputedMembers(group)) : this.#aboutOne(disputed);
      return { ...question, key: CONFLICT + question.key, conflict: conflictOf(answers) };
    }

    const barred = indexesOf(barredKeys);
    const isFree = (index: number): boolean => !barred.has(index);
    for (const index of audit ? session.toAudit() : session.mostUseful(barred)) {
      if (!isFree(index)) continue;
      const groups = audit ? [] : this.#groupsOf[index].filter(({ key }) => !split.includes(key));
      for (const group of groups.filter((each) => !this.#isMixed(each))) {
        const members = this.#openMembers(group);
        if (members.length >= LEAST_GROUP && members.every(isFree)) return this.#about(group, members);
      }
      return this.#aboutOne(index);
    }
    return undefined;
  }

  #aboutOne(index: number): Question {
    return { key: this.#session.keyOf(index), examples: [this.#review.current(index)] };
  }

  #about({ key, hasOneValue }: Group, members: number[]): Question {
    const examples = spread(members, GROUP_EXAMPLES).map((index) => this.#review.current(index));
    return { key, examples, group: { size: members.length, hasOneValue } };
  }

  /** Some members were accepted and some rejected, so one answer can't be right for the rest. */
  #isMixed({ members }: Group): boolean {
    const session = this.#session;
    return new Set(members.filter((index) => !session.isOpen(index)).map((index) => session.isApplied(index))).size > 1;
  }
}
