// Which words of a text are negated, or hedged as a limit, an offer or another product's. These are facts for the
// scorer to weigh: "up to 60 fps" is a camera's frame rate, and "up to 64GB" is not a laptop's memory.
import type { Range } from './compare.js';
import { HEDGE_KINDS, type HedgeKind, phrasesIn } from './languages/language.js';
import { fold, type Term } from './terms.js';
import type { Token, Tokenized, Tokenizer } from './tokens.js';

/** The distance of a word that no hedge reaches. */
export const OUT_OF_REACH = 20;
export const NEGATION_REACH = 4;
/** A hedge that follows its value stands close behind it. */
const REACH_BACK = 2;
const MAX_LIST_ITEM_WORDS = 3;
const SENTENCE_END = new Set('.!?;|\n。');

interface Phrase {
  keys: string[];
  /** Its first word as it must be spelled, where endings do not vary: a `slim fit` fits nothing. */
  opening: string | undefined;
  kind: HedgeKind;
  side: 'before' | 'after';
}

/** One language's hedging phrases, ready to be looked for. */
export class HedgeWords {
  /** By their first key, longest first. */
  readonly phrases = new Map<string, Phrase[]>();
  readonly negationEnds: Set<string>;
  readonly alternatives: Set<string>;
  readonly yeses: Set<string>;
  readonly noes: Set<string>;

  constructor(tokenizer: Tokenizer) {
    const { hedges, negationEnds, alternatives, yes, no, inflectsValues } = tokenizer.language;
    const termsOf = (phrase: string): Term[] => tokenizer.tokenize(phrase).tokens.map(({ term }) => term);
    const keysIn = (list: string): string[][] => phrasesIn(list).map((phrase) => termsOf(phrase).map(({ key }) => key));
    for (const kind of HEDGE_KINDS) {
      for (const side of ['before', 'after'] as const) {
        for (const phrase of phrasesIn(hedges[kind][side])) {
          const terms = termsOf(phrase);
          const keys = terms.map(({ key }) => key);
          const opening = inflectsValues ? undefined : fold(terms[0].surface);
          const phrases = [...(this.phrases.get(keys[0]) ?? []), { keys, opening, kind, side }];
          this.phrases.set(
            keys[0],
            phrases.sort((a, b) => b.keys.length - a.keys.length),
          );
        }
      }
    }
    this.negationEnds = new Set(keysIn(negationEnds).flat());
    this.alternatives = new Set(keysIn(alternatives).flat());
    [this.yeses, this.noes] = [yes, no].map(
      (list) => new Set(keysIn(list).flatMap((keys) => (keys.length === 1 ? keys : []))),
    );
  }
}

/** For each token, the number of words between it and the nearest hedge of one kind and side. Stopwords do not count. */
type Distances = Partial<Record<HedgeKind, Uint8Array>>;

/** The hedges of one text. They are looked for when first asked about. */
export class Hedges {
  private found: Record<Phrase['side'], Distances> | undefined;
  private readonly tokens: Token[];
  private readonly words: Token[];

  constructor(
    { tokens, words }: Tokenized,
    private readonly known: HedgeWords,
  ) {
    this.tokens = tokens;
    this.words = words;
  }

  /** How many words stand between the range and a hedge before it. */
  before(kind: HedgeKind, { from }: Range): number {
    return (this.found ??= this.find()).before[kind]?.[this.words[from].index] ?? OUT_OF_REACH;
  }

  after(kind: HedgeKind, { to }: Range): number {
    return (this.found ??= this.find()).after[kind]?.[this.words[to - 1].index] ?? OUT_OF_REACH;
  }

  /** True if a negation stands fewer than `reach` words before the range, or just behind it. */
  isNegated(range: Range, reach = NEGATION_REACH): boolean {
    return this.before('negation', range) < reach || this.after('negation', range) < Math.min(2, reach);
  }

  /** Whether the words are affirmed: by the `Yes` or `No` that follows them in a list of specs, or else by no negation. */
  isAffirmed(range: Range): boolean {
    const { words, known } = this;
    const next = words[range.to] as Token | undefined;
    const isAnswer = next?.clause === words[range.from].clause && next.term.shape[0] === 'A';
    if (isAnswer && (known.yeses.has(next.term.key) || known.noes.has(next.term.key)))
      return known.yeses.has(next.term.key);
    return !this.isNegated(range);
  }

  private find(): Record<Phrase['side'], Distances> {
    const { tokens, known } = this;
    const found: Record<Phrase['side'], Distances> = { before: {}, after: {} };
    const distances = (side: Phrase['side'], kind: HedgeKind): Uint8Array =>
      (found[side][kind] ??= new Uint8Array(tokens.length).fill(OUT_OF_REACH));
    for (let at = 0; at < tokens.length; at++) {
      if (this.isAnswerNo(at)) {
        this.reachBack(distances('after', 'negation'), at - 1);
        continue;
      }
      const spelled = known.phrases.get(tokens[at].term.key)?.filter((phrase) => this.spells(phrase, at));
      if (!spelled?.length) continue;
      // "Free of" is not also "free".
      const phrases = spelled.filter(({ keys }) => keys.length === spelled[0].keys.length);
      for (const { keys, kind, side } of phrases) {
        if (side === 'after') this.reachBack(distances(side, kind), at, keys[0] === '-');
        else this.reachOn(distances(side, kind), at + keys.length, kind);
      }
      at += phrases[0].keys.length - 1;
    }
    return found;
  }

  /** True if the phrase stands at `at` as whole words. The dash of `-free` touches the word before it. */
  private spells({ keys, opening, kind }: Phrase, at: number): boolean {
    const { tokens } = this;
    if (!keys.every((key, i) => tokens[at + i]?.term.key === key)) return false;
    if (opening !== undefined && fold(tokens[at].term.surface) !== opening) return false;
    if (keys[0] === '-') return tokens[at - 1]?.end === tokens[at].start && tokens[at].end === tokens[at + 1].start;
    const end = at + keys.length;
    // `Max-Q` and `free-standing` are words of their own, but `non-stick` is a negation.
    const opensCompound = tokens[end]?.term.key === '-' && tokens[end + 1]?.start === tokens[end - 1].end + 1;
    return !tokens[at].glued && !tokens[end]?.glued && (!opensCompound || kind === 'negation');
  }

  /** True for the `No` of `Bluetooth: No.` */
  private isAnswerNo(at: number): boolean {
    const { tokens, known } = this;
    if (tokens[at - 1]?.term.key !== ':' || !known.noes.has(tokens[at].term.key)) return false;
    return at + 1 === tokens.length || tokens[at + 1].term.kind === 'symbol';
  }

  /** A suffix reaches only over its own compound: `blue-light-free`. */
  private reachBack(distances: Uint8Array, start: number, isSuffix = false): void {
    const { tokens } = this;
    for (let at = start - 1, words = 0; at >= Math.max(0, start - OUT_OF_REACH) && words < REACH_BACK; at--) {
      const { key, kind, isStopword } = tokens[at].term;
      if (isSuffix && tokens[at].end !== tokens[at + 1].start) return;
      if (key === ',' || SENTENCE_END.has(key) || this.known.negationEnds.has(key)) return;
      distances[at] = Math.min(distances[at], words);
      words += Number(kind !== 'symbol' && !isStopword);
    }
  }

  /** What a product fits or comes with is often a long list, and a whole sentence is about its predecessor. The other hedges end with their clause. */
  private reachOn(distances: Uint8Array, start: number, kind: HedgeKind): void {
    const { tokens, known } = this;
    const spansClauses = kind === 'fit' || kind === 'bundle' || kind === 'predecessor';
    for (
      let at = start, words = 0;
      at < Math.min(tokens.length, start + 3 * OUT_OF_REACH) && words < OUT_OF_REACH;
      at++
    ) {
      const { term, clause } = tokens[at];
      if (SENTENCE_END.has(term.key) || (kind === 'negation' && known.negationEnds.has(term.key))) return;
      const goesOn = term.key === ',' ? this.listsAlternatives(at) : known.alternatives.has(term.key);
      if (goesOn) words = Math.min(words, 1);
      else if (!spansClauses && (term.key === ',' || (at > start && tokens[at + 1]?.clause > clause))) return;
      distances[at] = Math.min(distances[at], words);
      if ((kind === 'limit' || kind === 'comparison') && this.endsAmount(at)) return;
      words += Number(term.kind !== 'symbol' && !term.isStopword && !goesOn && kind !== 'predecessor');
    }
  }

  /** True for an amount that uses up the `up to` or `more than` before it. An ordinal does not, nor the start of a code or a list. */
  private endsAmount(at: number): boolean {
    const [{ term, end }, next] = [this.tokens[at], this.tokens[at + 1]];
    if (term.kind !== 'number' || term.unit?.name === 'th' || !next || next.start === end) return false;
    return next.term.kind !== 'symbol' && next.term.key !== 'x' && !this.known.alternatives.has(next.term.key);
  }

  /** True if short items follow the comma as far as an `or`. */
  private listsAlternatives(comma: number): boolean {
    const { tokens } = this;
    for (let at = comma + 1, words = 0; at < Math.min(tokens.length, comma + OUT_OF_REACH); at++) {
      const { key } = tokens[at].term;
      if (this.known.alternatives.has(key)) return true;
      words = key === ',' ? 0 : words + 1;
      if (words > MAX_LIST_ITEM_WORDS || SENTENCE_END.has(key) || this.known.negationEnds.has(key)) break;
    }
    return false;
  }
}
