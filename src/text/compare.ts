import type { Term } from './terms.js';
import type { Token } from './tokens.js';
import { sameQuantity } from './units.js';

/** Words `from` up to `to` of a text. */
export interface Range {
  from: number;
  to: number;
}

export const overlaps = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;
export const contains = (outer: Range, inner: Range): boolean => outer.from <= inner.from && inner.to <= outer.to;
export const lengthOf = ({ from, to }: Range): number => to - from;

/** One spelling of a word, or one amount. A number with no unit may be any quantity of that amount. */
export function isSame(a: Term, b: Term): boolean {
  if (a.key === b.key) return true;
  if (a.amount === undefined || b.amount === undefined) return false;
  return a.unit && b.unit ? sameQuantity(a.amount, a.unit, b.amount, b.unit) : a.amount === b.amount;
}

/** The same, an abbreviation (`prof`, `professional`), or another country's spelling (`grey`, `gray`). */
export function isAlike(a: Term, b: Term): boolean {
  if (a.initial !== b.initial) return false;
  if (a.kind !== 'word' || b.kind !== 'word') return isSame(a, b);
  if (a.key.charCodeAt(0) !== b.key.charCodeAt(0)) return false;
  if (a.stem === b.stem) return true;
  const [short, long] = a.key.length <= b.key.length ? [a.key, b.key] : [b.key, a.key];
  if (short.length < 3 || a.isStopword || b.isStopword) return false;
  return long.startsWith(short) || (short.length > 3 && long.length - short.length < 2 && spelledAlike(short, long));
}

/** `a` is no longer than `b`. */
function spelledAlike(a: string, b: string): boolean {
  const skeleton = (word: string): string =>
    word.replace(/re$/, 'er').replace(/ou/, 'o').replace(/ey$/, 'ay').replace(/ium$/, 'um').replace(/z/, 's');
  if (skeleton(a) === skeleton(b)) return true;
  // A long word may have a letter too many, or two the wrong way round.
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const mended =
    a.length < b.length ? b.slice(0, at) + b.slice(at + 1) : b.slice(0, at) + b[at + 1] + b[at] + b.slice(at + 2);
  return a.length >= 6 && mended === a;
}

/** True if the letters of `short` stand in `long` in order, from its first letter on: `apt`, `apartment`. */
export function abbreviates(short: string, long: string): boolean {
  if (short.length < 2 || short[0] !== long[0]) return false;
  let at = 0;
  for (const letter of short) if (!(at = long.indexOf(letter, at) + 1)) return false;
  return true;
}

/** What a term adds to the key of a phrase. Words run together, so that `wi-fi` is `wifi`; numbers do not. */
const keyPart = ({ key, kind }: Term): string => (kind === 'number' ? `${key} ` : key);

/** Equal for two spellings of one value. */
export function phraseKey(words: readonly Token[], from = 0, to = words.length): string {
  let key = '';
  for (let i = from; i < to; i++) key += keyPart(words[i].term);
  return key;
}

/** True if the range starts or ends inside a run of letters and digits. */
export function cutsWord(words: readonly Token[], { from, to }: Range): boolean {
  return words[from].glued || (to < words.length && words[to].glued);
}

export function quote({ text, words }: { text: string; words: readonly Token[] }, { from, to }: Range): string {
  return text.slice(words[from].start, words[to - 1].end);
}
