import type { Alignment } from '../align/alignment.js';
import type { Lexicon } from '../align/lexicon/lexicon.js';
import type { ParsedPair } from '../align/parse.js';
import { CandidateFinder } from './candidates/finder.js';
import { PairContext } from './context.js';
import { Statistics, type StatisticsData } from './corpus/statistics.js';
import { mentionsOf } from './mentions.js';
import { type Questions, questionsOf } from './questions.js';

/** Takes a pair from its facts to the questions for the scorer. */
export type PairReader = (pair: ParsedPair, alignment: Alignment) => Questions;

export function pairReader(lexicon: Lexicon, data: StatisticsData | undefined): PairReader {
  const statistics = new Statistics(data);
  const finder = new CandidateFinder(
    lexicon,
    lexicon.slots.map((slot) => statistics.profileOf(slot)),
  );
  return (pair, alignment) => {
    const context = new PairContext(pair, alignment, lexicon, finder.names);
    return questionsOf(context, mentionsOf(finder.all(context), context, statistics), statistics);
  };
}
