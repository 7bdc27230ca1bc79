const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Turns JavaScript's offsets into `text`, which count UTF-16 units, into ones that count code points. */
export function codePointOffsets(text: string): (offset: number) => number {
  if (text.search(SURROGATE_PAIR) < 0) return (offset) => offset;
  const pairs = Array.from(text.matchAll(SURROGATE_PAIR), ({ index }) => index);
  return (offset) => {
    let [low, high] = [0, pairs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return offset - low;
  };
}
