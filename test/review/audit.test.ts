import { expect, test } from 'vitest';
import type { CleanedPair } from '../../src/pair/finding.js';
import type { Answer } from '../../src/review/answer.js';
import { AnswerBook } from '../../src/review/answer-book.js';
import { answerApplier } from '../../src/review/apply.js';
import { AuditCount } from '../../src/review/audit.js';
import { cleanedWith } from '../files/support.js';
import { answerTo, proposing, reviewOf } from './support.js';

const pairs = Array.from({ length: 40 }, (_, n) => proposing(`sku-${n}`, `Slot ${n}`, `v${n}`, n < 30 ? 0.99 : 0.4));

function audited(cleaned: CleanedPair[], answers: Answer[]) {
  const count = new AuditCount(new AnswerBook(answers));
  for (const pair of cleaned) count.add(pair);
  return count.audit;
}

test("a report's audit is the review page's, whether or not the file has had the answers applied", async () => {
  const review = await reviewOf(pairs);
  const answers = [answerTo(pairs[0], 'accepted'), answerTo(pairs[1], 'rejected')];
  review.save(answers);
  const order = [...review.session.toAudit()].map((index) => pairs[index]);
  answers.push(
    ...order.slice(0, 7).map((pair) => answerTo(pair, 'accepted', { audit: true })),
    answerTo(order[7], 'rejected', { audit: true }),
    answerTo(order[8], 'accepted', { audit: true, corrected: 'another' }),
    answerTo(order[9], 'unsure', { audit: true }),
    // Past a gap in the random order, so it does not count yet.
    answerTo(order[11], 'rejected', { audit: true }),
  );
  review.save(answers.slice(2));

  const expected = { population: 28, checked: 9, right: 7 };
  expect(review.session.audit()).toEqual(expected);
  expect(audited(pairs, answers)).toEqual(expected);
  expect(audited(pairs.map(answerApplier(new AnswerBook(answers))), answers)).toEqual(expected);

  const drop = cleanedWith({ id: 'other', text: 'A lamp', mr: [{ slot: 'Colour', value: 'red' }] }, [['Colour', null]]);
  expect(audited([...pairs, drop], answers)).toEqual(expected);
  const tomorrow = pairs.map((pair) => ({ ...pair, id: `new ${pair.id}` }));
  expect(audited(tomorrow, answers)).toEqual({ population: 30, checked: 0, right: 0 });
});
