// MRs that are written as one string, as in a table's cell.
import { LIMITS } from '../../pair/limits.js';
import type { Item } from '../../pair/pair.js';
import { NO_PLACE, spliced, unwritable, withoutEntry, type Edit, type Span } from '../edit.js';

/** An item from the start of its slot to its end, and the span of its value with any quotes. */
type WrittenItem = Item & Span & { valueSpan: Span };

export interface MrString {
  items: WrittenItem[];
  /** `[` in `a[1]`, or what stands between a slot and its value in `a: 1`. */
  sign: string;
  separator: string;
  /** Where a first item would go. */
  start: number;
}

const DIALOGUE_ACT = /^(\s*[\w?]+ ?\()(.*)\)\s*$/s;
/** A comma parts items only where nothing else does, since values hold commas too. */
const SEPARATORS = ['\n', ';', '|', ','];
/** Magento encloses each of several values: `"Silver"|"Gray"`. */
const QUOTED = /"[^"]*(?:"[|]?"[^"]*)*"|'[^']*'/y;

/** `a[1], b[2]` or `a: 1; b: 2` (also with `=`, `|` or line breaks), each bare or in a dialogue act: `inform(...)`. */
export function parseMrString(mr: string, separator?: string): MrString | undefined {
  if (mr.length > LIMITS.textLength) return undefined;
  const [, open = '', inner = mr] = DIALOGUE_ACT.exec(mr) ?? [];
  const text = open + inner;
  return (separator ? undefined : parseBracketed(text, open.length)) ?? parseAssignments(text, open.length, separator);
}

/** What `unsafe` matches is written as an HTML entity, which is decoded when the MR is read. */
export function formatBracketed(items: readonly Item[], unsafe = /[[\]]/g): string {
  return items.map(({ slot, value }) => `${asEntities(slot, unsafe)}[${asEntities(value, unsafe)}]`).join(', ');
}

function asEntities(text: string, unsafe = /[[\]]/g): string {
  return text.replace(unsafe, (character) => `&#${character.charCodeAt(0)};`);
}

/** Changes one item, and leaves every other character as it is. The edit's one step is the item's index. */
export function editMrString(mr: string, edit: Edit, givenSeparator?: string): string {
  const parsed = parseMrString(mr, givenSeparator);
  if (!parsed) throw unwritable(NO_PLACE);
  const { items, sign, separator, start } = parsed;
  if (edit.op === 'remove') return withoutEntry(mr, items, Number(edit.at[0]));
  if (typeof edit.value !== 'string') throw unwritable(NO_PLACE);

  const model = edit.op === 'set' ? items[Number(edit.at[0])] : items.at(-1);
  const quote =
    model && isQuoted(mr.slice(model.valueSpan.start, model.valueSpan.end)) ? mr[model.valueSpan.start] : '';
  const enclosed = givenSeparator ? edit.value.replaceAll('"', '""').replaceAll('|', '"|"') : edit.value;
  const value = sign === '[' ? asEntities(edit.value) : quote ? quote + enclosed + quote : edit.value;
  if (edit.op === 'set' && model) return spliced(mr, model.valueSpan, value);

  const slot = edit.op === 'add' ? (edit.key ?? '') : '';
  const item = sign === '[' ? `${asEntities(slot)}[${value}]` : slot + sign + value;
  const between = items.length > 1 ? mr.slice(items[items.length - 2].end, items[items.length - 1].start) : separator;
  const end = model?.end ?? start;
  return spliced(mr, { start: end, end }, (model ? between : '') + item);
}

/** `name[Blue Spice], area[riverside]`. Brackets may nest. */
function parseBracketed(mr: string, from: number): MrString | undefined {
  const items: WrittenItem[] = [];
  let [position, opened, depth] = [from, 0, 0];
  for (const { 0: bracket, index } of mr.matchAll(/[[\]]/g)) {
    if (bracket === '[') {
      if (depth++ === 0) opened = index;
    } else if (--depth < 0) return undefined;
    else if (depth === 0) {
      const name = trimmed(mr, position, opened, ',;');
      if (name.start === name.end) return undefined;
      const valueSpan = trimmed(mr, opened + 1, index);
      position = index + 1;
      items.push({ slot: textOf(mr, name), value: textOf(mr, valueSpan), start: name.start, end: position, valueSpan });
    }
  }
  const isWhole = depth === 0 && /^[\s,;]*$/.test(mr.slice(position));
  return isWhole ? { items, sign: '[', separator: ', ', start: from } : undefined;
}

function parseAssignments(mr: string, from: number, given?: string): MrString | undefined {
  const sign = /[:=] ?/.exec(mr)?.[0];
  if (!sign) return undefined;
  // A separator counts only where a name follows it.
  const boundaryOf = (mark: string): RegExp => new RegExp(`[${mark}](?=[^${mark}${sign[0]}]{1,100}${sign[0]})`, 'g');
  const mark = given ?? SEPARATORS.find((each) => boundaryOf(each).test(mr)) ?? ';';
  const boundary = boundaryOf(mark);

  const items: WrittenItem[] = [];
  for (let position = from; position < mr.length;) {
    const signAt = mr.indexOf(sign[0], position);
    const name = trimmed(mr, position, signAt, mark);
    if (name.start >= name.end || textOf(mr, name).includes(mark)) return undefined;
    QUOTED.lastIndex = signAt + (mr[signAt + 1] === ' ' ? 2 : 1);
    boundary.lastIndex = QUOTED.test(mr) ? QUOTED.lastIndex : signAt + 1;
    position = boundary.exec(mr)?.index ?? mr.length;
    const valueSpan = trimmed(mr, signAt + 1, position, mark);
    const written = textOf(mr, valueSpan);
    const value = isQuoted(written) ? written.slice(1, -1).replace(/"(\|)"|"(")/g, '$1$2') : written;
    items.push({ slot: textOf(mr, name), value, start: name.start, end: valueSpan.end, valueSpan });
  }
  return { items, sign, separator: given ?? '; ', start: from };
}

function isQuoted(value: string): boolean {
  return /^(['"]).*\1$/s.test(value);
}

/** The span without the white space and `marks` at its ends. */
function trimmed(text: string, start: number, end: number, marks = ''): Span {
  const isEdge = (character: string): boolean => character.trim() === '' || marks.includes(character);
  while (start < end && isEdge(text[end - 1])) end--;
  while (start < end && isEdge(text[start])) start++;
  return { start, end };
}

function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}
