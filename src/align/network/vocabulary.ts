import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { L2gaError, messageOf } from '../../util/error.js';
import { phraseKey } from '../../text/compare.js';
import type { Language } from '../../text/languages/language.js';
import { Tokenizer } from '../../text/tokens.js';
import type { ParsedPair } from '../parse.js';
import { Frequencies } from '../../util/frequencies.js';

const MAX_WORDS = 30_000;

export interface Vocabulary {
  /** Commonest first, with the number of pairs that use each. */
  words: [key: string, pairs: number][];
  shapes: string[];
}

export function vocabularyOf(pairs: readonly ParsedPair[]): Vocabulary {
  const [words, shapes] = [new Frequencies<string>(), new Frequencies<string>()];
  for (const { tokens, items } of pairs) {
    const terms = [...tokens, ...items.flatMap(({ name, value }) => [...name.words, ...value.words])].map(
      ({ term }) => term,
    );
    for (const key of new Set(terms.map((term) => term.key))) words.add(key);
    for (const shape of new Set(terms.map((term) => term.shape))) shapes.add(shape);
  }
  const repeated = (counts: Frequencies<string>): [string, number][] =>
    counts.ranked().filter(([, count]) => count > 1);
  return { words: repeated(words).slice(0, MAX_WORDS), shapes: repeated(shapes).map(([shape]) => shape) };
}

/** The vectors that a GloVe or word2vec text file has for the vocabulary's words. The file is streamed. */
export async function readEmbeddings(
  path: string,
  vocabulary: Vocabulary,
  language: Language,
): Promise<Map<string, number[]>> {
  const wanted = new Set(vocabulary.words.map(([key]) => key));
  const vectors = new Map<string, number[]>();
  // Its own, so that the file's words are let go with it.
  const tokenizer = new Tokenizer(language);
  let [dims, number] = [0, 0];
  try {
    for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
      const fields = line.trim().split(/[ \t]+/);
      const isHeader = ++number === 1 && /^\d+\s+\d+$/.test(line.trim()); // word2vec's counts
      if (isHeader || !fields[0]) continue;
      dims ||= fields.length - 1;
      if (!dims || fields.length <= dims)
        throw new Error(`line ${number} has ${fields.length - 1} numbers, and needs ${dims || 'some'}`);
      // A few of GloVe's words hold spaces, so the numbers are counted from the end.
      const key = phraseKey(tokenizer.tokenize(fields.slice(0, -dims).join(' ')).words).trim();
      if (number > 2 && (!wanted.has(key) || vectors.has(key))) continue;
      const vector = fields.slice(-dims).map(Number);
      if (!vector.every(Number.isFinite)) throw new Error(`line ${number} is not a word followed by ${dims} numbers`);
      if (wanted.has(key) && !vectors.has(key)) vectors.set(key, vector);
    }
    if (!vectors.size) throw new Error("it has none of the corpus's words");
  } catch (cause) {
    throw new L2gaError(
      'bad-embeddings',
      `Cannot use ${path} as GloVe or word2vec text vectors: ${messageOf(cause)}.`,
      { cause },
    );
  }
  return vectors;
}
