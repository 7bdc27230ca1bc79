// Which of a table's first rows is its header, and what its columns mean.
import type { FieldMapping } from '../../mapping/field-mapping.js';
import { layoutOf, type Layout } from '../../mapping/layout.js';
import { keyOf, matcherOf } from '../../mapping/paths.js';
import { L2gaError } from '../../util/error.js';
import { FILE_LIMITS } from '../limits.js';
import { nearestHint } from '../nearest.js';

export const ROWS_SEARCHED = 30;

export interface Header {
  /** Which of the readings it is in, and how many rows are above it. */
  reading: number;
  index: number;
  columns: string[];
  layout: Layout;
}

type Candidate = Omit<Header, 'layout'> & { width: number };

/**
 * The header is the first wide row that names the text's column. `readings` are the first rows as each possible
 * separator parts them, and the one that makes the header widest is right.
 */
export function findHeader(readings: string[][][], mapping: FieldMapping, whenNone: string): Header {
  const rows = readings
    .flatMap((some, reading) =>
      some.map((cells, index): Candidate => ({ reading, index, width: widthOf(cells), columns: distinct(cells) })),
    )
    .filter(({ width }) => width > 1);
  const named = rows
    .map((row) => ({ ...row, ...withLayout(row, readings[row.reading], mapping) }))
    .filter(({ columns, layout }) => layout.text.some((path) => columns.includes(path)));

  const header = named.find(({ layout }) => layout.known.hasLabelRow) ?? firstWide(named);
  if (header) return checked(header, mapping);
  const likely = firstWide(rows);
  if (!likely) throw usage(`found no header with two or more columns. ${whenNone}`);
  const problem = mapping.text
    ? `there is no column "${mapping.text[0]}" (--text).${nearestHint(mapping.text[0], likely.columns)}`
    : 'cannot tell which column holds the text, so name it with --text.';
  throw usage(`${problem} The header seems to be: ${listOf(likely.columns)}`);
}

export function recordOf(columns: string[], cells: string[]): Record<string, string> {
  return Object.fromEntries(columns.map((column, index) => [column, cells[index] ?? '']));
}

/** Where labels stand above the field names, the columns go by the labels. */
function withLayout(
  { index, width, columns }: Candidate,
  rows: string[][],
  mapping: FieldMapping,
): Pick<Header, 'columns' | 'layout'> {
  if (columns.length > FILE_LIMITS.columns) {
    const [count, limit] = [columns.length, FILE_LIMITS.columns].map((each) => each.toLocaleString('en'));
    throw new L2gaError('bad-input', `row ${index + 1} has ${count} columns, and the limit is ${limit}`);
  }
  const layout = layoutOf(recordOf(columns, rows[index + 1] ?? []), mapping);
  const above = rows[index - 1] ?? [];
  const hasLabels = layout.known.hasLabelRow && widthOf(above) * 2 > width && !above[0].includes('=');
  if (!hasLabels) return { columns, layout };
  const labels = distinct(columns.map((name, column) => above[column]?.trim() || name));
  const fieldNames = new Map(labels.map((label, column) => [label, columns[column]]));
  return { columns: labels, layout: layoutOf(recordOf(labels, []), mapping, { fieldNames }) };
}

function widthOf(cells: string[]): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}

function firstWide<T extends Candidate>(rows: T[]): T | undefined {
  const widest = rows.reduce((best, row) => (row.width > best.width ? row : best), rows[0]);
  return rows.find((row) => row.reading === widest.reading && row.width * 2 > widest.width);
}

function checked(header: Header, mapping: FieldMapping): Header {
  const { columns, layout } = header;
  const record = recordOf(columns, columns);
  const exists = (name: string): boolean => keyOf(record, name) !== undefined || columns.some(matcherOf([name]));
  const slots = layout.slots.flatMap(({ path, namePath }) => [namePath ?? [], path].flat());
  const { text, id, source, category, meta } = layout;
  for (const [flag, paths] of Object.entries({ text, id, source, category, slots, meta })) {
    const absent = [paths ?? []].flat().find((path) => !path.startsWith('=') && !exists(path));
    if (absent === undefined) continue;
    const given = [mapping[flag as keyof FieldMapping] ?? []].flat().find((name) => name.includes(absent)) ?? absent;
    const name = given.includes('*') ? given : absent;
    throw usage(
      `there is no column "${name}" (--${flag}).${nearestHint(name, columns)} The header is: ${listOf(columns)}`,
    );
  }
  if (layout.slots.length === 0)
    throw usage(`no column is left for the MR, so name them with --slots. The header is: ${listOf(columns)}`);
  return header;
}

/** A second `Colour` becomes `Colour (2)`. */
function distinct(cells: string[]): string[] {
  const seen = new Map<string, number>();
  return cells.map((cell) => {
    const name = cell.trim();
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}

function listOf(columns: string[]): string {
  return columns.join(', ').slice(0, 600);
}

function usage(message: string): L2gaError {
  return new L2gaError('usage', message);
}
