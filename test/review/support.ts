import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { AnswerLog } from '../../src/files/answer-log.js';
import { CleanedStore } from '../../src/files/cleaned-store.js';
import { FileReview } from '../../src/files/file-review.js';
import type { CleanedPair } from '../../src/pair/finding.js';
import { type Answer, type ReviewEntry, subjectOf } from '../../src/review/answer.js';
import { AnswerBook } from '../../src/review/answer-book.js';
import { answerApplier, type ApplySettings } from '../../src/review/apply.js';
import { AnswerEffects } from '../../src/review/answer-effects.js';
import { cleanedWith, saved, scratchFolder, toLines } from '../files/support.js';

/** An answer to the pair's last finding. */
export function answerTo(pair: CleanedPair, decision: Answer['decision'], more: Partial<Answer> = {}): Answer {
  return { ...subjectOf(pair, pair.findings.at(-1)!), decision, reviewer: 'ann', ...more };
}

/** The pair under these entries, its refined table as `slot=value`, and what the user is told. */
export function applied(pair: CleanedPair, entries: ReviewEntry[], settings: ApplySettings = {}) {
  const book = new AnswerBook(entries);
  const effects = new AnswerEffects(book);
  const result = answerApplier(book, { ...settings, onEffect: effects.onEffect })(pair);
  return {
    ...result,
    table: result.refinedMr.map(({ slot, value }) => `${slot}=${value}`).join(' '),
    told: effects.summary(),
  };
}

/** A review of pairs that are already cleaned. Give the same `folder` again to go on with it. */
export async function reviewOf(pairs: CleanedPair[], folder = scratchFolder()) {
  const store = await CleanedStore.open(saved('cleaned.jsonl', toLines(pairs), folder));
  const log = new AnswerLog(join(folder, 'answers.jsonl'));
  onTestFinished(() => log.close());
  const options = { thresholds: { contradicted: 0.7, missing: 0.7 } };
  return new FileReview(store, log, { options, verdicts: ['contradicted', 'missing'], earlier: log.readAll() });
}

/** A pair with one proposal: to replace `before`, or with none, to add. */
export function proposing(id: string, slot: string, after: string, confidence: number, before?: string): CleanedPair {
  const pair = { id, text: `${after} in ${id}`, mr: before === undefined ? [] : [{ slot, value: before }] };
  const evidence = [{ start: 0, end: after.length, text: after }];
  return cleanedWith(pair, [[slot, after, { confidence, evidence, applied: confidence >= 0.7 }]]);
}
