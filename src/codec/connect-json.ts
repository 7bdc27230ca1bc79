// The JSON that Kafka Connect's converters write, whose decimals and dates can be read only with their schema.
import { LIMITS } from '../pair/limits.js';
import { isObject } from '../pair/validate.js';
import { LOGICAL_TYPES } from './logical-types.js';

type Schema = Record<string, unknown>;

/** What a Connect schema or a JSON Schema says of one value. */
interface Description {
  type: unknown;
  parameters: unknown;
  items: unknown;
  field(name: string): unknown;
}

/** With `schemas.enable`, as is its default, JsonConverter wraps each value so. */
export function isEnvelope(message: unknown): message is { schema: unknown; payload: unknown } {
  if (!isObject(message) || Object.keys(message).length !== 2 || !('payload' in message)) return false;
  return message.schema === null || (isObject(message.schema) && typeof message.schema.type === 'string');
}

/** An envelope's payload, with its logical types spelled out. */
export function readByConnectSchema(value: unknown, schema: unknown): unknown {
  return spell(value, schema, 0, ({ name, parameters, items, fields, values }) => {
    const byName = new Map(listOf(fields).map((each) => [each.field, each]));
    return { type: name, parameters, items, field: (field) => byName.get(field) ?? values };
  });
}

/** The same for a value whose JSON Schema is in a registry, where Connect's name for a type is its title. */
export function readByJsonSchema(value: unknown, root: unknown): unknown {
  return spell(value, root, 0, (outer) => {
    // An optional value is one of null and its type.
    const inner = listOf(outer.oneOf).find((each) => each.type !== 'null') ?? outer;
    const path = typeof inner.$ref === 'string' && inner.$ref.startsWith('#/') ? inner.$ref.split('/').slice(1) : [];
    const target = path.reduce((at, name) => (isObject(at) ? at[name] : undefined), root);
    const schema = path.length > 0 && isObject(target) ? target : inner;
    const { title, items, properties, additionalProperties } = schema;
    const field = (name: string): unknown => (isObject(properties) && properties[name]) || additionalProperties;
    return { type: title, parameters: schema['connect.parameters'], items, field };
  });
}

function spell(value: unknown, schema: unknown, depth: number, describe: (schema: Schema) => Description): unknown {
  // What is nested too deep is refused when it is mapped.
  if (value === null || !isObject(schema) || depth > LIMITS.depth) return value;
  const description = describe(schema);
  const { type, parameters, items } = description;
  // A plain word such as `date` is a title of the user's own.
  const spelling = typeof type === 'string' && type.includes('.') && LOGICAL_TYPES.get(type);
  if (spelling) return spelling(value, isObject(parameters) ? Number(parameters.scale) : 0);
  if (Array.isArray(value)) return value.map((each) => spell(each, items, depth + 1, describe));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, spell(each, description.field(name), depth + 1, describe)]),
  );
}

function listOf(value: unknown): Schema[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}
