// One row of CSV with some cells changed, and every other character as it was.

const quoted = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;

/** `raw` is the row as it was, without its line end, and `before` its cells. */
export function withCells(raw: string, before: string[], after: string[], delimiter: string): string {
  const tokens = tokensOf(raw, before, delimiter);
  const quotesAll = tokens.every((token) => token === '' || token[0] === '"');
  const changed = after.map((cell, column) => {
    const token = tokens.at(column) ?? '';
    if (cell === (before[column] ?? '')) return token;
    const wasQuoted = token === '' ? quotesAll : token[0] === '"';
    // Tab-separated feeds have no quoting, and keep an inch mark bare.
    const isBareQuote = delimiter === '\t' && !/^"|[\t\r\n]/.test(cell);
    return wasQuoted || (needsQuotes(cell, delimiter) && !isBareQuote) ? quoted(cell) : cell;
  });
  return changed.join(delimiter);
}

export function newLine(cells: string[], delimiter: string): string {
  return cells.map((cell) => (needsQuotes(cell, delimiter) ? quoted(cell) : cell)).join(delimiter);
}

function needsQuotes(cell: string, delimiter: string): boolean {
  return cell.includes(delimiter) || /["\r\n]/.test(cell);
}

/** Each cell as it is written. */
function tokensOf(raw: string, cells: string[], delimiter: string): string[] {
  // A quoted part runs to its closing quote. Whatever follows that, up to the separator, belongs to the cell too.
  const opening = /"[^"]*(?:""[^"]*)*"/y;
  let start = 0;
  return cells.map(() => {
    opening.lastIndex = start;
    const end = raw.indexOf(delimiter, opening.test(raw) ? opening.lastIndex : start);
    const token = raw.slice(start, end < 0 ? undefined : end);
    start += token.length + delimiter.length;
    return token;
  });
}
