import { closest } from 'fastest-levenshtein';
import { looseName } from '../mapping/field-names.js';

/** A sentence to follow the news that a name matches nothing; empty if there is no name to offer. */
export function nearestHint(wanted: string, names: Iterable<string>): string {
  const byLooseName = new Map([...names].filter((name) => name.trim() !== '').map((name) => [looseName(name), name]));
  if (byLooseName.size === 0) return '';
  return ` The nearest is "${byLooseName.get(closest(looseName(wanted).replaceAll('*', ''), [...byLooseName.keys()]))}".`;
}
