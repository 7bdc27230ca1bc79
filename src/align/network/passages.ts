import type { Token } from '../../text/tokens.js';
import type { ParsedItem, ParsedPair } from '../parse.js';
import { entryOf } from '../../util/frequencies.js';

/** A stretch of a text. A long text is read a passage at a time, so its cost grows only with its length. */
export interface Passage {
  pair: ParsedPair;
  tokens: Token[];
  /** What the network sees of the table while it reads these tokens. */
  items: readonly ParsedItem[];
}

const MAX_TOKENS = 72;
const MIN_TOKENS = 24;
/** Each word is compared with each item that is shown, so a wider table is not shown whole. */
const MAX_ITEMS = 128;

/** Cuts at the end of a line if it can, else of a clause, else between words. */
export function passagesOf(pair: ParsedPair): Passage[] {
  const { tokens } = pair;
  const breakAt = (at: number): number =>
    4 * Number(tokens[at].line !== tokens[at - 1].line) +
    2 * Number(tokens[at].clause !== tokens[at - 1].clause) +
    Number(tokens[at - 1].term.key === '.') +
    Number(tokens[at].start > tokens[at - 1].end) / 2;
  const passages: Passage[] = [];
  for (let from = 0; from < tokens.length;) {
    let to = Math.min(tokens.length, from + MAX_TOKENS);
    if (to < tokens.length) for (let at = to - 1; at >= from + MIN_TOKENS; at--) if (breakAt(at) > breakAt(to)) to = at;
    passages.push({ pair, tokens: tokens.slice(from, to), items: pair.items });
    from = to;
  }
  return pair.items.length > MAX_ITEMS ? withNearItems(passages, pair) : passages;
}

/** Each passage gets the items that it spells, and then the table's first. */
function withNearItems(passages: readonly Passage[], { items, words }: ParsedPair): Passage[] {
  const passageAt = passages.flatMap(({ tokens }, i) => tokens.map(() => i));
  const spelled = passages.map((): ParsedItem[] => []);
  for (const item of items) for (const { from } of item.matches) spelled[passageAt[words[from].index]].push(item);
  return passages.map((passage, i) => ({
    ...passage,
    items: [...new Set([...spelled[i], ...items.slice(0, MAX_ITEMS)])].slice(0, MAX_ITEMS),
  }));
}

/** Batches of about `size` tokens. In order of length, little of a batch is padding. */
export function batchesOf<T extends Passage>(passages: readonly T[], size: number): T[][] {
  const batches: T[][] = [];
  let tokens = Infinity;
  for (const passage of passages.toSorted((a, b) => a.tokens.length - b.tokens.length)) {
    if (tokens >= size) [batches[batches.length], tokens] = [[], 0];
    batches[batches.length - 1].push(passage);
    tokens += passage.tokens.length;
  }
  return batches;
}

/** The distinct items of some passages that have a label, so that each is encoded once. */
export class ItemTable {
  readonly items: ParsedItem[] = [];
  readonly labels: number[] = [];
  private readonly rows = new Map<Passage['items'], number[]>();

  constructor(passages: Iterable<Passage>, labelOf: ReadonlyMap<string, number>) {
    const rowOf = new Map<number, Map<string, number>>();
    for (const { items } of passages) {
      if (this.rows.has(items)) continue;
      const rows = new Set<number>();
      for (const item of items) {
        const label = labelOf.get(item.name.key);
        if (label === undefined) continue;
        const add = (): number => (this.items.push(item), this.labels.push(label) - 1);
        rows.add(
          entryOf(
            entryOf(rowOf, label, () => new Map<string, number>()),
            item.value.text,
            add,
          ),
        );
      }
      this.rows.set(items, [...rows]);
    }
  }

  rowsOf({ items }: Passage): number[] {
    return this.rows.get(items) ?? [];
  }
}
