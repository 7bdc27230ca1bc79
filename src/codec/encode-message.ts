import { L2gaError } from '../util/error.js';
import type { RefinedRecord } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import { compileSchema, frame, schemaText } from './avro.js';
import type { MessageFormat } from './formats.js';
import { SchemaRegistry, type RegistrySettings } from './schema-registry.js';

export interface EncodeOptions {
  format: MessageFormat;
  registry?: RegistrySettings;
  /** Names the registry's subject, `TOPIC-value`. */
  topic: string;
}

interface Records {
  pair: Pair;
  'refined-record': RefinedRecord;
}

export type Encoder<T> = (record: T) => Buffer;

/** For `confluent`, this registers the schema, and so may throw as a SchemaRegistry does. */
export async function createEncoder<N extends keyof Records>(
  name: N,
  { format, registry, topic }: EncodeOptions,
): Promise<Encoder<Records[N]>> {
  if (format === 'json') return (record) => Buffer.from(JSON.stringify(record));
  const schema = schemaText(name);
  const type = compileSchema(schema);
  if (format === 'avro') return (record) => type.toBuffer(record);
  const id = await registryAt(registry).register(`${topic}-value`, schema);
  return (record) => frame(id, type.toBuffer(record));
}

/** For `confluent`: throws if the registry would refuse the schema, and registers nothing. */
export async function checkEncoder(name: keyof Records, { registry, topic }: EncodeOptions): Promise<void> {
  await registryAt(registry).checkCompatible(`${topic}-value`, schemaText(name));
}

function registryAt(settings?: RegistrySettings): SchemaRegistry {
  if (!settings) throw new L2gaError('usage', 'The format confluent needs --schema-registry');
  return new SchemaRegistry(settings);
}
