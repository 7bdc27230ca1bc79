import type { ReadOptions } from '../files/input.js';
import { readPairs } from '../files/read-pairs.js';
import { readModelInfo } from '../model/file.js';
import { isOurs } from '../model/methods.js';
import { withTeaching } from '../model/teaching.js';
import type { Model } from '../model/types.js';
import type { AnswerBook } from '../review/answer-book.js';
import { namedLines } from '../review/answer-effects.js';
import { learnFromAnswers } from '../review/teach.js';
import { countOf } from './terminal.js';

/** The model's file once it has learned from the answers, and a summary for the terminal. `paths` are read again. */
export async function teachOnFiles(
  model: Model,
  book: AnswerBook,
  paths: readonly string[],
  reading: ReadOptions,
): Promise<{ bytes: Buffer; summary: string }> {
  const { method = 'l2ga' } = model.info.settings;
  if (!isOurs(method))
    return { bytes: model.toBytes(), summary: `Warning: --reviews does nothing with --method ${method}` };

  const { teaching, accepted, unmatched } = await learnFromAnswers(
    model,
    book,
    readPairs(paths, { ...reading, onReject: () => {} }),
  );
  const bytes = withTeaching(model.toBytes(), teaching);
  const audits = book.answers.filter(({ audit }) => audit).length;
  const lines = [
    `With ${countOf(teaching.answers, 'answer')} learned, it is model ${readModelInfo(bytes).version}. ` +
      'Give --reviews to "l2ga clean" too, which applies each answer and lock.',
    ...(audits > 0 ? [`The audit's ${countOf(audits, 'answer')} teach nothing.`] : []),
    ...namedLines('Matching no pair of the input', unmatched),
    ...namedLines('In conflict, and so not learned', [...book.conflicts().values()].flat()),
    ...(teaching.answers >= 10 && accepted === 0
      ? [
          'Warning: every answer is a rejection, which teaches the model to doubt all changes. Accept some right ones too',
        ]
      : []),
  ];
  return { bytes, summary: lines.join('\n') };
}
