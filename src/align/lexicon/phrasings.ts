import type { Range } from '../../text/compare.js';
import type { Token } from '../../text/tokens.js';
import { entryOf } from '../../util/frequencies.js';

export interface Phrasing extends Range {
  key: string;
}

/** What a trigger can be: a word, or two in a row, by their stems. */
export function phrasingsOf(words: readonly Token[]): Phrasing[] {
  const phrasings: Phrasing[] = [];
  words.forEach(({ term, clause }, from) => {
    if (term.isStopword) return;
    phrasings.push({ key: term.stem, from, to: from + 1 });
    const next = words[from + 1] as Token | undefined;
    if (next?.clause === clause && !next.term.isStopword)
      phrasings.push({ key: `${term.stem} ${next.term.stem}`, from, to: from + 2 });
  });
  return phrasings;
}

/** Finds some phrasings in a text, without making the keys of all the others. */
export class PhrasingIndex<T> {
  private readonly byFirst = new Map<string, { alone: T[]; followed: Map<string, T[]> }>();

  add(key: string, entry: T): void {
    const [first, second] = key.split(' ') as [string, string?];
    const { alone, followed } = entryOf(this.byFirst, first, () => ({ alone: [], followed: new Map<string, T[]>() }));
    (second === undefined ? alone : entryOf(followed, second, () => [])).push(entry);
  }

  find(words: readonly Token[]): (Range & { entry: T })[] {
    const found: (Range & { entry: T })[] = [];
    words.forEach(({ term, clause }, from) => {
      const known = term.isStopword ? undefined : this.byFirst.get(term.stem);
      if (!known) return;
      for (const entry of known.alone) found.push({ from, to: from + 1, entry });
      const next = words[from + 1] as Token | undefined;
      if (next?.clause !== clause || next.term.isStopword) return;
      for (const entry of known.followed.get(next.term.stem) ?? []) found.push({ from, to: from + 2, entry });
    });
    return found;
  }
}
