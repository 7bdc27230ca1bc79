// How dead letters are grouped. The dashboard lists the groups, and `l2ga dead-letters` selects one by the same names.
import type { DeadLetter } from './dead-letter.js';

export interface LetterGroup {
  /** The first cause, without what differs from letter to letter. */
  kind: string;
  /** `(none)` if the message does not say. */
  source: string;
}

const LONGEST_NAME = 120;
/** What comes before the cause itself: `2 problems: `, a product's place such as `products[3]: `, or `pair sku-1: `. */
const PLACE = /^(\d+ problems: )?(\S*[[.]\S*: |pair .*?: )?/s;
/** Details follow a colon or a semicolon, or stand in brackets. */
const DETAILS = /([:;] | [({]).*/s;
/** The record's own words, which end a sentence. */
const QUOTED = / ".*/s;

/** `products[3]: text has 70,112 characters, and the limit is 65,536` is `text has … characters, and the limit is …`. */
export function groupOfLetter({ cause, source }: Pick<DeadLetter, 'cause' | 'source'>): LetterGroup {
  const kind = cause
    .replace(PLACE, '')
    .replace(/^(the result for pair) .* (takes \d)/s, '$1 … $2')
    .replace(QUOTED, ' …')
    .replace(DETAILS, '')
    .replace(/\b\d+(,\d{3})*\b/g, '…');
  return { kind: nameOf(kind), source: nameOf(source) || '(none)' };
}

/** One short line of visible characters, so that it can be pasted into a terminal as part of a command. */
function nameOf(text: string): string {
  return [...text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, ' ')].slice(0, LONGEST_NAME).join('').trim();
}
