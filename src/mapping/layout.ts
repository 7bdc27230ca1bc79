// Which field of a record plays which part: as the mapping says, and otherwise by the fields' names.
import { isObject } from '../pair/validate.js';
import type { FieldMapping } from './field-mapping.js';
import * as names from './field-names.js';
import { slotName } from './items.js';
import { KNOWN_LAYOUTS, type KnownLayout } from './known-layouts.js';
import { keyOf, matcherOf, stepsOf } from './paths.js';

const { looseName } = names;

export interface SlotField {
  path: string;
  /** The slot of a plain value in this field. */
  slot: string;
  /** `mr` always holds a table, and `either` may; an object or list in a `value` belongs to the field's own slot. */
  holds: 'mr' | 'either' | 'value';
  /** The field that names the slot, where one does. */
  namePath?: string;
  /** The field that has the value's unit, where one does. */
  unitPath?: string;
}

export interface Layout extends LayoutHints {
  known: KnownLayout;
  text: string[];
  id: string[];
  source?: string;
  category?: string;
  crawledAt?: string;
  meta: string[];
  slots: SlotField[];
  /** Fields that play no part. */
  unused: string[];
  /** Whether a path or slot inside a table is left out. */
  isSkipped: (name: string) => boolean;
}

/** What a file says of its layout that its records don't. */
export interface LayoutHints {
  known?: KnownLayout;
  /** By field, where the record's keys are only labels. */
  fieldNames?: Map<string, string>;
}

/** The fields that the layout depends on: the record's own, then those inside a wrapper such as `product`. */
export function fieldsOf(record: Record<string, unknown>): string[] {
  const fields: string[] = [];
  const wrapped: string[] = [];
  for (const [key, value] of Object.entries(record)) {
    if (!isObject(value) || !names.WRAPPER_NAMES.includes(looseName(key))) fields.push(key);
    else for (const inner of Object.keys(value)) wrapped.push(`${key}.${inner}`);
  }
  return [...fields, ...wrapped];
}

export function layoutOf(record: Record<string, unknown>, mapping: FieldMapping, hints: LayoutHints = {}): Layout {
  const fields = fieldsOf(record);
  const labelOf = (path: string): string => (Object.hasOwn(record, path) ? path : (stepsOf(path).at(-1) ?? path));
  const ownNames = fields.map((path) => hints.fieldNames?.get(path) ?? labelOf(path));
  const known = hints.known ?? KNOWN_LAYOUTS.find(({ matches }) => matches(ownNames, record))!;
  const renamed = new Map((known.rename?.(ownNames, mapping) ?? ownNames).map((name, index) => [fields[index], name]));
  const nameOf = (path: string): string => renamed.get(path) ?? labelOf(path);
  const spelled = (path: string): string => {
    const isMeant = (field: string): boolean => looseName(hints.fieldNames?.get(field) ?? field) === looseName(path);
    return path.includes('*') ? path : (keyOf(record, path) ?? fields.find(isMeant) ?? path);
  };
  const [text, id, meta] = [mapping.text, mapping.id, mapping.meta].map((paths) => paths?.map(spelled));
  const [source, category] = [mapping.source, mapping.category].map((path) => path && spelled(path));
  const given = mapping.slots?.map((entry) => (keyOf(record, entry) ? [entry] : entry.split('=')).map(spelled));

  const isIgnored = matcherOf(mapping.ignore ?? []);
  const taken = new Set([text, id, meta, source, category, given].flat(2));
  const free = (): string[] =>
    fields.filter((path) => !taken.has(path) && !isIgnored(path) && !isIgnored(nameOf(path)));
  const take = (wanted: string[], most = 1): string[] => {
    const byName = free().map((path) => [looseName(nameOf(path)), path]);
    const found = wanted.flatMap((name) => byName.find(([each]) => each === name)?.[1] ?? []).slice(0, most);
    for (const path of found) taken.add(path);
    return found;
  };

  const takeMatching = (patterns: RegExp[] | undefined, most = Infinity): string[] | undefined => {
    const found = patterns?.flatMap((pattern) => free().filter((path) => pattern.test(nameOf(path)))).slice(0, most);
    for (const path of found ?? []) taken.add(path);
    return found?.length ? found : undefined;
  };

  const wholeText =
    text ?? takeMatching(known.text) ?? take(names.TEXT_NAMES.filter((name) => isWholeText(name, fields.map(nameOf))));
  const parts = {
    text: wholeText.length > 0 ? wholeText : [...take(names.TITLE_NAMES), ...take(names.DESCRIPTION_NAMES, Infinity)],
    id: id ?? takeMatching(known.id) ?? take(names.ID_NAMES),
    source: source ?? take(names.SOURCE_NAMES)[0],
    category: category ?? (takeMatching(known.category && [known.category], 1) ?? take(names.CATEGORY_NAMES))[0],
    crawledAt: take(names.TIME_NAMES)[0],
    meta: [...take(['meta']), ...(meta ?? [])],
  };

  const slotField = ([path, valuePath]: string[]): SlotField => {
    if (valuePath !== undefined) return { path: valuePath, namePath: path, slot: '', holds: 'value' };
    const name = looseName(nameOf(path));
    const isTable = names.TABLE_NAMES.includes(name) || (given !== undefined && !path.includes('*'));
    const isMr = names.MR_NAMES.includes(name) || known.tables?.test(nameOf(path));
    return {
      path,
      slot: slotName((hints.fieldNames ? undefined : nameOf(path)) || labelOf(path)),
      holds: isMr ? 'mr' : isTable ? 'either' : 'value',
      unitPath: unitPaths.get(path),
    };
  };
  const unitPaths = unitFields(fields, (path) => (Object.hasOwn(record, path) && nameOf(path)) || path);
  const units = new Set(unitPaths.values());
  const mr = given ? [] : take(names.MR_NAMES);
  const isSetting = (name: string): boolean => known.notSlots?.test(name) ?? false;
  const isSlot = (name: string): boolean => !name.startsWith('@') && !names.isBookkeeping(name) && !isSetting(name);
  const candidates = free().filter((path) => !units.has(path));
  const chosen =
    given?.flatMap((entry) => expand(entry, candidates)) ??
    (mr.length > 0 ? [mr] : paired(candidates.filter((path) => isSlot(nameOf(path)))));

  const used = new Set(chosen.flat().flatMap((path) => [path, unitPaths.get(path)]));
  const isNestedPart = matcherOf([parts.text, parts.id, parts.meta].flat().filter((path) => path.includes('.')));
  return {
    known,
    fieldNames: hints.fieldNames,
    ...parts,
    slots: chosen.map(slotField),
    unused: fields.filter((path) => !taken.has(path) && !used.has(path)),
    isSkipped: (name) =>
      isIgnored(name) || isNestedPart(name) || (known.tables !== undefined && !given && isSetting(name)),
  };
}

/** A shop's `Reference` or `Target` column is a slot, and its `name` a title, unless the record has an MR. */
function isWholeText(name: string, fields: string[]): boolean {
  const has = (wanted: string[]): boolean => fields.some((field) => wanted.includes(looseName(field)));
  if (name === 'text' || has(names.MR_NAMES)) return true;
  return !has([...names.TITLE_NAMES, ...names.DESCRIPTION_NAMES]);
}

/** The fields that an entry of `--slots` stands for. `specs.*` is the whole of `specs`. */
function expand(entry: string[], fields: string[]): string[][] {
  if (entry.length > 1 || !entry[0].includes('*')) return [entry];
  const matches = fields.filter(matcherOf(entry));
  return matches.length > 0 ? paired(matches) : [[stepsOf(entry[0]).join('.')]];
}

/** The field with each field's unit, where it has one: `Ram-unit` for `Ram`. */
function unitFields(paths: string[], nameOf: (path: string) => string): Map<string, string> {
  const byName = new Map(paths.map((path) => [looseName(nameOf(path)), path]));
  return new Map(
    [...byName].flatMap(([name, path]): [string, string][] => {
      const unitPath = name && names.UNIT_SUFFIXES.map((suffix) => byName.get(name + suffix)).find(Boolean);
      return unitPath ? [[path, unitPath]] : [];
    }),
  );
}

/** `Option1 Name` and `Option1 Value` make one slot, and so do `Attribute 1 name` and `Attribute 1 value(s)`. */
function paired(paths: string[]): string[][] {
  const byName = new Map(paths.map((path) => [looseName(path), path]));
  const partner = (path: string, own: string, other: string): string | undefined =>
    looseName(path).includes(own) && looseName(path) !== own
      ? byName.get(looseName(path).replace(own, other))
      : undefined;
  return paths.flatMap((path) => {
    const valuePath = partner(path, 'name', 'value') ?? partner(path, 'name', 'values');
    if (valuePath) return [[path, valuePath]];
    return partner(path, 'value', 'name') || partner(path, 'values', 'name') ? [] : [[path]];
  });
}
