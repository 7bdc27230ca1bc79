import type { Term } from '../../text/terms.js';
import type { Token } from '../../text/tokens.js';
import { Frequencies } from '../../util/frequencies.js';
import type { Value } from '../parse.js';
import { countOf, shareOf, type Tally } from '../tally.js';

export type SlotStatus = 'learned' | 'too-few' | 'never-stated' | 'duplicate';

/** The columns of a value's tally, and of a slot's. */
export const LISTINGS = {
  /** Tables that have it. */
  listed: 0,
  /** Those whose text spells it. */
  spelled: 1,
} as const;

export interface ValueData {
  /** The commonest one. */
  spelling: string;
  /** It means unknown, so a table that has it is taken as one that lacks the slot. */
  isPlaceholder?: boolean;
  tally: Tally;
}

/** What the tables show of a slot. A part of the model file's format. */
export interface SlotData {
  key: string;
  /** The commonest spelling. */
  name: string;
  /** Tables that have it, and those of them whose text states the value. */
  pairs: number;
  matched: number;
  status: SlotStatus;
  duplicateOf?: number;
  /** The share of its tables that hold several values. */
  listShare: number;
  tally: Tally;
  /** By the value's key. */
  values: [key: string, value: ValueData][];
  /** Tables that have it, by language, and beside each other slot. */
  languages: [language: string, pairs: number][];
  beside: [slot: number, pairs: number][];
  /** Slots that the same words often state, as a model's name states its maker. */
  sharesWordsWith: number[];
  /** The share of its values that have each `formOf`, in tables or in texts. */
  forms: [form: string, share: number][];
  /** By base unit, or by the empty string for none: the median and the spread of `logAmountOf` its values. */
  amounts: [base: string, usual: [median: number, spread: number]][];
  /** Stems that several of its values have. */
  valueWords: string[];
  /** Keys of words that texts leave out of its values. */
  optionalWords: string[];
  /** By a value's key, the values that mean the same. */
  sameValues: [key: string, others: string[]][];
  /** The kinds of hedge, and the pieces of figures, that are no reason to doubt its values. Older models have none. */
  usualMarks?: string[];
}

/** Of a slot that training never saw. */
export const BLANK_SLOT: Omit<SlotData, 'key' | 'name'> = {
  pairs: 0,
  matched: 0,
  status: 'too-few',
  listShare: 0,
  tally: [],
  values: [],
  languages: [],
  beside: [],
  sharesWordsWith: [],
  forms: [],
  amounts: [],
  valueWords: [],
  optionalWords: [],
  sameValues: [],
};

/** Its tables list several values often enough that a text which states one may state a further one. */
export const mayHoldSeveral = ({ listShare }: SlotData): boolean => listShare >= 0.08;
/** They do so often that another value in the text is never a contradiction. */
export const holdsSeveral = ({ listShare }: SlotData): boolean => listShare >= 1 / 3;

/** `#m` for a length, `##m` for several, `#` for a bare number, `a#` for words with a number, and `a` for words. */
export function formOf(words: readonly Token[]): string {
  const [{ term }] = words;
  if (term.kind !== 'number') return words.some((word) => word.term.kind === 'number') ? 'a#' : 'a';
  const several = words.some((word, i) => i > 0 && word.term.kind === 'number');
  // Some sellers write `8Gb` for bytes. Where none does, it is bits.
  const isBits = /[KMGT]b$/.test(term.surface);
  return `${several ? '##' : '#'}${term.unit?.base ?? ''}${isBits ? ' bits' : ''}`;
}

export const logAmountOf = ({ amount = NaN, unit }: Term): number => Math.log(amount * (unit?.sizes[0] ?? 1) + 1e-3);

const logLengthOf = (value: string): number => Math.log(value.length + 1);
const meanOf = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0) / numbers.length;

/** A slot's data, ready to be looked up. */
export class Slot {
  readonly values: Map<string, ValueData>;
  readonly beside: Frequencies<number>;
  readonly forms: Frequencies<string>;
  readonly amounts: Map<string, [median: number, spread: number]>;
  /** The share of its values that start with a number. */
  readonly numberShare: number;
  /** The chance that a table has a value that no other has. */
  readonly novelty: number;
  /** The share of its tables whose text spells the value. */
  readonly spelledShare: number;
  readonly isYesOrNo: boolean;
  readonly optionalWords: Set<string>;
  readonly sameValues: Map<string, string[]>;
  private readonly valueWords: Set<string>;
  /** Of `logLengthOf` its values. */
  private readonly lengths: { mean: number; spread: number };

  constructor(
    readonly index: number,
    readonly data: SlotData,
  ) {
    this.values = new Map(data.values);
    this.beside = new Frequencies(data.beside);
    this.forms = new Frequencies(data.forms);
    this.amounts = new Map(data.amounts);
    this.numberShare = data.forms.reduce((sum, [form, share]) => (form[0] === '#' ? sum + share : sum), 0);
    const unique = data.values.filter(([, { tally }]) => countOf(tally, LISTINGS.listed) === 1);
    this.novelty = Math.min(0.99, shareOf(unique.length, data.pairs));
    this.spelledShare = shareOf(countOf(data.tally, LISTINGS.spelled), data.pairs);
    this.isYesOrNo = this.forms.of(YES_OR_NO) > 0.5;
    this.optionalWords = new Set(data.optionalWords);
    this.sameValues = new Map(data.sameValues);
    this.valueWords = new Set(data.valueWords);
    const lengths = data.values.map(([, { spelling }]) => logLengthOf(spelling));
    const mean = meanOf(lengths);
    this.lengths = { mean, spread: 0.2 + Math.sqrt(meanOf(lengths.map((each) => (each - mean) ** 2))) };
  }

  /** True if the other slot is often in this one's tables, and has words of its own there. A twin is neither. */
  competesWith(other: number): boolean {
    return this.beside.of(other) >= 0.3 * this.data.pairs && !this.data.sharesWordsWith.includes(other);
  }

  spreadsFromUsualLength(value: string): number {
    return Math.abs(logLengthOf(value) - this.lengths.mean) / this.lengths.spread;
  }

  /** `mark` is a kind of hedge, or what `pieceOf` gives. */
  isUsual(mark: string): boolean {
    return this.data.usualMarks?.includes(mark) ?? false;
  }

  isPlaceholder({ key }: Value): boolean {
    return this.values.get(key)?.isPlaceholder === true;
  }

  /** The share of the words, numbers aside, that the slot's values often have. */
  shareOfValueWords(words: readonly Token[]): number {
    let known = 0;
    let all = 0;
    for (const { term } of words) {
      if (term.kind !== 'word') continue;
      all++;
      if (this.valueWords.has(term.stem)) known++;
    }
    return known / all;
  }
}

/** The form of a yes or a no. */
export const YES_OR_NO = '?';
