// What the agreement model goes by: hashes of the words in and around a candidate, with and without its slot.
import { mix } from '../../util/hash.js';
import { type Candidate, SOURCES } from '../candidates/candidate.js';
import type { PairContext } from '../context.js';

export const MAX_CLUES = 48;
/** The clues that name the candidate's own words come first, and the context follows. */
export const VALUE_CLUES = 5;

/** The model learns from candidates that owe nothing to the table or the network, so it must not look at those sources. */
const TEXT_SOURCES = SOURCES.network - 1;

/** A hash of the kinds of a candidate's first two words and its last, and of its length. */
function shapeHashOf({ span }: Candidate): number {
  const [first, second = first] = span;
  return mix(
    mix(mix(Math.min(span.length, 5), first.term.shapeHash), second.term.shapeHash),
    span[span.length - 1].term.shapeHash,
  );
}

export const patternHashOf = (candidate: Candidate): number =>
  mix(candidate.sources & TEXT_SOURCES, shapeHashOf(candidate));

/** Fills `clues`, and returns how many there are. Model files hold weights for these hashes, so a clue keeps its number. */
export function cluesOf(candidate: Candidate, context: PairContext, clues: Int32Array): number {
  const { words } = context.pair;
  const { from, to, slot } = candidate;
  const sources = candidate.sources & TEXT_SOURCES;
  const { line } = words[from];
  const word = (at: number): number =>
    at >= 0 && at < words.length && words[at].line === line ? words[at].term.hash : 0;
  const edge = (symbol: string, glued = false): number => (symbol.charCodeAt(0) || 0) * 2 + Number(glued);
  const before = edge(context.symbolBefore(from), words[from].glued);
  const after = edge(context.symbolAfter(to - 1), words[to]?.glued);
  const shape = shapeHashOf(candidate);
  const zone = from === 0 ? 0 : line === 0 ? 1 + Math.min(3, from >> 2) : 5 + Math.min(3, from >> 6);
  const label = context.labelOver(from);
  let count = 0;
  const shared = (kind: number, what: number): number => (clues[count++] = mix(kind, what));
  const own = (kind: number, what: number): number => (clues[count++] = mix(mix(kind, what), slot.hash));

  own(1, candidate.valueHash);
  own(2, candidate.wordingHash);
  own(3, word(from));
  own(4, word(to - 1));
  shared(5, candidate.wordingHash);

  own(10, 0);
  own(11, sources);
  own(12, shape);
  own(13, zone);
  own(14, word(from - 1));
  own(15, word(to));
  own(16, mix(word(from - 2), word(from - 1)));
  own(17, mix(word(to), word(to + 1)));
  own(18, mix(before, after));
  own(19, label < 0 ? 0 : words[label].term.hash);
  own(20, mix(sources, shape));
  if (context.categoryHash !== undefined) own(21, context.categoryHash);
  for (let gap = 2; gap <= 5; gap++)
    if (word(from - gap) && !words[from - gap].term.isStopword) own(22, word(from - gap));
  for (let gap = 1; gap <= 3; gap++) if (word(to + gap) && !words[to + gap].term.isStopword) own(22, word(to + gap));
  shared(30, sources);
  shared(31, mix(sources, mix(before, after)));
  shared(32, mix(sources, shape));
  shared(33, word(from - 1));
  shared(34, word(to));
  shared(35, mix(sources, zone));
  for (let gap = 2; gap <= 3; gap++) if (word(from - gap)) shared(36, word(from - gap));
  const name = context.namesOf(slot).find((each) => each.to >= from - 3 && each.from <= to + 2);
  if (name)
    shared(
      37,
      mix(
        mix(Math.round(4 * name.coverage), Number(name.isLabel)),
        name.from < from ? from - name.to : 20 + name.from - to,
      ),
    );
  return count;
}
