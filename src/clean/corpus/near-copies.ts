import type { ParsedPair } from '../../align/parse.js';
import { mix } from '../../util/hash.js';

/** MinHash: two texts are copies if both hashes of any band agree, which is likely where they share half their wording. */
const BANDS = 3;
/** Short texts share their wording by chance, and are copies only if they are equal. */
const MIN_WORDS = 40;

/** Numbers the pairs, so that texts that are much the same get one number. */
export function findOriginals(pairs: readonly ParsedPair[]): Map<ParsedPair, number> {
  const firstWith = new Map<number | string, number>();
  return new Map(
    pairs.map((pair, number) => {
      const signatures = pair.words.length < MIN_WORDS ? [pair.text] : bandsOf(pair);
      const original = signatures.map((each) => firstWith.get(each)).find((each) => each !== undefined) ?? number;
      if (original === number) for (const each of signatures) firstWith.set(each, number);
      return [pair, original];
    }),
  );
}

function bandsOf({ words }: ParsedPair): number[] {
  const least = new Array<number>(2 * BANDS).fill(Infinity);
  for (let at = 2; at < words.length; at++) {
    const shingle = mix(mix(words[at - 2].term.hash, words[at - 1].term.hash), words[at].term.hash);
    for (let i = 0; i < least.length; i++) least[i] = Math.min(least[i], mix(shingle, i));
  }
  return Array.from({ length: BANDS }, (_, band) => mix(least[2 * band], least[2 * band + 1]));
}
