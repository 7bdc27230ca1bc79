/** Counts by key. */
export class Frequencies<K> extends Map<K, number> {
  add(key: K, amount = 1): void {
    this.set(key, this.of(key) + amount);
  }

  of(key: K): number {
    return this.get(key) ?? 0;
  }

  total(): number {
    let total = 0;
    for (const count of this.values()) total += count;
    return total;
  }

  /** Commonest first. */
  ranked(): [K, number][] {
    return [...this].sort((a, b) => b[1] - a[1]);
  }
}

/** A map, or a cache that may forget. */
export interface Entries<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function entryOf<K, V>(map: Entries<K, V>, key: K, create: () => V): V {
  let entry = map.get(key);
  if (entry === undefined) map.set(key, (entry = create()));
  return entry;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupsBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) entryOf(groups, keyOf(value), () => []).push(value);
  return groups;
}
