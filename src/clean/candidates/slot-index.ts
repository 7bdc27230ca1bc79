import type { Slot } from '../../align/lexicon/slot.js';
import { groupsBy } from '../../util/frequencies.js';
import type { PairContext } from '../context.js';

/** Millimetres fit hundreds of a large catalogue's slots, and a pair's cost must not grow with them. */
const MAX_SLOTS = 64;

/** The slots that each pattern suggests. */
export class SlotIndex<T extends { slot: Slot }> {
  private readonly common = new Map<string, T[]>();
  private readonly rare = new Map<string, Map<Slot, T[]>>();

  constructor(entries: readonly (T & { pattern: string })[]) {
    for (const [pattern, all] of groupsBy(entries, (entry) => entry.pattern)) {
      if (all.length > MAX_SLOTS) all.sort((a, b) => b.slot.data.pairs - a.slot.data.pairs);
      const rare = all.splice(MAX_SLOTS);
      this.common.set(pattern, all);
      if (rare.length)
        this.rare.set(
          pattern,
          groupsBy(rare, ({ slot }) => slot),
        );
    }
  }

  /** Of very many, the commonest and those that the table has. The others are still found by their names and values. */
  get(pattern: string, { items }: PairContext): readonly T[] {
    const common = this.common.get(pattern);
    const rare = common?.length === MAX_SLOTS ? this.rare.get(pattern) : undefined;
    return rare ? [...items.keys()].flatMap((slot) => rare.get(slot) ?? []).concat(common ?? []) : (common ?? []);
  }
}
