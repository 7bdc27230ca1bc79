import { L2gaError } from '../util/error.js';
import { LIMITS } from './limits.js';
import { contentId, type Item, type Pair } from './pair.js';

/**
 * The pair that `value` holds, without any other fields. A null stands for an absent field, as in Avro, and a missing
 * id becomes a hash of the content. Throws a `bad-record` L2gaError that names the field.
 */
export function validatePair(value: unknown): Pair {
  if (!isObject(value)) throw wrongType('the record', 'an object', value);
  const text = checkedString(value.text, 'text', LIMITS.textLength);
  const mr = checkedMr(value.mr);
  const id = checkedString(value.id ?? '', 'id', LIMITS.nameLength) || contentId({ text, mr });
  const pair: Pair = { id, text, mr };
  for (const field of ['source', 'category', 'crawledAt'] as const) {
    if (value[field] != null) pair[field] = checkedString(value[field], field, LIMITS.nameLength);
  }
  if (value.meta != null) pair.meta = checkedMeta(value.meta);
  return pair;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function badRecord(reason: string): L2gaError {
  return new L2gaError('bad-record', reason);
}

export function wrongType(field: string, expected: string, value: unknown): L2gaError {
  if (value === undefined) return badRecord(`${field} is missing`);
  const kind = Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : `a ${typeof value}`;
  return badRecord(`${field} must be ${expected}, but is ${value === null ? 'null' : kind}`);
}

export function pastLimit(field: string, count: number, unit: string, limit: number): L2gaError {
  return badRecord(
    `${field} has ${count.toLocaleString('en')} ${unit}, and the limit is ${limit.toLocaleString('en')}`,
  );
}

function checkedString(value: unknown, field: string, limit: number): string {
  if (typeof value !== 'string') throw wrongType(field, 'a string', value);
  if (value.length > limit) throw pastLimit(field, value.length, 'characters', limit);
  return value;
}

function checkedMr(mr: unknown): Item[] {
  if (!Array.isArray(mr)) throw wrongType('mr', 'a list of slots and values', mr);
  if (mr.length > LIMITS.items) throw pastLimit('mr', mr.length, 'items', LIMITS.items);
  return mr.map((item: unknown, index) => {
    if (!isObject(item)) throw wrongType(`mr[${index}]`, 'an object with a slot and a value', item);
    const slot = checkedString(item.slot, `mr[${index}].slot`, LIMITS.nameLength);
    if (slot === '') throw badRecord(`mr[${index}].slot is empty`);
    return { slot, value: checkedString(item.value, `mr[${index}].value`, LIMITS.valueLength) };
  });
}

function checkedMeta(meta: unknown): Record<string, string> {
  if (!isObject(meta)) throw wrongType('meta', 'a map of strings', meta);
  const entries = Object.entries(meta);
  if (entries.length > LIMITS.metaEntries) throw pastLimit('meta', entries.length, 'entries', LIMITS.metaEntries);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, checkedString(value, `meta.${key}`, LIMITS.textLength)]),
  );
}
