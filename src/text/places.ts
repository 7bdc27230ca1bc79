import { groupsBy } from '../util/frequencies.js';
import type { Term } from './terms.js';
import type { Token } from './tokens.js';

/** A longer text repeats its words enough to be worth an index. */
const LONG_TEXT_WORDS = 2000;

const indexes = new WeakMap<readonly Token[], Map<Term, number[]>>();

/** In order, the places of the words that have one of the `initials` and pass the test. */
export function placesOf(words: readonly Token[], initials: number, test: (term: Term) => boolean): number[] {
  const places: number[] = [];
  if (words.length < LONG_TEXT_WORDS) {
    for (let at = 0; at < words.length; at++)
      if (words[at].term.initial & initials && test(words[at].term)) places.push(at);
    return places;
  }
  let index = indexes.get(words);
  if (!index) indexes.set(words, (index = groupsBy(words.keys(), (at) => words[at].term)));
  index.forEach((own, term) => {
    if (term.initial & initials && test(term)) for (const at of own) places.push(at);
  });
  return places.sort((a, b) => a - b);
}
