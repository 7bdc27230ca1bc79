import type { FileReview } from '../../files/file-review.js';
import { L2gaError } from '../../pair/error.js';
import type { Answer, SlotLock } from '../../review/answer.js';
import { GROUP_EXAMPLES } from '../../review/examples.js';
import { type Group, groupsOf, LEAST_GROUP, spread } from '../../review/groups.js';
import { Leases } from '../../review/leases.js';
import type { ReviewSession } from '../../review/session.js';
import { plausibleShare } from '../views/statistics.js';
import { CONFLICT, conflictOf, type Desk, type Question, type Turn, type TurnRequest } from './desk.js';

/** A larger group is asked in parts, so that saving its answer stays quick. */
const LARGEST_GROUP = 1000;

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

  #forEachMember({ format, reviewer, at, decision, corrected, modelVersion, group: key }: Answer): Answer[] {
    const session = this.#session;
    const group = this.#groups.get(key!);
    if (!group) throw new L2gaError('usage', 'This file has no such group of changes. Load the page again');
    const isOwn = (answer: Answer): boolean => answer.reviewer === reviewer && answer.group === key;
    // Another reviewer may have answered for the group meanwhile. If this answer differs, that must show as a conflict.
    const isRival = (index: number): boolean => session.outcomeOf(index)?.answers.at(-1)?.group === key;
    const open = this.#openMembers(group);
    const members =
      decision === 'withdrawn'
        ? group.members.filter((index) => session.answersTo(index).some(isOwn))
        : open.length > 0
          ? open
          : group.members.filter(isRival).slice(0, LARGEST_GROUP);
    // The examples that were shown come first, as it is the first few that teach.
    return [...new Set([...spread(members, GROUP_EXAMPLES), ...members])].map((index) => {
      const { id, source, slot, verdict, before, after, confidence, evidence } = session.proposals[index];
      const change = { id, source, slot, verdict, before, after, confidence, evidence };
      return { format, ...change, modelVersion, decision, corrected, reviewer, group: key, at };
    });
  }

  #openMembers({ members }: Group): number[] {
    return members.filter(this.#session.isOpen).slice(0, LARGEST_GROUP);
  }

  /** The proposals that a question is about. */
  #indexesOf(key: string): number[] {
    return this.#groups.get(key)?.members ?? this.#session.withKey(key.replace(CONFLICT, ''));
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
    const isBarred = new Uint8Array(session.proposals.length);
    for (const key of [...held, ...skipped]) for (const index of this.#indexesOf(key)) isBarred[index] = 1;
    const isFree = (index: number): boolean => !isBarred[index];
    const single = (index: number): Question => ({
      key: session.keyOf(index),
      examples: [this.#review.current(index)],
    });

    const disputed = [...session.conflicts].find(isFree);
    if (disputed !== undefined) {
      const { key, examples } = single(disputed);
      return { key: CONFLICT + key, examples, conflict: conflictOf(session.outcomeOf(disputed)!.answers) };
    }
    for (const index of audit ? session.toAudit() : session.mostUseful(isFree)) {
      if (!isFree(index)) continue;
      const groups = audit ? [] : this.#groupsOf[index].filter(({ key }) => !split.includes(key));
      for (const group of groups.filter((each) => !this.#isMixed(each))) {
        const members = this.#openMembers(group);
        if (members.length < LEAST_GROUP || !members.every(isFree)) continue;
        const examples = spread(members, GROUP_EXAMPLES).map((member) => this.#review.current(member));
        return { key: group.key, examples, group: { size: members.length, hasOneValue: group.hasOneValue } };
      }
      return single(index);
    }
    return undefined;
  }

  /** Some members were accepted and some rejected, so one answer can't be right for the rest. */
  #isMixed({ members }: Group): boolean {
    const session = this.#session;
    return new Set(members.filter((index) => !session.isOpen(index)).map((index) => session.isApplied(index))).size > 1;
  }
}
