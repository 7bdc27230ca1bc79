import { pipeline, Readable } from 'node:stream';
import { parse, type CsvError, type Options } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { LIMITS } from '../../pair/limits.js';
import type { Entry, ReaderContext, Table } from '../input.js';
import { tooLarge } from '../limits.js';
import { findHeader, ROWS_SEARCHED } from './header.js';
import { rowReader, ROWS_A_BATCH } from './rows.js';

export interface CsvText {
  head: string;
  text: AsyncIterable<string>;
  delimiter?: string;
}

/** An inch mark in an unquoted cell is text, and rows may differ in length and line end. */
const CSV_OPTIONS: Options = {
  relax_quotes: true,
  relax_column_count: true,
  skip_records_with_error: true,
  record_delimiter: ['\r\n', '\n', '\r'],
};

/** Excel's way to name the separator, on the first line. */
export const SEPARATOR_LINE = /^"?sep=([^\r\n])/i;
const DELIMITERS = [',', ';', '\t', '|'];
const SEPARATOR_NAMES: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs' };
const LINE_END = /\r\n|\n|\r/g;
const OPEN_QUOTE = 'a quote opens in this row and is not closed';

/** An entry for every row, so that the table can be written back whole. */
export async function* csvEntries(
  { head, text, delimiter: given }: CsvText,
  reading: ReaderContext,
): AsyncGenerator<Entry[]> {
  const named = given?.replace(/^(tab|\\t)$/i, '\t') || SEPARATOR_LINE.exec(head)?.[1];
  const delimiters = named ? [named] : DELIMITERS;
  const readings = delimiters.map((delimiter) => parseWhole(head, { ...CSV_OPTIONS, delimiter, to: ROWS_SEARCHED }));
  const header = findHeader(readings, reading.mapping, 'If it is a table, give its separator with --delimiter');
  const delimiter = delimiters[header.reading];
  const table: Table = { columns: header.columns, layout: header.layout, delimiter };
  reading.describe(`a table with ${SEPARATOR_NAMES[delimiter] ?? `"${delimiter}"`}`, table.layout);

  const entryOf = rowReader(table, reading);
  let batch: Entry[] = [];
  let index = 0;
  for await (const { cells, raw, line } of rowsOf(text, delimiter)) {
    const row = { table, cells, raw, isHeading: index++ <= header.index };
    const asRead = raw.slice(0, raw.length - lineEndOf(raw).length);
    if (batch.push(entryOf(row, `line ${line}`, asRead, faultOf(cells, raw, table))) < ROWS_A_BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

export function lineEndOf(raw: string): string {
  return /\r\n$|[\r\n]$/.exec(raw.slice(-2))?.[0] ?? '';
}

/** Each row with exactly its text. One whose quote is never closed is the rest of the file, and has no cells. */
async function* rowsOf(
  text: AsyncIterable<string>,
  delimiter: string,
): AsyncGenerator<{ cells: string[]; raw: string; line: number }> {
  let unread = '';
  async function* kept(): AsyncGenerator<string> {
    for await (const chunk of text) {
      unread += chunk;
      yield chunk;
    }
  }
  const parser = parse({ ...CSV_OPTIONS, delimiter, max_record_size: LIMITS.recordBytes });
  parser.on('skip', (error: CsvError) => parser.push(error));

  let line = 1;
  const parsed = pipeline(Readable.from(kept(), { highWaterMark: 1 }), parser, () => {});
  for await (const cells of parsed as AsyncIterable<string[] | CsvError>) {
    if (!Array.isArray(cells)) {
      if (cells.code !== 'CSV_MAX_RECORD_SIZE') break;
      throw tooLarge(`the row at line ${line}`, LIMITS.recordBytes, 'Is a quote left open?');
    }
    // A row has one line, and another for each break in its cells.
    const lines = cells.reduce((sum, cell) => sum + (cell.match(LINE_END)?.length ?? 0), 1);
    let end = 0;
    for (let left = lines; left > 0; left--) {
      LINE_END.lastIndex = end;
      end = LINE_END.test(unread) ? LINE_END.lastIndex : unread.length;
    }
    const raw = unread.slice(0, end);
    unread = unread.slice(end);
    yield { cells, raw, line };
    line += lines;
  }
  if (unread !== '') yield { cells: [], raw: unread, line };
}

function faultOf(cells: string[], raw: string, { columns, delimiter }: Table): string | undefined {
  // The parser takes a quote that is closed in the middle of a cell for text, and so swallows the rows up to there.
  const swallows = (cell: string): boolean =>
    cell.startsWith('"') && /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`);
  if (cells.length === 0 || cells.some(swallows)) return OPEN_QUOTE;
  if (cells.length <= columns.length || cells.slice(columns.length).every((cell) => cell.trim() === ''))
    return undefined;
  const hint = `A cell that holds ${JSON.stringify(delimiter)} needs quotes`;
  return `the row has ${cells.length} cells, and the header ${columns.length}. ${hint}`;
}
