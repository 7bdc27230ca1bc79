import { readAnswers } from '../files/read-answers.js';
import type { CleanedPair } from '../pair/finding.js';
import { AnswerBook } from '../review/answer-book.js';
import { answerApplier, type ApplySettings } from '../review/apply.js';
import { AnswerEffects } from '../review/answer-effects.js';
import { say } from './terminal.js';

/** Undefined without `--reviews`. */
export async function readBook(paths: readonly string[] | undefined): Promise<AnswerBook | undefined> {
  return paths && new AnswerBook(await readAnswers(paths, say));
}

/** Applies a book's answers to each cleaned pair of one run. */
export interface Amending {
  amend: <T extends CleanedPair>(cleaned: T) => T;
  /** After the last pair, says what became of each answer. */
  report: () => void;
}

export function amendingBy(book: AnswerBook, settings: ApplySettings): Amending {
  const effects = new AnswerEffects(book);
  return {
    amend: answerApplier(book, { ...settings, onEffect: effects.onEffect }),
    report: () => say(effects.summary()),
  };
}
