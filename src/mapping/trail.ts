// While a record is mapped for writing back, these note where each item was found, so that a change can be made there.
import type { Item } from '../pair/pair.js';
import type { Edit, Step } from './edit.js';

/** The path from the record to the value being read. */
export interface Trail {
  /** Undefined where a path gathers values from several places. */
  at?: Step[];
  /** What to remove to drop the item. With none, the value is cleared. */
  entry?: Step[];
  /** The unit, where it is written apart. */
  unit?: { at?: Step[]; written: string };
  /** Adds an entry like this one, where a slot may have several. */
  addSibling?: (item: Item) => Edit;
  found: RecordLocations;
}

/** A place that holds an item, or that is empty and could. */
export interface ItemLocation extends Item, Omit<Trail, 'found'> {
  /** As the record has it, with its spaces and markup. */
  written: string;
}

/** A list or table that can take a further entry. */
export interface InsertionPoint {
  /** Of a list of values, or the prefix of the slots in a table. */
  slot: string;
  isTable: boolean;
  add: (item: Item) => Edit;
}

export interface RecordLocations {
  locations: ItemLocation[];
  insertionPoints: InsertionPoint[];
}

/** One step further. `isEntry` says that dropping an item found there means removing this step. */
export function stepInto(trail: Trail | undefined, step: Step, isEntry: boolean): Trail | undefined {
  if (!trail?.at) return trail;
  const at = [...trail.at, step];
  return { ...trail, at, entry: isEntry ? at : trail.entry };
}

export function noteInsertionPoint(
  trail: Trail | undefined,
  { slot, isTable }: Omit<InsertionPoint, 'add'>,
  add: (at: Step[], item: Item) => Edit,
): InsertionPoint['add'] | undefined {
  const at = trail?.at;
  if (!at) return undefined;
  const point = { slot, isTable, add: (item: Item) => add(at, item) };
  trail.found.insertionPoints.push(point);
  return point.add;
}
