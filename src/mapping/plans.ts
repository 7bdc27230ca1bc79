// The ways in which a finding might be written into a record, best first.
import type { Finding } from '../pair/finding.js';
import type { Item } from '../pair/pair.js';
import { NO_PLACE, unwritable, type Edit } from './edit.js';
import { looseName } from './field-names.js';
import type { KnownLayout } from './known-layouts.js';
import type { Layout } from './layout.js';
import type { Opening, Spot } from './trail.js';
import { isSameUnit, quantityOf, spelledLike, symbolOf, unitInName } from './unit-codes.js';

/** Where a record holds its items, and where it has room for more. */
export interface MappedRecord {
  layout: Layout;
  spots: Spot[];
  /** The spots that hold an item, in the MR's order. */
  items: Spot[];
  openings: Opening[];
}

export interface Plan {
  edits: Edit[];
  /** The item that is gone afterwards, and the one that is new. */
  replaces?: Spot;
  item?: Item;
}

/** Making a plan throws an `unwritable` L2gaError if it can't work. */
export function plansFor({ item, slot, tableValue, textValue }: Finding, draft: MappedRecord): (() => Plan)[] {
  if (item === null) return textValue === null ? [] : additions({ slot, value: textValue }, draft);
  const spot = draft.items.at(item);
  if (!spot || spot.value !== tableValue?.trim()) return [];
  return [() => (textValue === null ? removal(spot) : replacement(spot, textValue, draft.layout.known))];
}

function additions(item: Item, { spots, openings, layout: { known } }: MappedRecord): (() => Plan)[] {
  const isOwn = ({ slot }: Spot | Opening): boolean => looseName(slot) === looseName(item.slot);
  const own = spots.filter(isOwn);
  const empty = own.filter(({ value }) => value === '');
  const lists = openings.filter((opening) => !opening.isTable && isOwn(opening));
  // A slot that has a place goes there or nowhere.
  if (own.length > 0 || lists.length > 0) {
    return [
      ...empty.map((spot) => () => replacement(spot, item.value, known)),
      ...lists.map(({ slot, add }) => () => ({ edits: [add(item)], item: { ...item, slot } })),
      ...own
        .filter(({ value }) => value !== '')
        .slice(-1)
        .map((spot) => () => further(spot, item.value, known)),
    ];
  }
  // `Screen.Size` belongs in the table `Screen`, if there is one.
  const tables = openings.filter(({ isTable, slot }) => isTable && (slot === '' || item.slot.startsWith(`${slot}.`)));
  const table = tables.findLast(({ slot }) => slot !== '') ?? tables.at(-1);
  const byTable = table?.add({ ...item, slot: item.slot.slice(table.slot ? table.slot.length + 1 : 0) });
  const byLayout = known.addItem?.(item);
  const isOwnField = byLayout?.op === 'add' && byLayout.key === item.slot;
  const edit = isOwnField ? byLayout : (byTable ?? byLayout);
  return edit ? [() => ({ edits: [edit], item })] : [];
}

function removal(spot: Spot): Plan {
  if (spot.entry) return { edits: [{ op: 'remove', at: spot.entry }], replaces: spot };
  return { edits: [set(spot, ''), ...(spot.unit ? [set(spot.unit, '')] : [])], replaces: spot };
}

function replacement(spot: Spot, value: string, known: KnownLayout): Plan {
  const plan = (edits: Edit[], readBack: string): Plan => ({
    edits,
    replaces: spot,
    item: { slot: spot.slot, value: readBack },
  });
  const quantity = quantityOf(value);
  // Where neither the old value nor the new is a quantity, an empty unit's cell is beside the point.
  if (spot.unit && (spot.unit.written !== '' || quantity?.unit)) {
    const code = quantity?.unit && spelledLike(quantity.unit, spot.unit.written || (known.unitCode ?? ''));
    if (!code) throw unwritable('it is not a number with a unit that the unit column can hold');
    const unitEdits = code === spot.unit.written ? [] : [set(spot.unit, code)];
    return plan([set(spot, quantity.amount), ...unitEdits], `${quantity.amount} ${symbolOf(code)}`);
  }
  const columnUnit = unitInName(spot.slot);
  if (columnUnit !== undefined && (spot.value === '' || quantityOf(spot.value)?.unit === '')) {
    if (!quantity || (quantity.unit !== '' && !isSameUnit(quantity.unit, columnUnit)))
      throw unwritable(`its column holds numbers in ${columnUnit}`);
    return plan([set(spot, quantity.amount)], quantity.amount);
  }
  // The spaces and markup around the old value stay.
  const [before, after, ...more] = spot.value === '' ? [] : spot.written.split(spot.value);
  const written = known.syntax?.escape?.(value) ?? value;
  return plan([set(spot, after === undefined || more.length > 0 ? written : before + written + after)], value);
}

/** A further value of a slot is an entry of its own where the notation has such, and otherwise joins the cell. */
function further(spot: Spot, value: string, { syntax }: KnownLayout): Plan {
  const { slot, written } = spot;
  if (spot.addSibling) return { edits: [spot.addSibling({ slot, value })], item: { slot, value } };
  if (spot.unit || unitInName(slot)) throw unwritable('its place holds one number');
  const separator = syntax?.listSeparator ?? / ?[;|] ?/.exec(spot.value)?.[0] ?? ', ';
  const joined = written.trimEnd() + separator + (syntax?.escape?.(value) ?? value);
  return { edits: [set(spot, joined)], replaces: spot, item: { slot, value: spot.value + separator + value } };
}

function set({ at }: Pick<Spot, 'at'>, value: string): Edit {
  if (!at) throw unwritable(NO_PLACE);
  return { op: 'set', at, value };
}
