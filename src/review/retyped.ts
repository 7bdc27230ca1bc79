// A spreadsheet saves what it takes a cell for, which need not be what it was given.

/** Whether `cell` is `original` as a number or truth value: `7` for `007`, `1,1` for `1.10`, `4.01E+12` for a barcode. */
export function isRetyped(original: string, cell: string): boolean {
  if (/^(true|false)$/i.test(original)) return cell === original.toUpperCase();
  const [exact, shown] = [numberOf(original), numberOf(cell)];
  // A spreadsheet keeps 15 digits, and saves as few as three of a long number.
  return Math.abs(exact - shown) <= Math.abs(exact) * (/e/i.test(cell) ? 1e-2 : 1e-14);
}

/** The same, or what can't be told from an edit: a date for `10-12`, or `?` for a letter that the encoding lacks. */
export function mayBeRetyped(original: string, cell: string): boolean {
  const isDateLike =
    /^\d+[ ./:%-][\d ./:%-]*$/.test(original) && /\d/.test(cell) && Number.isNaN(numberOf(original) + numberOf(cell));
  return isRetyped(original, cell) || isDateLike || (/[^\0-\x7f]/.test(original) && /[?\ufffd]/.test(cell));
}

/** With a decimal point or a decimal comma. NaN for any other cell. */
export function numberOf(cell: string): number {
  return /^[+-]?[\d.,]+(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}
