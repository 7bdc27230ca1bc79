import { LRUCache } from 'lru-cache';
import type { Kernels, LstmWeights } from '../../nn/kernels.js';
import { attentionPool, biLstm, dropout, gather, innerProducts, linear, maxPool } from '../../nn/layers.js';
import { boundsOf, Matrix, type Tape } from '../../nn/matrix.js';
import type { Transitions } from '../../nn/transitions.js';
import type { Random } from '../../util/random.js';
import type { Term } from '../../text/terms.js';
import type { Token } from '../../text/tokens.js';
import type { ParsedItem } from '../parse.js';
import { entryOf } from '../../util/frequencies.js';
import { CHARACTER_WINDOW, CHARACTERS, type NetworkShape, type Weights, weightsOf } from './weights.js';

/** Given to a forward pass that is to be learned from. */
export interface Learning {
  tape: Tape;
  random: Random;
  dropout: number;
  /** The probability of reading a word as unknown, so that new words are read by their spelling and context. */
  wordDropout: (wordId: number) => number;
}

const MAX_CACHED_SPELLINGS = 25_000;
const MAX_CHARACTERS = 12;
const MAX_ITEM_WORDS = 8;

const indexFromOne = (keys: readonly string[]): Map<string, number> => new Map(keys.map((key, i) => [key, i + 1]));

/** The encoders of section 3.1, and the CRF's emissions. */
export class Network {
  readonly weights: Weights;
  readonly transitions: Transitions;
  readonly wordIds: Map<string, number>;
  /** By the slot's key. */
  readonly labels: Map<string, number>;
  private readonly shapeIds: Map<string, number>;
  private readonly spellings = new LRUCache<Term, Float32Array>({ max: MAX_CACHED_SPELLINGS });

  constructor(
    readonly shape: NetworkShape,
    private readonly kernels: Kernels,
    stored?: Float32Array,
  ) {
    ({ weights: this.weights, transitions: this.transitions } = weightsOf(shape, stored));
    this.wordIds = indexFromOne(shape.vocabulary);
    this.shapeIds = indexFromOne(shape.shapes);
    this.labels = indexFromOne(shape.slots);
  }

  /** Eq. 1: a vector c for each item, from the words of its slot and value. [items, 2 * hidden] */
  encodeItems(items: readonly ParsedItem[], tape?: Tape): Matrix {
    if (!items.length) return new Matrix(0, 2 * this.shape.hidden);
    const sequences = items.map(({ name, value }) => {
      const ids = [...name.words.slice(0, MAX_ITEM_WORDS / 2), ...value.words.slice(0, MAX_ITEM_WORDS)].map(
        ({ term }) => this.wordId(term),
      );
      return ids.length ? ids.slice(0, MAX_ITEM_WORDS) : [0];
    });
    const bounds = boundsOf(sequences);
    const rows = sequences.flat();
    const vectors = gather(rows.length, [{ table: this.weights.wordEmbedding, rows }], tape);
    return attentionPool(
      biLstm(this.kernels, vectors, bounds, this.lstm('item'), tape),
      bounds,
      this.weights.attention,
      tape,
    );
  }

  /** Eq. 3: a vector u for each token of each sequence. [tokens, 2 * hidden] */
  encodeTokens(sequences: readonly (readonly Token[])[], learning?: Learning): Matrix {
    const bounds = boundsOf(sequences);
    const count = bounds[sequences.length];
    const [wordRows, spellingRows, shapeRows] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
    const distinct = new Map<Term, { word: number; spelling: number; shape: number }>();
    let row = 0;
    for (const sequence of sequences) {
      for (const { term, glued, line } of sequence) {
        const ids = entryOf(distinct, term, () => ({
          word: this.wordId(term),
          spelling: distinct.size,
          shape: this.shapeIds.get(term.shape) ?? 0,
        }));
        wordRows[row] = learning && learning.random() < learning.wordDropout(ids.word) ? 0 : ids.word;
        spellingRows[row] = ids.spelling;
        shapeRows[row++] = 4 * ids.shape + 2 * Number(glued) + Number(line > 0);
      }
    }
    const tape = learning?.tape;
    const terms = [...distinct.keys()];
    if (learning && this.spellings.size) this.spellings.clear();
    const parts = [
      { table: this.weights.wordEmbedding, rows: wordRows },
      { table: tape ? this.encodeSpellings(terms, tape) : this.recallSpellings(terms), rows: spellingRows },
      { table: this.weights.shapeEmbedding, rows: shapeRows },
    ];
    return biLstm(this.kernels, withDropout(gather(count, parts, tape), learning), bounds, this.lstm('text'), tape);
  }

  /** c · u of Eq. 4, for every word and item. [tokens, items] */
  similarities(u: Matrix, c: Matrix, tape?: Tape): Matrix {
    return innerProducts(this.kernels, u, c, tape);
  }

  /** Eq. 10: each token's score for each label, from u and the memory d. [tokens, labels] */
  emissions(u: Matrix, d: Matrix, learning?: Learning): Matrix {
    const joined = gather(u.rows, [{ table: withDropout(u, learning) }, { table: d }], learning?.tape);
    return linear(this.kernels, joined, this.weights.emission, this.weights.emissionBias, learning?.tape);
  }

  /** While the weights stand still, a spelling is encoded once. */
  private recallSpellings(terms: readonly Term[]): Matrix {
    const table = new Matrix(terms.length, this.shape.charDims);
    const unseen: number[] = [];
    terms.forEach((term, row) => {
      const known = this.spellings.get(term);
      if (known) table.data.set(known, row * table.cols);
      else unseen.push(row);
    });
    if (!unseen.length) return table;
    const encoded = this.encodeSpellings(unseen.map((row) => terms[row]));
    unseen.forEach((row, i) => {
      table.data.set(encoded.row(i), row * table.cols);
      // A copy, since one row would keep the whole matrix alive.
      this.spellings.set(terms[row], encoded.row(i).slice());
    });
    return table;
  }

  /** The character CNN. [terms, charDims] */
  private encodeSpellings(terms: readonly Term[], tape?: Tape): Matrix {
    const spellings = terms.map(({ surface }) => surface.slice(0, MAX_CHARACTERS));
    const bounds = boundsOf(spellings);
    const count = bounds[terms.length];
    const windows = Array.from({ length: CHARACTER_WINDOW }, (_, offset) => {
      const rows = new Int32Array(count);
      spellings.forEach((spelling, s) => {
        for (let i = 0; i < spelling.length; i++) {
          const at = i + offset - 1;
          rows[bounds[s] + i] = at >= 0 && at < spelling.length ? (spelling.charCodeAt(at) % (CHARACTERS - 1)) + 1 : 0;
        }
      });
      return { table: this.weights.charEmbedding, rows };
    });
    const { charFilter, charBias } = this.weights;
    return maxPool(linear(this.kernels, gather(count, windows, tape), charFilter, charBias, tape), bounds, tape);
  }

  private wordId({ key }: Term): number {
    return this.wordIds.get(key) ?? 0;
  }

  private lstm(name: 'text' | 'item'): LstmWeights[] {
    return (['Forward', 'Backward'] as const).map((way) => ({
      weight: this.weights[`${name}${way}`],
      bias: this.weights[`${name}${way}Bias`],
    }));
  }
}

function withDropout(x: Matrix, learning: Learning | undefined): Matrix {
  return learning?.dropout ? dropout(x, learning.dropout, learning.random, learning.tape) : x;
}
