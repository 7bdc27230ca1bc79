// Values that mean unknown, such as `Other`, `No Brand` or `0`.
import { groupsBy } from '../../util/frequencies.js';
import type { ParsedPair, Value } from '../parse.js';
import { countOf } from '../tally.js';
import type { ItemInPair } from './learn.js';
import { LISTINGS, type SlotData, type ValueData } from './slot.js';

const MIN_TABLES = 3;
/** Texts have such words by chance. */
const MOST_SPELLED = 0.15;
/** A real value belongs to one slot, or to its twin too. */
const MIN_SLOTS = 3;

function isSeldomSpelled(values: readonly ValueData[]): boolean {
  const sumOf = (column: number): number => values.reduce((sum, { tally }) => sum + countOf(tally, column), 0);
  return sumOf(LISTINGS.spelled) <= MOST_SPELLED * sumOf(LISTINGS.listed);
}

/** Marks the values that texts hardly ever spell, and that say nothing, deny the slot, or fill unrelated slots too. */
export function markPlaceholders(slots: SlotData[], listings: readonly ItemInPair[][]): void {
  const repeated = slots.flatMap(({ values }) =>
    values.filter(([, { tally }]) => countOf(tally, LISTINGS.listed) >= MIN_TABLES),
  );
  const widespread = new Set<string>();
  for (const [key, own] of groupsBy(repeated, ([key]) => key))
    if (own.length >= MIN_SLOTS && isSeldomSpelled(own.map(([, data]) => data))) widespread.add(key);

  listings.forEach((own, slot) => {
    const values = new Map(slots[slot].values);
    for (const { pair, item } of new Map(own.map((each) => [each.item.value.key, each])).values()) {
      const { value } = item;
      const data = values.get(value.key);
      if (!data || value.truth !== undefined) continue;
      const isFiller = widespread.has(value.key) && value.words[0]?.term.kind === 'word';
      if (isFiller || (isSeldomSpelled([data]) && saysNothing(value, item.raw.slot, pair))) data.isPlaceholder = true;
    }
  });
}

/** True if it has only a zero, a negation and the slot's own name, or no words at all. */
function saysNothing({ words }: Value, slot: string, { parser }: ParsedPair): boolean {
  const name = parser.name(slot).words.map(({ term }) => term.stem);
  const rest = words.filter(({ term }) => !name.includes(term.stem));
  return (rest.length > 0 || !words.length) && rest.every(({ term }) => term.amount === 0 || parser.isNegator(term));
}
