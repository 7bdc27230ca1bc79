import type { Random } from '../util/random.js';
import type { Pair } from '../pair/pair.js';

/** Training holds about 60 bytes for each character, so this keeps it under 2 GB whatever the corpus. */
const MAX_CHARACTERS = 20_000_000;

const sizeOf = ({ text, mr }: Pair): number =>
  mr.reduce((sum, { slot, value }) => sum + slot.length + value.length, text.length);

/** A uniform sample, in the corpus's order, of the pairs that have a text. It reads the corpus once, in bounded memory. */
export async function sampleOf(
  pairs: Iterable<Pair> | AsyncIterable<Pair>,
  maxPairs: number,
  random: Random,
): Promise<Pair[]> {
  // Each pair draws a lot, and the sample is those whose lot is under a bar, which falls as the corpus grows.
  let kept: { pair: Pair; lot: number }[] = [];
  let [bar, characters] = [1, 0];
  const trim = (): void => {
    characters = 0;
    for (const [rank, { pair, lot }] of kept.toSorted((a, b) => a.lot - b.lot).entries()) {
      if (rank === maxPairs || characters > MAX_CHARACTERS) {
        bar = lot;
        break;
      }
      characters += sizeOf(pair);
    }
    kept = kept.filter(({ lot }) => lot < bar);
  };
  for await (const pair of pairs) {
    const lot = random();
    if (lot >= bar || !pair.text.trim()) continue;
    kept.push({ pair, lot });
    characters += sizeOf(pair);
    if (kept.length > 1.5 * maxPairs || characters > 1.5 * MAX_CHARACTERS) trim();
  }
  trim();
  return kept.map(({ pair }) => pair);
}
