import { closest } from 'fastest-levenshtein';
import { looseName } from '../mapping/field-names.js';

/** A sentence that suggests the closest of `names` for a name that matched nothing; empty if there is none. */
export function nearestHint(wanted: string, names: Iterable<string>): string {
  const byLooseName = new Map([...names].filter((name) => name.trim() !== '').map((name) => [looseName(name), name]));
  if (byLooseName.size === 0) return '';
  return ` The nearest is "${byLooseName.get(closest(looseName(wanted).replaceAll('*', ''), [...byLooseName.keys()]))}".`;
}
