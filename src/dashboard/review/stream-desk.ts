import { LRUCache } from 'lru-cache';
import { changeKey, type Proposal, proposalOf } from '../../pair/change.js';
import { type CleanedPair, type Finding, SCHEMA_VERSION } from '../../pair/finding.js';
import type { Answer, SlotLock } from '../../review/answer.js';
import type { AnswerBook } from '../../review/answer-book.js';
import { decide } from '../../review/decide.js';
import { Leases } from '../../review/leases.js';
import { matchAnswers } from '../../review/match.js';
import type { Reviews } from '../../store/reviews.js';
import { type SampledChange, sampledChangesOf } from '../counts/cells.js';
import type { SampleEntry } from '../counts/sample.js';
import type { Queries } from '../live/queries.js';
import { isWanted, PAGE_SIZE } from '../views/examples.js';
import type { Filter } from '../views/filter.js';
import { CONFLICT, conflictOf, type Desk, type Example, type Question, type Turn, type TurnRequest } from './desk.js';

/** Enough of a sampled pair to tell what is open in it. Both lists are by finding. */
interface Outline {
  id: string;
  source?: string;
  proposals: (Proposal | undefined)[];
  changes: (SampledChange | undefined)[];
}

type Selection = Awaited<ReturnType<Queries['select']>>;

/** Reading the whole sample's entries is slow, so a run of quick answers shares one reading. */
const SELECTION_MS = 1000;

/** Asks about the dashboard's sample: conflicts first, then in random order. */
export class StreamDesk implements Desk {
  readonly #leases = new Leases();
  /** By entry, so that each turn need not read again all the pairs that are answered. */
  #outlines = new Map<string, Outline>();
  /** By filter. */
  readonly #selections = new LRUCache<string, Selection>({ max: 8, ttl: SELECTION_MS });

  constructor(
    private readonly queries: Queries,
    private readonly reviews: Reviews,
  ) {}

  async turn({ reviewer, filter, current, skipped }: TurnRequest): Promise<Turn> {
    const book = await this.reviews.refresh();
    const conflicts = conflictsIn(book);
    const isFree = (key: string): boolean => !skipped.includes(key) && !this.#leases.heldFrom(reviewer).has(key);
    const turnOf = (question: Turn['question']): Turn => {
      this.#leases.hold(reviewer, question === 'current' ? current : question?.key);
      const locked = book.locks.map(({ slot }) => slot);
      return { question, elsewhere: this.#leases.heldFrom(reviewer).size, conflicts: conflicts.length, locked };
    };

    const isOpen = (key: string): boolean =>
      key.startsWith(CONFLICT) ? conflicts.some((each) => each.key === key) : !decide(book.byChange.get(key) ?? []);
    if (current !== undefined && isFree(current) && isOpen(current)) return turnOf('current');
    const conflict = conflicts.find(({ key }) => isFree(key));
    if (conflict) return turnOf(conflict);
    for await (const { key, read } of this.#open(filter, book)) {
      const example = isFree(key) && (await read());
      // Another page may have taken it while it was read.
      if (example && isFree(key)) return turnOf({ key, examples: [example] });
    }
    return turnOf(undefined);
  }

  /** A page of the open findings, after the first `skip`, whoever has them on their screen. */
  async queue(filter: Filter, skip: number): Promise<Example[]> {
    const examples: Example[] = [];
    const keys = new Set<string>();
    for await (const { key, read } of this.#open(filter, await this.reviews.refresh())) {
      const example = keys.size < keys.add(key).size && keys.size > skip && (await read());
      if (example && examples.push(example) === PAGE_SIZE) break;
    }
    return examples;
  }

  leave(reviewer: string): void {
    this.#leases.hold(reviewer, undefined);
  }

  answer(answer: Answer): Promise<void> {
    return this.reviews.save([{ ...answer, group: undefined }]);
  }

  lock(lock: SlotLock): Promise<void> {
    return this.reviews.save([lock]);
  }

  async #select(filter: Filter): Promise<Selection> {
    const key = JSON.stringify(filter);
    const kept = this.#selections.get(key);
    if (kept) return kept;
    const selection = await this.queries.select(filter);
    this.#selections.set(key, selection);
    return selection;
  }

  /**
   * The findings with no answer, in the order of their pairs' random ids, since the surest first would flatter the
   * precision. Unmentioned values would crowd out the rest, so they must be asked for.
   */
  async *#open(
    filter: Filter,
    book: AnswerBook,
  ): AsyncGenerator<{ key: string; read: () => Promise<Example | undefined> }> {
    const isAsked = (change: SampledChange | undefined): boolean =>
      !!change &&
      isWanted(change, filter) &&
      (change.verdict !== 'unmentioned' || !!filter.verdict) &&
      !book.isLocked(change.slot);
    const { entries, read } = await this.#select(filter);
    const asked = entries.filter(({ changes }) => changes.some(isAsked)).sort((a, b) => (a.id < b.id ? -1 : 1));
    if (this.#outlines.size > 2 * asked.length + 10_000) this.#outlines = new Map();

    const pairOf = async (entry: SampleEntry): Promise<CleanedPair | undefined> => (await read([entry])).at(0);
    for (const entry of asked) {
      const outline = this.#outlines.get(entry.id) ?? outlineOf(await pairOf(entry));
      this.#outlines.set(entry.id, outline);
      const { answersTo } = matchAnswers(outline.proposals, book.about(outline));
      for (const [finding, proposal] of outline.proposals.entries()) {
        if (!proposal || !isAsked(outline.changes[finding]) || decide(answersTo[finding])) continue;
        yield {
          key: changeKey(outline, proposal),
          read: () => pairOf(entry).then((pair) => pair && { pair, finding }),
        };
      }
    }
  }
}

/** A pair may have left the sample since its entry was read. */
function outlineOf(pair: CleanedPair | undefined): Outline {
  const { id = '', source, findings = [] } = pair ?? {};
  return { id, source, proposals: findings.map(proposalOf), changes: pair ? sampledChangesOf(pair) : [] };
}

/** They are shown from what the answers hold, as the sample may have moved on. */
function conflictsIn(book: AnswerBook): Question[] {
  return [...book.conflicts()].map(([key, answers]) => ({
    key: CONFLICT + key,
    examples: [exampleOf(answers.findLast(({ listing }) => listing) ?? answers[0])],
    conflict: conflictOf(answers),
  }));
}

function exampleOf(answer: Answer): Example {
  const { id, source, slot, verdict, before, after, confidence = 0, modelVersion = '', listing } = answer;
  const { text = answer.evidence ?? '', mr = [], category, spans = [] } = listing ?? {};
  const item = mr.findIndex((each) => each.slot === slot && each.value === before);
  const finding: Finding = {
    ...{
      slot,
      item: item < 0 ? null : item,
      verdict,
      tableValue: before,
      textValue: after,
      confidence,
      applied: false,
    },
    evidence: spans.map(([start, end]) => ({ start, end, text: [...text].slice(start, end).join('') })),
  };
  const rest = { refinedMr: mr, noisy: false, changed: false, policy: 'text', schemaVersion: SCHEMA_VERSION } as const;
  return { pair: { id, source, category, text, mr, findings: [finding], modelVersion, ...rest }, finding: 0 };
}
