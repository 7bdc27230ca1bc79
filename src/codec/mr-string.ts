// MRs that are written as one string, as in a table's cell.
import { parse as parseYaml, YAMLParseError } from 'yaml';
import { LIMITS } from '../pair/limits.js';
import type { Item } from '../pair/pair.js';
import { pastLimit } from '../pair/validate.js';
import { parseJson } from './parse-json.js';

const DIALOGUE_ACT = /^([\w?]+ ?\()(.*)\)$/s;

/** `name[Blue Spice], area[riverside]`. Brackets may nest. */
function parseBracketed(mr: string): Item[] | undefined {
  const items: Item[] = [];
  let [slot, part, depth] = ['', '', 0];
  for (const [token] of mr.matchAll(/[[\]]|[^[\]]+/g)) {
    if (token === '[' && depth++ === 0) {
      slot = part.replace(/^\s*[,;]?/, '').trim();
      part = '';
      if (slot === '') return undefined;
    } else if (token === ']' && --depth <= 0) {
      if (depth < 0) return undefined;
      items.push({ slot, value: part.trim() });
      part = '';
    } else part += token;
  }
  return depth === 0 && /^[\s,;]*$/.test(part) ? items : undefined;
}

/** What `unsafe` matches is written as an HTML entity, which is decoded when the MR is read. */
export function formatBracketed(items: readonly Item[], unsafe = /[[\]]/g): string {
  const escaped = (text: string): string => text.replace(unsafe, (character) => `&#${character.charCodeAt(0)};`);
  return items.map(({ slot, value }) => `${escaped(slot)}[${escaped(value)}]`).join(', ');
}

/** The items of a string, and how to write others in the same notation. */
export interface MrString {
  items: Item[];
  format: (items: readonly Item[]) => string;
}

/** `a[1], b[2]` or `a: 1; b: 2` (also with `=`, `|` or line breaks), each bare or in a dialogue act: `inform(...)`. */
export function parseMrString(mr: string): MrString | undefined {
  const [, open = '', inner = mr] = DIALOGUE_ACT.exec(mr.trim()) ?? [];
  const items = parseBracketed(inner);
  const parsed = items ? { items, format: formatBracketed } : parseAssignments(inner);
  if (!parsed || !open) return parsed;
  return { items: parsed.items, format: (others) => `${open}${parsed.format(others)})` };
}

function parseAssignments(mr: string): MrString | undefined {
  const sign = /[:=] ?/.exec(mr)?.[0];
  // A comma parts items only where nothing else does and a name follows it, since values hold commas too.
  const separator = /\r?\n/.exec(mr) ?? /[;|] ?/.exec(mr) ?? /, ?(?=[^,:=]{1,100}[:=])/.exec(mr);
  if (!sign) return undefined;
  const between = separator?.[0] ?? '; ';
  const items: Item[] = [];
  for (const part of mr.split(between.trim() || '\n').filter((each) => each.trim() !== '')) {
    const at = part.indexOf(sign[0]);
    if (at > 0) items.push({ slot: part.slice(0, at).trim(), value: part.slice(at + 1) });
    else if (items.length > 0) items[items.length - 1].value += between.trim() + part;
    else return undefined;
  }
  return {
    items: items.map(({ slot, value }) => ({ slot, value: value.trim().replace(/^(['"])(.*)\1$/s, '$2') })),
    format: (others) => others.map(({ slot, value }) => slot + sign + value).join(between),
  };
}

/** The list or object in a cell, as JSON or as Python prints it; undefined if the cell is anything else. */
export function parseLiteral(cell: string): unknown {
  if (!/^\s*(\[\s*["'{[\]]|\{\s*["'}])/.test(cell)) return undefined;
  if (cell.length > LIMITS.textLength) throw pastLimit('a cell', cell.length, 'characters', LIMITS.textLength);
  try {
    if (!/^[\s[{]*'/.test(cell)) return parseJson(cell);
    // Python's lists and dicts are YAML too.
    return parseYaml(cell, { schema: 'failsafe', logLevel: 'error' }) as unknown;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof YAMLParseError) return undefined;
    throw error;
  }
}
