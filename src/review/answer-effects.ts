import type { CleanedPair } from '../pair/finding.js';
import type { Answer } from './answer.js';
import type { AnswerBook } from './answer-book.js';
import type { AnswerEffect } from './apply.js';

const NAMED_AT_MOST = 20;

/** Every answer of a run is counted under one of these, and all but the first few kinds are named too. */
const COUNTED = { accepted: 'accepted', corrected: 'corrected', rejected: 'rejected' };
const NAMED = {
  unmatched: 'Matching nothing in the input',
  conflict: 'In conflict, so the table is left as it was',
  ambiguous: 'Used for several sources that have its id; add a "source" column',
  kept: 'Accepting a drop, which policy catalog never makes',
  restored: 'Accepting a change that the model does not propose, which was made all the same',
  moot: 'Not needed, as the change is already made or is not proposed',
  outranked: 'Replaced by a later answer, or outranked',
};
type Kind = keyof typeof COUNTED | keyof typeof NAMED;

/** What became of each answer in a run, so that none is dropped in silence. */
export class AnswerEffects {
  readonly #seen = new Map<Answer, { kind: Kind; source?: string }>();

  constructor(private readonly book: AnswerBook) {}

  readonly onEffect = (answer: Answer, effect: AnswerEffect, { source }: CleanedPair): void => {
    const earlier = this.#seen.get(answer);
    const isShared = earlier !== undefined && (earlier.kind === 'ambiguous' || earlier.source !== source);
    this.#seen.set(answer, { kind: isShared ? 'ambiguous' : effect, source });
  };

  /** A few lines for the terminal. */
  summary(): string {
    const answers = this.book.answers.filter(({ decision }) => decision !== 'unsure');
    const under = (kind: string): Answer[] =>
      answers.filter((answer) => (this.#seen.get(answer)?.kind ?? 'unmatched') === kind);
    const counts = Object.entries(COUNTED).map(([kind, word]) => `${under(kind).length.toLocaleString('en')} ${word}`);
    const locked = this.book.locks.map(({ slot }) => slot);
    const lines = [`Answers: ${answers.length.toLocaleString('en')} read; ${counts.join(', ')}.`];
    if (locked.length > 0) lines.push(`Locked, and so left as they were: ${locked.join(', ')}.`);
    for (const [kind, heading] of Object.entries(NAMED)) {
      lines.push(...namedLines(heading, under(kind), kind === 'moot' || kind === 'outranked' ? 3 : NAMED_AT_MOST));
    }
    return lines.join('\n');
  }
}

/** A heading with the number of answers, and the first few. Nothing if there are none. */
export function namedLines(heading: string, answers: readonly Answer[], most = NAMED_AT_MOST): string[] {
  if (answers.length === 0) return [];
  const more = answers.length > most ? [`and ${(answers.length - most).toLocaleString('en')} more`] : [];
  const named = [...answers.slice(0, most).map(describe), ...more].map((line) => `  ${line}`);
  return [`${heading}: ${answers.length.toLocaleString('en')}`, ...named];
}

function describe({ id, source, slot, before, after, corrected, decision, reviewer }: Answer): string {
  const quoted = (value: string | null): string => (value === null ? 'nothing' : JSON.stringify(value));
  const change = `${slot}: ${quoted(before)} to ${quoted(corrected ?? after)}`;
  return `${source ? `${source} ` : ''}${id}, ${change}, ${decision} (${reviewer})`;
}
