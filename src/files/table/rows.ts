// What CSV files and sheets share: from a row's cells to its pair, and from edits back to its cells.
import { NO_PLACE, unwritable } from '../../mapping/edit.js';
import { mapRecord } from '../../mapping/map-record.js';
import type { Editor } from '../../mapping/mend.js';
import { L2gaError } from '../../util/error.js';
import { isFormula, isTextFormula } from '../csv.js';
import type { Entry, ReaderContext, Row, Table } from '../input.js';
import { recordOf } from './header.js';

export const ROWS_A_BATCH = 256;

/** Gives the entry of each row in turn. `fault` is what the format's reader found wrong with the row. */
export function rowReader(
  { columns, layout }: Table,
  { file, source, reject, onRecord }: ReaderContext,
): (row: Row, place: string, asRead: unknown, fault?: string) => Entry {
  const inheritable = columns.filter((column) => layout.known.inherited?.test(column));
  const isEmpty = (cell = ''): boolean => cell.trim() === '';
  let product = { id: '', rows: 0 };
  let inheritance: [column: string, cell: string][] = [];

  return (row, place, asRead, fault) => {
    const entry: Entry = { file, place, source, row };
    if (row.isHeading || (fault === undefined && isFiller(row.cells, columns))) return entry;
    try {
      if (fault !== undefined) throw new L2gaError('bad-record', fault);
      const record = fieldsOf(row, row.cells);
      if (inheritable.length > 0 && layout.text.every((column) => isEmpty(record[column]))) {
        row.inherited = Object.fromEntries(inheritance.filter(([column]) => isEmpty(record[column])));
        Object.assign(record, row.inherited);
      } else inheritance = inheritable.map((column) => [column, record[column]]);
      const pair = (entry.pair = mapRecord(record, layout));
      onRecord?.(record, layout);
      // Shops list a product's variants under it, with its id and no text. As `id#2` and so on, they don't replace it.
      if (pair.id === product.id && pair.text === '') pair.id += `#${++product.rows}`;
      else product = { id: pair.id, rows: 1 };
    } catch (refusal) {
      if (!(refusal instanceof L2gaError)) throw refusal;
      reject(place, refusal.message, asRead);
    }
    return entry;
  };
}

/** `check` throws if the format can't put that text in that column. */
export function rowEditor(row: Row, check: (column: number, cell: string, before: string) => void): Editor<string[]> {
  const { columns, layout } = row.table;
  return {
    read: (cells) => ({ record: { ...fieldsOf(row, cells), ...row.inherited }, layout }),
    apply(cells, edit) {
      const column = columns.indexOf(String(edit.at[0]));
      if (edit.op !== 'set' || column < 0)
        throw unwritable(edit.at.length === 0 ? 'no column has this slot' : NO_PLACE);
      const before = cells[column] ?? '';
      const cell = markedLike(edit.value, before);
      check(column, cell, before);
      return Array.from({ length: Math.max(cells.length, column + 1) }, (_, at) =>
        at === column ? cell : (cells[at] ?? ''),
      );
    },
  };
}

function fieldsOf({ table }: Row, cells: string[]): Record<string, string> {
  return recordOf(table.columns, cells.map(unmarked));
}

/** `="007"` and `'-5 days` are how a cell tells a spreadsheet that it is text. */
function unmarked(cell: string): string {
  if (cell[0] === '=' && isTextFormula(cell)) return cell.slice(2, -1);
  return cell[0] === "'" && /^'[=+\-@]/.test(cell) ? cell.slice(1) : cell;
}

function markedLike(value: string, before: string): string {
  if (isTextFormula(before)) return value !== '' && isTextFormula(`="${value}"`) ? `="${value}"` : value;
  return unmarked(before) !== before && isFormula(value) ? `'${value}` : value;
}

/** An empty row, or the header again where files were joined. */
function isFiller(cells: string[], columns: string[]): boolean {
  return cells.every((cell) => cell.trim() === '') || columns.every((column, index) => column === cells[index]?.trim());
}
