import type { Pair } from '../../src/pair/pair.js';
import { pick, seededRandom, type Random } from '../../src/util/random.js';

/** Products on one page of a shop. Neighbours in a crawl are alike, and often have the same fault. */
const PAGE = 48;

/** Endless orders in which a crawler might send `count` products, as their places in the corpus. */
export const ORDERS = {
  *shuffled(count: number, random: Random): Generator<number, never> {
    for (;;) yield Math.floor(random() * count);
  },
  *'page by page'(count: number, random: Random): Generator<number, never> {
    for (;;) {
      const first = Math.floor(random() * count);
      for (let place = first; place < first + PAGE; place++) yield place % count;
    }
  },
};

export interface Break {
  /** Gives the pair as the broken scraper would. */
  spoil(pair: Pair, slot: string, place: number): Pair;
  /** Whether it is of one slot. */
  hasSlot: boolean;
}

/** Ways in which a scraper breaks. */
export function breaksOf(corpus: Pair[]): Record<string, Break> {
  const values = new Map<string, string[]>();
  for (const { slot, value } of corpus.flatMap(({ mr }) => mr)) {
    if (!values.get(slot)?.push(value)) values.set(slot, [value]);
  }
  const wrongValue = (share: number): Break => ({
    hasSlot: true,
    spoil(pair, slot, place) {
      const random = seededRandom(place);
      if (random() >= share) return pair;
      const mr = pair.mr.map((item) => (item.slot === slot ? { slot, value: pick(values.get(slot)!, random) } : item));
      return { ...pair, mr };
    },
  });
  return {
    "A slot has another product's value": wrongValue(1),
    'The same, in 30% of products': wrongValue(0.3),
    'A slot is dropped': {
      hasSlot: true,
      spoil: (pair, slot) => ({ ...pair, mr: pair.mr.filter((item) => item.slot !== slot) }),
    },
    "The text is another product's": {
      hasSlot: false,
      spoil: (pair, _slot, place) => ({ ...pair, text: pick(corpus, seededRandom(place)).text }),
    },
  };
}
