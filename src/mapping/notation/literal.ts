// Lists and objects as JSON, Python and Ruby print them. Each part knows its span, so that it can be changed in place.
import { LIMITS } from '../../pair/limits.js';
import { badRecord, pastLimit } from '../../pair/validate.js';
import type { Span } from '../edit.js';

/** A number keeps its spelling, so that `2.50` and a 20-digit serial lose nothing. */
export type Scalar = Span & { kind: 'string' | 'number' | 'word' | 'null'; value: string };
export type Container = Span & { kind: 'list' | 'object'; entries: LiteralEntry[] };
export type LiteralNode = Scalar | Container;

/** From the start of its key, if it has one, to the end of its value. */
export type LiteralEntry = Span & { key?: Scalar; node: LiteralNode };

const OPENING = /^\s*(\[\s*(u?["']|[{[(\]])|\{\s*(u?["']|\}|:\w|\w+: ))/;
const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' };
/** Guards the stack. A page or a field that isn't read may go deeper than a table may. */
const MOST_DEPTH = 8 * LIMITS.depth;
const SPACE = /\s*/y;
const ARROW = /=>|:/y;
const SCALARS: [Scalar['kind'], RegExp][] = [
  ['string', /u?(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')/sy],
  ['number', /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy],
  ['null', /(?:null|None|nil|NaN|nan)\b/y],
  // A Ruby symbol, a key with no quotes, or a call such as `Decimal('2.50')`.
  ['word', /(?:true|false|-?inf(?:inity)?)\b|:\w+|\w+(?=:)|[\w.]+\([^()]*\)/iy],
];

export const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5}|u\{[\da-fA-F]{1,5}\}|.)/gs;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

export function unescaped(escape: string): string {
  if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2).replace('{', ''), 16));
  return CONTROLS[escape[1]] ?? (/\w/.test(escape[1]) ? escape : escape[1]);
}

/** The literal that the text starts with, whatever follows it. Throws a SyntaxError. */
export function parseNode(text: string): LiteralNode {
  let position = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = position;
    const token = pattern.exec(text)?.[0];
    position += token?.length ?? 0;
    return token;
  };
  const next = (): string => (take(SPACE), text[position]);
  const unexpected = (): SyntaxError =>
    new SyntaxError(position < text.length ? `it is broken at character ${position + 1}` : 'it is cut short');

  const scalar = (): Scalar => {
    const start = position;
    for (const [kind, pattern] of SCALARS) {
      const token = take(pattern);
      if (token === undefined) continue;
      const value =
        kind === 'string'
          ? token.slice(token[0] === 'u' ? 2 : 1, -1).replace(ESCAPE, unescaped)
          : token.replace(/^:|^Decimal\('(.*)'\)$/, '$1');
      return { kind, value, start, end: position };
    }
    throw unexpected();
  };

  const node = (depth: number): LiteralNode => {
    const closer = CLOSERS[next()];
    if (!closer) return scalar();
    if (depth > MOST_DEPTH) throw badRecord(`the record is nested more than ${LIMITS.depth} deep`);
    const start = position++;
    const entries: LiteralEntry[] = [];
    while (next() !== closer) {
      const key = closer === '}' ? scalar() : undefined;
      if (key && !(next() && take(ARROW))) throw unexpected();
      const value = node(depth + 1);
      entries.push({ key, node: value, start: (key ?? value).start, end: value.end });
      if (next() === ',') position++;
      else if (next() !== closer) throw unexpected();
    }
    return { kind: closer === '}' ? 'object' : 'list', entries, start, end: ++position };
  };
  return node(0);
}

function valueOf(node: LiteralNode): unknown {
  if (!('entries' in node)) return node.kind === 'null' ? null : node.value;
  if (node.kind === 'list') return node.entries.map((entry) => valueOf(entry.node));
  return Object.fromEntries(node.entries.map((entry) => [entry.key?.value ?? '', valueOf(entry.node)]));
}

type Parsed = { value?: unknown; fault?: string };

/** Mapping asks about each cell several times in a row. */
let last: { cell: string; parsed: Parsed } | undefined;

function parsed(cell: string): Parsed {
  if (!OPENING.test(cell)) return {};
  if (last?.cell === cell) return last.parsed;
  if (cell.length > LIMITS.textLength) throw pastLimit('a cell', cell.length, 'characters', LIMITS.textLength);
  try {
    const node = parseNode(cell);
    const isWhole = cell.slice(node.end).trim() === '';
    last = { cell, parsed: isWhole ? { value: valueOf(node) } : { fault: `it goes on after character ${node.end}` } };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    last = { cell, parsed: { fault: error.message } };
  }
  return last.parsed;
}

/** The list or object in a cell; undefined if the cell is anything else. */
export function parseLiteral(cell: string): unknown {
  return parsed(cell).value;
}

/** What is wrong with a cell that opens as a literal and is none. */
export function literalFault(cell: string): string | undefined {
  return parsed(cell).fault;
}
