import { useEffect, useRef, useState } from 'preact/hooks';
import type { Decision } from '../../review/answer.js';
import type { Question, Turn } from '../review/desk.js';
import type { Filter } from '../views/filter.js';
import { server } from './server.js';

const POLL_MS = 1500;
/** After the question has changed by itself, a key that was meant for the old one must not land on the new. */
const SETTLE_MS = 600;

/** What was done with a question, so that it can be undone. */
interface Step {
  question: Question;
  act: 'skip' | 'split' | 'answer' | 'lock';
}

interface State {
  turn?: Omit<Turn, 'question'>;
  question?: Question;
  steps: Step[];
  /** Why the last action failed, or else the last poll. */
  error?: string;
  pollError?: Error;
  notice?: string;
}

export interface Review extends State {
  answer: (decision: Decision, corrected?: string) => void;
  skip: () => void;
  /** Asks about a group's members one by one. */
  split: () => void;
  lock: () => void;
  unlock: (slot: string) => void;
  undo: () => void;
}

export function slotOf({ examples: [{ pair, finding }] }: Question): string {
  return pair.findings[finding].slot;
}

/** Moves on only once an answer is saved, and takes no key until then, so that none lands on an unseen finding. */
export function useReview(filter: Filter, audit: boolean): Review {
  const [state, setState] = useState<State>({ steps: [] });
  // `moves` counts actions, so that a poll that an action has overtaken is dropped.
  const live = useRef({ state, isBusy: false, moves: 0, readyAt: 0 }).current;
  const show = (next: State): void => setState((live.state = next));

  async function turnAfter(steps: Step[], wanted?: Question): Promise<State> {
    const keysOf = (act: Step['act']): string[] =>
      steps.filter((step) => step.act === act).map((step) => step.question.key);
    const request = { filter, audit, current: wanted?.key, skipped: keysOf('skip'), split: keysOf('split') };
    const { question, ...turn } = await server.turn(request);
    return { turn, steps, question: question === 'current' ? wanted : question };
  }

  async function poll(): Promise<void> {
    const { moves, state: before } = live;
    const next = await turnAfter(before.steps, before.question).catch((error: Error) => error);
    if (live.isBusy || live.moves !== moves) return;
    if (next instanceof Error) return show({ ...live.state, pollError: next });
    const isTaken = before.question !== undefined && next.question?.key !== before.question.key;
    if (isTaken) live.readyAt = performance.now() + SETTLE_MS;
    const notice = isTaken ? 'Your last question was answered or taken up elsewhere.' : before.notice;
    show({ ...next, error: before.error, notice });
  }

  useEffect(() => {
    let timer: number | undefined;
    let isOpen = true;
    const repeat = async (): Promise<void> => {
      if (!live.isBusy) await poll();
      if (isOpen) timer = window.setTimeout(() => void repeat(), POLL_MS);
    };
    void repeat();
    addEventListener('pagehide', server.leave);
    return () => {
      isOpen = false;
      clearTimeout(timer);
      removeEventListener('pagehide', server.leave);
      server.leave();
    };
  }, []);

  function move(save: () => Promise<void> | undefined, steps: Step[], wanted?: Question): void {
    // `state` is what was drawn. If it is not the latest, the reviewer has not yet seen the question.
    if (live.isBusy || state.question !== live.state.question || performance.now() < live.readyAt) return;
    live.isBusy = true;
    live.moves++;
    const advance = async (): Promise<State> => {
      await save();
      // It is saved, so a failure from here on is the next poll's to mend.
      return turnAfter(steps, wanted).catch((pollError: Error) => ({ steps, pollError }));
    };
    void advance()
      .then(show, ({ message }: Error) => show({ ...live.state, error: `Not saved: ${message}` }))
      .finally(() => (live.isBusy = false));
  }

  const { question, steps } = state;
  const act = (kind: Step['act'], save: (asked: Question) => Promise<void> | undefined = () => undefined): void =>
    question && move(() => save(question), [...steps, { question, act: kind }]);
  const reply = (asked: Question, decision: Decision | 'unsure' | null, corrected?: string): Promise<void> =>
    server.review(asked.examples[0], decision, {
      corrected,
      audit: (audit && !asked.conflict) || undefined,
      group: asked.group && asked.key,
      overrules: decision === null ? undefined : asked.conflict?.map(({ reviewer }) => reviewer),
    });

  return {
    ...state,
    answer: (decision, corrected) => act('answer', (asked) => reply(asked, decision, corrected)),
    // The audit's sample has a fixed order, so it must remember what was passed over.
    skip: () => (audit && !question?.conflict ? act('answer', (asked) => reply(asked, 'unsure')) : act('skip')),
    split: () => act('split'),
    lock: () => act('lock', (asked) => server.lock(slotOf(asked), true)),
    unlock: (slot) => move(() => server.lock(slot, false), steps, question),
    undo() {
      const last = steps.at(-1);
      if (!last) return;
      const takeBack = (): Promise<void> | undefined => {
        if (last.act === 'lock') return server.lock(slotOf(last.question), false);
        return last.act === 'answer' ? reply(last.question, null) : undefined;
      };
      move(takeBack, steps.slice(0, -1), last.question);
    },
  };
}
