// How far a quantity or a code goes on.
import type { Range } from '../../text/compare.js';
import { packAt } from '../../text/search.js';
import { joinerOf, type Token, type Tokenized } from '../../text/tokens.js';

const MAX_PARTS = 4;
const MAX_CODE_WORDS = 24;

/** The whole of `24-70 mm` or `10 x 20 x 30 cm`, given one of its numbers. */
export function quantityAt({ words, tokens }: Tokenized, at: number): Range {
  let [first, last] = [words[at].index, words[at].index];
  for (let part = 1; part < MAX_PARTS && joinerOf(tokens, first - 1); part++) first -= 2;
  for (let part = 1; part < MAX_PARTS && joinerOf(tokens, last + 1); part++) last += 2;
  let [from, to] = [at, at + 1];
  while (words[from].index > first) from--;
  while (words[to - 1].index < last) to++;
  return { from, to };
}

/** True for the `250 g` of `2 x 250 g`. */
export const isInPack = ({ from, to }: Range, { words }: Tokenized): boolean =>
  to - from === 1 && words[from].term.unit !== undefined && packAt(words, from) !== undefined;

/** What a number counts or measures: its unit, or else the word after it. */
export function measureAt(words: readonly Token[], at: number): string | undefined {
  const [{ term, clause }, next] = [words[at], words[at + 1] as Token | undefined];
  if (term.amount === undefined) return undefined;
  return term.unit?.name ?? (next?.term.kind === 'word' && next.clause === clause ? next.term.stem : undefined);
}

const CODE_JOINT = /^[-/.+()（）#]{0,3}$/;
const isCodePart = ({ term }: Token): boolean => /^[A-Za-z\d]/.test(term.surface);

/** True if the two words are parts of one code, such as `KX-72/(B2)`. */
export function joinsCode({ text, words }: Pick<Tokenized, 'text' | 'words'>, right: number): boolean {
  const [a, b] = [words[right - 1], words[right]] as (Token | undefined)[];
  return !!a && !!b && isCodePart(a) && isCodePart(b) && CODE_JOINT.test(text.slice(a.end, b.start));
}

/** The runs of digits and letters with no space in them, and the long numbers. */
export function codesIn(tokenized: Pick<Tokenized, 'text' | 'words'>): Range[] {
  const { words } = tokenized;
  const codes: Range[] = [];
  for (let from = 0, to = 1; from < words.length; from = to++) {
    let hasDigits = /^\d/.test(words[from].term.surface);
    for (; joinsCode(tokenized, to); to++) hasDigits ||= words[to].term.kind === 'number';
    const isCode = to - from > 1 || (/^\d{4,}$/.test(words[from].term.surface) && !words[from].term.unit);
    if (hasDigits && isCode && to - from <= MAX_CODE_WORDS) codes.push({ from, to });
  }
  return codes;
}
