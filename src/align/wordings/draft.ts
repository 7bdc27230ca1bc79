// Wordings are drafted from the places where texts state values, in a table's eyes or in a reading's.
import type { Range } from '../../text/compare.js';
import { entryOf, groupsBy } from '../../util/frequencies.js';
import type { ParsedPair, Value } from '../parse.js';
import { emptyTally } from '../tally.js';
import { type Filler, isNumberBlank } from './blanks.js';
import { START, USES, type Wording } from './table.js';

interface Draft {
  wording: Omit<Wording, 'tally'>;
  uses: number;
  /** The value that the words were seen with, each time. */
  values?: string[];
}

const keyOf = ({ slot, value = '', words }: Omit<Wording, 'tally'>): string => `${slot} ${value}\n${words.join('\n')}`;

export class Drafts {
  private readonly drafts = new Map<string, Draft>();

  /** The same words may be drafted for several values of a slot. */
  add(wording: Omit<Wording, 'tally'>): Draft {
    const draft = entryOf(this.drafts, keyOf(wording), (): Draft => ({ wording, uses: 0 }));
    draft.uses++;
    return draft;
  }

  /** The words at `range` are a value of the slot: drafts the wordings with a blank there, and a neighbour or none. */
  addAround(pair: ParsedPair, fillers: readonly Filler[][], range: Range, slot: number, value: Value): void {
    const { words } = pair;
    for (const { from, to, kind } of fillers[range.from]) {
      const isOneNumber = isNumberBlank(kind) && to - from === 1;
      const template = isOneNumber ? templateOf(value, pair, from) : undefined;
      // The `30` of `30 x` is a blank too.
      if (to !== range.to && !(template && range.to === to + 1)) continue;
      const add = (...own: string[]): Draft => this.add({ words: own, slot, value: template, source: 'blank' });
      if (to < words.length && words[to].clause === words[to - 1].clause) add(kind, words[to].term.stem);
      if (to !== range.to) continue;
      if (from === 0) add(START, kind);
      else if (words[from - 1].clause === words[from].clause) add(words[from - 1].term.stem, kind);
      if (isNumberBlank(kind) || kind === '_@') add(kind);
    }
  }

  /** Those that `keeps`, with nothing counted yet. */
  finish(keeps: (draft: Draft) => boolean): Wording[] {
    const wordings = [...this.drafts.values()].filter(keeps).map(({ wording, uses, values = [] }): Wording => {
      const [usual = []] = [...groupsBy(values, (each) => each).values()].sort((a, b) => b.length - a.length);
      const value = usual.length >= Math.max(2, uses / 2) ? usual[0] : wording.value;
      const { words, slot, source, factor } = wording;
      return { words, slot, source, tally: emptyTally(USES), value, factor };
    });
    return [...new Map(wordings.toReversed().map((wording) => [keyOf(wording), wording])).values()];
  }
}

/** The value with `#` for the number at `at`, if it has just that number and is not spelled as the text's quantity is. */
export function templateOf(value: Value, { words }: ParsedPair, at: number): string | undefined {
  const { term } = words[at];
  const numbers = value.words.filter((word) => word.term.kind === 'number');
  if (numbers.length !== 1 || value.members.length || numbers[0].term.amount !== term.amount) return undefined;
  if (value.words.length === 1 && numbers[0].term.unit && term.unit) return undefined;
  const template = value.text
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/\d+(?:[.,]\d+)*/, '#');
  return template.split('#').length === 2 ? template : undefined;
}
