import type { CleanedPair } from '../../src/pair/finding.js';
import { type Answer, type ReviewEntry, subjectOf } from '../../src/review/answer.js';
import { AnswerBook } from '../../src/review/answer-book.js';
import { answerApplier, type ApplySettings } from '../../src/review/apply.js';
import { Fates } from '../../src/review/fates.js';

/** An answer to the pair's last finding. */
export function answerTo(pair: CleanedPair, decision: Answer['decision'], more: Partial<Answer> = {}): Answer {
  return { ...subjectOf(pair, pair.findings.at(-1)!), decision, reviewer: 'ann', ...more };
}

/** The pair under these entries, its refined table as `slot=value`, and what the user is told. */
export function applied(pair: CleanedPair, entries: ReviewEntry[], settings: ApplySettings = {}) {
  const book = new AnswerBook(entries);
  const fates = new Fates(book);
  const result = answerApplier(book, { ...settings, onFate: fates.onFate })(pair);
  return {
    ...result,
    table: result.refinedMr.map(({ slot, value }) => `${slot}=${value}`).join(' '),
    told: fates.summary(),
  };
}
