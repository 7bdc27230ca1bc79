import type { Evidence } from './finding.js';

/** Evidence with the text on each side of it. An ellipsis marks where the text goes on. */
export interface Excerpt {
  before: string;
  words: string;
  after: string;
}

export type Excerpter = (evidence: Pick<Evidence, 'start' | 'end'>, around: number) => Excerpt;

/** Offsets count code points. The text is split into them once, when the first excerpt is asked for. */
export function excerptsOf(text: string): Excerpter {
  let split: string[] | undefined;
  return ({ start, end }, around) => {
    const points = (split ??= [...text]);
    const part = (from: number, to: number): string => points.slice(Math.max(0, from), to).join('');
    return {
      before: (start > around ? '…' : '') + part(start - around, start),
      words: part(start, end),
      after: part(end, end + around) + (end + around < points.length ? '…' : ''),
    };
  };
}
