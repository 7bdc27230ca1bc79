// Changes one part of a JSON, Python or Ruby literal, and leaves every other character as it is.
import { HOLDS_NUMBER, isPlainNumber, NO_PLACE, spliced, unwritable, withoutEntry } from '../edit.js';
import type { Edit, NewValue, Step } from '../edit.js';
import { ESCAPE, parseNode, unescaped, type Container, type LiteralEntry, type LiteralNode } from './literal.js';

/** How the literal's author wrote, so that what is new looks like the rest. */
interface Style {
  quote: string;
  /** Between a key and its value. */
  arrow: string;
  comma: string;
  /** As Ruby's `:name`, or as a bare `name`. */
  symbolPrefix?: string;
  isAscii: boolean;
}

/** `quote` is for a literal that holds no string to go by. */
export function editLiteral(text: string, edit: Edit, quote = '"'): string {
  const root = parseNode(text);
  const style = styleOf(text, root, quote);
  if (edit.op === 'remove') {
    const parent = containerAt(root, edit.at.slice(0, -1));
    return withoutEntry(text, parent.entries, indexOf(parent, edit.at[edit.at.length - 1]));
  }
  if (edit.op === 'set') {
    const node = nodeAt(root, edit.at);
    return spliced(text, node, replacementOf(text, node, edit.value, style));
  }
  const container = containerAt(root, edit.at);
  if ((container.kind === 'object') !== (edit.key !== undefined)) throw unwritable(NO_PLACE);
  const end = container.entries.at(-1)?.end ?? container.start + 1;
  const entry = edit.key === undefined ? printed(edit.value, style) : printedEntry(edit.key, edit.value, style);
  return spliced(text, { start: end, end }, separatorIn(text, container, style) + entry);
}

export function nodeAt(root: LiteralNode, steps: readonly Step[]): LiteralNode {
  return steps.reduce((node, step) => {
    const entry = 'entries' in node ? node.entries[indexOf(node, step)] : undefined;
    if (!entry) throw unwritable(NO_PLACE);
    return entry.node;
  }, root);
}

function containerAt(root: LiteralNode, steps: readonly Step[]): Container {
  const node = nodeAt(root, steps);
  if (!('entries' in node)) throw unwritable(NO_PLACE);
  return node;
}

/** Of a key that is there twice, parsers take the last. */
function indexOf({ entries }: Container, step: Step): number {
  return typeof step === 'number' ? step : entries.findLastIndex(({ key }) => key?.value === step);
}

/** A number stays a number, and a truth value a truth value. */
function replacementOf(text: string, node: LiteralNode, value: string, style: Style): string {
  if ('entries' in node) throw unwritable(NO_PLACE);
  if (node.kind === 'string') return respelled(text.slice(node.start, node.end), value, style);
  if (node.kind === 'null') return printed(value, style);
  if (value === '') return style.arrow.includes('=>') ? 'nil' : style.quote === "'" ? 'None' : 'null';
  if (node.kind === 'number') {
    if (!isPlainNumber(value)) throw unwritable(HOLDS_NUMBER);
    return value;
  }
  if (![value, node.value].every((each) => /^(true|false)$/i.test(each))) throw unwritable('its place holds no text');
  return (/^[TF]/.test(node.value) ? value[0].toUpperCase() : value[0].toLowerCase()) + value.slice(1).toLowerCase();
}

/** A string's token with a new value. What the two values start and end with keeps its escapes, such as `\/`. */
function respelled(token: string, value: string, style: Style): string {
  const opening = token.slice(0, token[0] === 'u' ? 2 : 1);
  const units = token.slice(opening.length, -1).match(new RegExp(`${ESCAPE.source}|[^]`, 'gsu')) ?? [];
  const meant = (unit: string): string => (unit[0] === '\\' ? unescaped(unit) : unit);
  let [first, last, from, to] = [0, units.length, 0, value.length];
  const isKept = (part: string, at: number): boolean =>
    at >= from && at + part.length <= to && value.startsWith(part, at);
  while (first < last && isKept(meant(units[first]), from)) from += meant(units[first++]).length;
  while (first < last && isKept(meant(units[last - 1]), to - meant(units[last - 1]).length))
    to -= meant(units[--last]).length;
  const quote = token[token.length - 1];
  const middle = escaped(value.slice(from, to), { ...style, quote });
  return opening + units.slice(0, first).join('') + middle + units.slice(last).join('') + quote;
}

function escaped(value: string, { quote, arrow, isAscii }: Style): string {
  let text = JSON.stringify(value).slice(1, -1);
  if (quote === "'") text = text.replace(/\\.|'/g, (part) => (part === '\\"' ? '"' : part === "'" ? "\\'" : part));
  // Ruby would run what follows `#`.
  if (arrow.includes('=>')) text = text.replace(/#(?=[{$@]|$)/g, '\\#');
  const code = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return isAscii ? text.replace(/[\x80-\ud7ff]/g, code) : text;
}

function printed(value: NewValue, style: Style): string {
  if (typeof value === 'string') return style.quote + escaped(value, style) + style.quote;
  if (Array.isArray(value)) return `[${value.map((each) => printed(each, style)).join(style.comma)}]`;
  const entries = Object.entries(value).map(([key, each]) => printedEntry(key, each, style));
  return `{${entries.join(style.comma)}}`;
}

function printedEntry(key: string, value: NewValue, style: Style): string {
  const isSymbol = style.symbolPrefix !== undefined && /^[a-z_]\w*$/i.test(key);
  return (isSymbol ? style.symbolPrefix + key : printed(key, style)) + style.arrow + printed(value, style);
}

/** What goes before a further entry: what stands between the last two, or else a comma and the first one's indent. */
function separatorIn(text: string, { start, entries }: Container, { comma }: Style): string {
  if (entries.length === 0) return '';
  if (entries.length > 1) return text.slice(entries[entries.length - 2].end, entries[entries.length - 1].start);
  const indent = text.slice(start + 1, entries[0].start);
  return indent.includes('\n') ? `,${indent}` : comma;
}

function styleOf(text: string, root: LiteralNode, quote: string): Style {
  const { key, node } = firstKeyed(root) ?? {};
  const arrow = key && node ? text.slice(key.end, node.start) : ': ';
  return {
    quote: /["']/.exec(text)?.[0] ?? quote,
    arrow,
    comma: arrow === ':' ? ',' : ', ',
    symbolPrefix: key?.kind === 'word' ? text.slice(key.start, key.end - key.value.length) : undefined,
    isAscii: /\\u[\da-f]{4}/i.test(text) && !/[^\0-\x7f]/.test(text),
  };
}

function firstKeyed(node: LiteralNode): LiteralEntry | undefined {
  const first = 'entries' in node ? node.entries.at(0) : undefined;
  return first && (first.key ? first : firstKeyed(first.node));
}
