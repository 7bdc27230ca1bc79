// The ways in which a finding might be written into a record, best first.
import type { Finding } from '../pair/finding.js';
import type { Item } from '../pair/pair.js';
import { NO_PLACE, unwritable, type Edit } from './edit.js';
import { looseName } from './field-names.js';
import type { KnownLayout } from './known-layouts.js';
import type { Layout } from './layout.js';
import type { InsertionPoint, ItemLocation } from './trail.js';
import { isSameUnit, quantityOf, spelledLike, symbolOf, unitInName } from './unit-codes.js';

/** Where a record holds its items, and where it has room for more. */
export interface MappedRecord {
  layout: Layout;
  locations: ItemLocation[];
  /** The locations that hold an item, in the MR's order. */
  items: ItemLocation[];
  insertionPoints: InsertionPoint[];
}

export interface Plan {
  edits: Edit[];
  /** The item that is gone afterwards, and the one that is new. */
  replaces?: ItemLocation;
  item?: Item;
}

/** Making a plan throws an `unwritable` L2gaError if it can't work. */
export function plansFor({ item, slot, tableValue, textValue }: Finding, draft: MappedRecord): (() => Plan)[] {
  if (item === null) return textValue === null ? [] : additions({ slot, value: textValue }, draft);
  const location = draft.items.at(item);
  if (!location || location.value !== tableValue?.trim()) return [];
  return [() => (textValue === null ? removal(location) : replacement(location, textValue, draft.layout.known))];
}

function additions(item: Item, { locations, insertionPoints, layout: { known } }: MappedRecord): (() => Plan)[] {
  const isOwn = ({ slot }: ItemLocation | InsertionPoint): boolean => looseName(slot) === looseName(item.slot);
  const own = locations.filter(isOwn);
  const empty = own.filter(({ value }) => value === '');
  const lists = insertionPoints.filter((point) => !point.isTable && isOwn(point));
  // If the record already has a field or list for this slot, try only those.
  if (own.length > 0 || lists.length > 0) {
    return [
      ...empty.map((location) => () => replacement(location, item.value, known)),
      ...lists.map(({ slot, add }) => () => ({ edits: [add(item)], item: { ...item, slot } })),
      ...own
        .filter(({ value }) => value !== '')
        .slice(-1)
        .map((location) => () => further(location, item.value, known)),
    ];
  }
  // `Screen.Size` belongs in the table `Screen`, if there is one.
  const tables = insertionPoints.filter(
    ({ isTable, slot }) => isTable && (slot === '' || item.slot.startsWith(`${slot}.`)),
  );
  const table = tables.findLast(({ slot }) => slot !== '') ?? tables.at(-1);
  const byTable = table?.add({ ...item, slot: item.slot.slice(table.slot ? table.slot.length + 1 : 0) });
  const byLayout = known.addItem?.(item);
  const isOwnField = byLayout?.op === 'add' && byLayout.key === item.slot;
  const edit = isOwnField ? byLayout : (byTable ?? byLayout);
  return edit ? [() => ({ edits: [edit], item })] : [];
}

function removal(location: ItemLocation): Plan {
  if (location.entry) return { edits: [{ op: 'remove', at: location.entry }], replaces: location };
  return { edits: [set(location, ''), ...(location.unit ? [set(location.unit, '')] : [])], replaces: location };
}

function replacement(location: ItemLocation, value: string, known: KnownLayout): Plan {
  const plan = (edits: Edit[], readBack: string): Plan => ({
    edits,
    replaces: location,
    item: { slot: location.slot, value: readBack },
  });
  const quantity = quantityOf(value);
  // Where neither the old value nor the new is a quantity, an empty unit's cell is beside the point.
  if (location.unit && (location.unit.written !== '' || quantity?.unit)) {
    const code = quantity?.unit && spelledLike(quantity.unit, location.unit.written || (known.unitCode ?? ''));
    if (!code) throw unwritable('it is not a number with a unit that the unit column can hold');
    const unitEdits = code === location.unit.written ? [] : [set(location.unit, code)];
    return plan([set(location, quantity.amount), ...unitEdits], `${quantity.amount} ${symbolOf(code)}`);
  }
  const columnUnit = unitInName(location.slot);
  if (columnUnit !== undefined && (location.value === '' || quantityOf(location.value)?.unit === '')) {
    if (!quantity || (quantity.unit !== '' && !isSameUnit(quantity.unit, columnUnit)))
      throw unwritable(`its column holds numbers in ${columnUnit}`);
    return plan([set(location, quantity.amount)], quantity.amount);
  }
  // The spaces and markup around the old value stay.
  const [before, after, ...more] = location.value === '' ? [] : location.written.split(location.value);
  const written = known.syntax?.escape?.(value) ?? value;
  return plan([set(location, after === undefined || more.length > 0 ? written : before + written + after)], value);
}

/** A further value of a slot is an entry of its own where the notation has such, and otherwise joins the cell. */
function further(location: ItemLocation, value: string, { syntax }: KnownLayout): Plan {
  const { slot, written } = location;
  if (location.addSibling) return { edits: [location.addSibling({ slot, value })], item: { slot, value } };
  if (location.unit || unitInName(slot)) throw unwritable('its place holds one number');
  const separator = syntax?.listSeparator ?? / ?[;|] ?/.exec(location.value)?.[0] ?? ', ';
  const joined = written.trimEnd() + separator + (syntax?.escape?.(value) ?? value);
  return {
    edits: [set(location, joined)],
    replaces: location,
    item: { slot, value: location.value + separator + value },
  };
}

function set({ at }: Pick<ItemLocation, 'at'>, value: string): Edit {
  if (!at) throw unwritable(NO_PLACE);
  return { op: 'set', at, value };
}
