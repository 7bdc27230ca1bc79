import { isAlike, isSame, type Range } from '../../text/compare.js';
import { hashOf } from '../../util/hash.js';
import type { Term } from '../../text/terms.js';
import type { Token, Tokenized } from '../../text/tokens.js';
import { foldCategory, type ParsedPair, type Parser, type SlotName, type Value } from '../parse.js';
import { Frequencies } from '../../util/frequencies.js';
import { EnumClassifier } from './enum-classifier.js';
import type { SlotData, Zone } from './data.js';

/** `related` is one value said more or less exactly; `rival` is two values that share a part. */
export type Relation = 'related' | 'rival' | 'unrelated';

export const companionKey = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);

export function shapeOf(words: readonly Token[], { from, to }: Range): string {
  const shapes = words
    .slice(from, Math.min(to, from + 4))
    .map(({ term }) => (term.kind === 'number' ? `#${term.unit?.base ?? ''}` : term.shape));
  return shapes.join(' ');
}

/** Where the first of the places is. */
export function zoneOf(words: readonly Token[], places: readonly Range[]): Zone {
  const first = Math.min(...places.map(({ from }) => from));
  return first === 0 ? 'opening' : words[first].line === 0 ? 'title' : 'body';
}

export const isModelNumber = (term: Term | undefined): boolean =>
  term?.kind === 'number' && !term.unit && term.key.length >= 3;

/** True if tables list several values so often that another one in the text is never a contradiction. */
export const holdsSeveral = ({ multiValued, listShare = 1 }: SlotData): boolean => multiValued && listShare >= 1 / 3;

/** A slot, and what the corpus has shown of its values. */
export class Slot {
  readonly name: SlotName;
  /** Of its key. */
  readonly hash: number;
  /** The network has a label for it. */
  readonly isAligned: boolean;
  readonly classifier: EnumClassifier | undefined;
  readonly categories = new Frequencies<string>();
  readonly beside: Map<number, number>;
  readonly shapes: Map<string, number>;
  /** The share of its stated values that start with a number and a unit. */
  readonly unitShare: number;
  /** The share of its values that start with a number, in tables or in texts. */
  readonly quantityShare: number;
  private readonly synonyms: Map<string, Value[]>;
  private readonly valueWords: Set<string>;
  private readonly optionalWords: Set<string>;
  private readonly variantWords: Set<string>;
  private readonly companions: Set<string>;

  constructor(
    readonly index: number,
    readonly data: SlotData,
    parser: Parser,
  ) {
    this.name = parser.name(data.name);
    this.classifier = data.choice && new EnumClassifier(data.choice, parser);
    this.hash = hashOf(data.key);
    this.isAligned = data.status === 'learned';
    for (const [category, pairs] of data.categories) this.categories.add(foldCategory(category), pairs);
    this.beside = new Map(data.beside);
    this.shapes = new Map(data.shapes);
    this.synonyms = new Map(data.synonyms.map(([key, texts]) => [key, texts.map((text) => parser.value(text))]));
    const shareOf = (start: RegExp): number =>
      data.shapes.reduce((sum, [shape, share]) => (start.test(shape) ? sum + share : sum), 0);
    this.quantityShare = Math.max(data.numberShare ?? 0, shareOf(/^#/));
    this.unitShare = shareOf(/^#\S/);
    this.valueWords = new Set(data.valueWords);
    this.optionalWords = new Set(data.optionalWords);
    this.variantWords = new Set(data.variantWords);
    this.companions = new Set(data.companions);
  }

  /** What texts say in the place of a value, or of a member of its list. */
  otherNames(value: Value): Value[] {
    return this.synonyms.size ? [value, ...value.members].flatMap(({ key }) => this.synonyms.get(key) ?? []) : [];
  }

  isOptionalWord(key: string): boolean {
    return this.optionalWords.has(key);
  }

  isValueWord(key: string): boolean {
    return this.valueWords.has(key);
  }

  isVariantWord(words: readonly Token[], at: number): boolean {
    return at < words.length && this.variantWords.has(words[at].term.key) && isModelNumber(words[at - 1]?.term);
  }

  /** True if the words start with another slot's quantity, in a slot whose values have none: `Finish: 2 kg net`. */
  isMisfiled(words: readonly Token[], { items }: ParsedPair): boolean {
    if (this.quantityShare > 0.2 || words.length < 2 || !words[0].term.unit) return false;
    return items.some(
      ({ slot, value }) =>
        slot !== this.index && value.words.length === 1 && isSame(value.words[0].term, words[0].term),
    );
  }

  /** The range with the rest of any code that it cuts into (`X1` of `X1-200B`), and a variant word after it. */
  widen({ words, text }: Tokenized, range: Range): Range {
    const isPlain = ({ term }: Token): boolean =>
      term.unit !== undefined || term.key === 'x' || (term.kind === 'word' && term.key.length > 3);
    const joins = (at: number): boolean => {
      const [left, right] = [words[at - 1], words[at]];
      if (!left || !right || left.term.unit || left.term.key === 'x' || right.term.key === 'x') return false;
      if (right.glued)
        return (
          left.term.kind !== right.term.kind &&
          !(left.term.kind === 'number' && isPlain(right) && right.term.key.length > 4)
        );
      return (
        text.slice(left.end, right.start) === '-' &&
        !isPlain(left) &&
        (right.term.kind === 'number'
          ? !right.term.unit ||
            (right.term.surface.length - right.term.key.length === 0 && right.term.unit.name.length === 1)
          : words[at + 1]?.glued === true && !isPlain(right))
      );
    };
    let { from, to } = range;
    while (from > range.from - 8 && joins(from)) from--;
    while (to < range.to + 8 && joins(to)) to++;
    return { from, to: to + Number(this.isVariantWord(words, to)) };
  }

  /** How two wordings of this slot's value stand to each other. */
  relation(a: readonly Token[], b: readonly Token[]): Relation {
    const [onlyA, onlyB] = [unshared(a, b), unshared(b, a)];
    const isShared = ({ term }: Token, at: number): boolean => !onlyA.includes(at) && !term.isStopword;
    if (!a.some(isShared)) return 'unrelated';
    const isVariant = (words: readonly Token[], only: number[]): boolean =>
      only.some((at) => this.isVariantWord(words, at) && !only.includes(at - 1));
    if (isVariant(a, onlyA) || isVariant(b, onlyB)) return 'rival';
    // A word takes the place of another only on the same side of what the two share.
    const [firstA, firstB] = [a.findIndex((_, at) => !onlyA.includes(at)), b.findIndex((_, at) => !onlyB.includes(at))];
    const replaces = (i: number, j: number): boolean =>
      i < firstA === j < firstB && isInCode(a, i) === isInCode(b, j) && this.excludes(a[i].term, b[j].term);
    return onlyA.some((i) => onlyB.some((j) => replaces(i, j))) ? 'rival' : 'related';
  }

  private excludes(a: Term, b: Term): boolean {
    if (a.kind !== b.kind || a.isStopword || b.isStopword) return false;
    if (a.kind === 'number') return a.unit?.base === b.unit?.base;
    if (a.key.startsWith(b.key) || b.key.startsWith(a.key)) return false;
    return (
      !this.optionalWords.has(a.key) &&
      !this.optionalWords.has(b.key) &&
      !this.companions.has(companionKey(a.key, b.key))
    );
  }
}

/** True for the letters of a code such as `X200B`, which are not to be set against whole words. */
function isInCode(words: readonly Token[], at: number): boolean {
  const { term, glued } = words[at];
  return term.kind === 'word' && term.key.length < 3 && (glued || words[at + 1]?.glued === true);
}

/** The places of the words of `a` that `b` lacks. */
function unshared(a: readonly Token[], b: readonly Token[]): number[] {
  const unused = b.map(({ term }) => term);
  const joined = unused.map(({ key }) => key).join('');
  return a.flatMap(({ term }, at) => {
    const twin = unused.findIndex((other) => isAlike(term, other));
    if (twin >= 0) unused.splice(twin, 1);
    return twin >= 0 || (term.kind === 'word' && term.key.length > 3 && joined.includes(term.key)) ? [] : [at];
  });
}
