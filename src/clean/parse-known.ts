import { L2gaError } from '../util/error.js';
import type { KnownSlots, SlotFacts } from './options.js';

/** YAML reads `0` as a number, and `false` as a truth value. */
function asValues(given: unknown): string[] | undefined {
  const values = [given].flat();
  return values.every((value) => ['string', 'number', 'boolean'].includes(typeof value))
    ? values.map(String)
    : undefined;
}

/** Each gives undefined for what it can't take. */
const FACTS: { [Name in keyof SlotFacts]-?: (given: unknown) => SlotFacts[Name] } = {
  values: (given) => (given === 'one' || given === 'several' ? given : undefined),
  unit: (given) => (typeof given === 'string' && given.trim() !== '' ? given.trim() : undefined),
  allowed: asValues,
  unknown: asValues,
  add: (given) => (typeof given === 'boolean' ? given : undefined),
};
const EXPECTED: Record<string, string> = {
  values: 'one or several',
  unit: 'a unit, such as kg',
  allowed: 'a list of values',
  unknown: 'a list of values',
  add: 'true or false',
};

/** Checks what a config file or a program gives. */
export function parseKnown(given: unknown): KnownSlots {
  const slots = entriesOf(given, 'slots, each with what is known of it');
  return Object.fromEntries(slots.map(([slot, facts]) => [slot, factsOf(slot, facts)]));
}

function factsOf(slot: string, given: unknown): SlotFacts {
  const expected = `some of ${Object.keys(FACTS).join(', ')} under "${slot}"`;
  const facts = entriesOf(given, expected)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, unknown] => {
      if (!Object.hasOwn(FACTS, name)) throw new L2gaError('usage', `expected ${expected}, not "${name}"`);
      const fact = FACTS[name as keyof SlotFacts](value);
      if (fact === undefined) throw new L2gaError('usage', `expected ${EXPECTED[name]} for "${name}" of "${slot}"`);
      return [name, fact];
    });
  return Object.fromEntries(facts);
}

function entriesOf(given: unknown, expected: string): [string, unknown][] {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new L2gaError('usage', `expected ${expected}`);
  return Object.entries(given);
}
