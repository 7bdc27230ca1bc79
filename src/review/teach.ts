import { fitBiases } from '../clean/biases.js';
import type { Teaching } from '../model/file.js';
import { markOf } from '../model/teaching.js';
import type { Model } from '../model/types.js';
import { proposalOf } from '../pair/change.js';
import { identityOf, type Pair } from '../pair/pair.js';
import type { Answer } from './answer.js';
import type { AnswerBook } from './answer-book.js';
import { slotKeyUnder } from './apply.js';
import { examplesOf } from './examples.js';
import { CONSIDERED_AT } from './session.js';

export interface LearnedAnswers {
  teaching: Teaching;
  /** How many of the answers that it learned from accept their change. */
  accepted: number;
  /** Answers about a pair that was neither in the corpus nor in the answer. */
  unmatched: Answer[];
}

/**
 * What a book's answers teach a model that has had no teaching. The model cleans their pairs, since a bias must make up
 * for its own confidence. An answer whose pair can't be had teaches by the confidence that its reviewer saw.
 */
export async function learnFromAnswers(
  model: Pick<Model, 'clean' | 'info'>,
  book: AnswerBook,
  corpus: Iterable<Pair> | AsyncIterable<Pair>,
): Promise<LearnedAnswers> {
  const answers = book.answers.filter(({ audit, decision }) => !audit && decision !== 'unsure');
  const pairs = new Map<string, Pair>();
  for await (const pair of corpus) if (book.about(pair).length > 0) pairs.set(identityOf(pair), pair);
  // Prefer the listing that the reviewer read to a later crawl of it.
  for (const { id, source, listing } of answers) {
    if (listing)
      pairs.set(identityOf({ id, source }), {
        id,
        source,
        category: listing.category,
        text: listing.text,
        mr: listing.mr,
      });
  }

  const keyOf = slotKeyUnder(model.info);
  const cleaned = model.clean([...pairs.values()], { reportAt: CONSIDERED_AT });
  const placed = new Set(cleaned.flatMap((pair) => book.about(pair)));
  const unmatched = answers.filter((answer) => !placed.has(answer));
  const examples = [
    ...cleaned.flatMap((pair) =>
      examplesOf(
        pair.findings.flatMap((each) => proposalOf(each) ?? []),
        book.about(pair),
        keyOf,
      ),
    ),
    ...examplesOf([], unmatched, keyOf),
  ];
  // An answer with no source is about the pairs that it was matched with.
  const taughtBy = [
    ...answers,
    ...cleaned.filter((pair) => book.about(pair).some(({ source }) => source === undefined)),
  ];
  return {
    teaching: {
      biases: fitBiases(examples),
      answers: examples.length,
      pairs: [...new Set(taughtBy.map(markOf))].sort(),
    },
    accepted: examples.filter(({ isRight }) => isRight).length,
    unmatched,
  };
}
