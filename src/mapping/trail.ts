// What reading a record can note on its way, so that a change finds the place that its item came from.
import type { Item } from '../pair/pair.js';
import type { Edit, Step } from './edit.js';

/** The way to the value being read. */
export interface Trail {
  /** Undefined where a path gathers values from several places. */
  at?: Step[];
  /** What to remove to drop the item. With none, the value is cleared. */
  entry?: Step[];
  /** The unit, where it is written apart. */
  unit?: { at?: Step[]; written: string };
  /** Adds an entry like this one, where a slot may have several. */
  addSibling?: (item: Item) => Edit;
  found: Places;
}

/** A place that holds an item, or that is empty and could. */
export interface Spot extends Item, Omit<Trail, 'found'> {
  /** As the record has it, with its spaces and markup. */
  written: string;
}

/** A list or table that can take a further entry. */
export interface Opening {
  /** Of a list of values, or the prefix of the slots in a table. */
  slot: string;
  isTable: boolean;
  add: (item: Item) => Edit;
}

export interface Places {
  spots: Spot[];
  openings: Opening[];
}

/** One step further. `isEntry` says that dropping an item found there means removing this step. */
export function stepInto(trail: Trail | undefined, step: Step, isEntry: boolean): Trail | undefined {
  if (!trail?.at) return trail;
  const at = [...trail.at, step];
  return { ...trail, at, entry: isEntry ? at : trail.entry };
}

export function noteOpening(
  trail: Trail | undefined,
  { slot, isTable }: Omit<Opening, 'add'>,
  add: (at: Step[], item: Item) => Edit,
): Opening['add'] | undefined {
  const at = trail?.at;
  if (!at) return undefined;
  const opening = { slot, isTable, add: (item: Item) => add(at, item) };
  trail.found.openings.push(opening);
  return opening.add;
}
