// Against the real Apicurio Registry: `npm run test:interop`.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compileSchema, frame } from '../../src/codec/avro.js';
import { createInputReader } from '../../src/kafka/pairs.js';
import { createPipeline, produce } from '../support/topics.js';
import { drained, json, jsonLines, l2ga, pairNamed, startWorker } from '../worker/set-up.js';
import { startApicurio } from './servers.js';

let registry: Awaited<ReturnType<typeof startApicurio>>;
beforeAll(async () => void (registry = await startApicurio()));
afterAll(() => registry?.stop());

async function ask(method: string, path: string, body: object) {
  const headers = { 'content-type': 'application/vnd.schemaregistry.v1+json' };
  const response = await fetch(registry.url + path, { method, headers, body: JSON.stringify(body) });
  expect(response.ok, await response.clone().text()).toBe(true);
  return response.json();
}

const register = async (subject: string, schema: unknown, more = {}): Promise<number> => {
  const text = typeof schema === 'string' ? schema : JSON.stringify(schema);
  return (await ask('POST', `/subjects/${subject}/versions`, { schema: text, ...more })).id;
};

test('a worker reads Avro and JSON by the schemas in the registry, and registers its own', async () => {
  const setUp = await createPipeline({ partitions: 1 });
  const flags = [...setUp.flags, '--input-format', 'confluent', '--schema-registry', registry.url];
  expect((await l2ga(['send', '-', ...flags], jsonLines([pairNamed('sent')]))).status).toBe(0);

  const fields = ['id', 'text', 'Colour'].map((name) => ({ name, type: 'string' }));
  const avro = { type: 'record', name: 'Product', fields };
  const product = (id: string) => ({ id, text: 'A red kettle', Colour: 'red' });
  const [avroId, jsonId, protobufId] = [
    await register('avro', avro),
    await register('json', { type: 'object', properties: { id: { type: 'string' } } }, { schemaType: 'JSON' }),
    await register('protobuf', 'syntax = "proto3"; message Product { string id = 1; }', { schemaType: 'PROTOBUF' }),
  ];
  const values = [
    frame(avroId, compileSchema(JSON.stringify(avro)).toBuffer(product('avro'))),
    frame(jsonId, json(product('json'))),
    frame(protobufId, Buffer.of(0, 10, 1, 97)),
    frame(9999, Buffer.of(0)),
  ];
  await produce(
    setUp.kafka,
    setUp.topics.input,
    values.map((value) => ({ key: 'k', value })),
  );

  const worker = await startWorker({ flags }, ['--output-format', 'confluent']);
  const { outputs, refined, letters } = await drained(setUp, worker);
  expect(refined.map(({ id }) => id)).toEqual(['sent', 'avro', 'json']);
  expect(letters.map(({ cause }) => cause)).toEqual([
    expect.stringContaining('it is Protobuf'),
    'the schema registry has no schema with id 9999',
  ]);
  const readBack = createInputReader({ format: 'confluent', registry });
  expect((await readBack({ value: outputs[0].value, headers: {} })).pairs).toMatchObject([pairNamed('sent')]);
});

test('doctor foresees that the registry will refuse our schema', async () => {
  const { flags, topics } = await createPipeline({ partitions: 1 });
  const output = ['--output-format', 'confluent', '--schema-registry', registry.url];
  const doctor = async () => (await l2ga(['doctor', ...flags, ...output])).stdout;
  expect(await doctor()).toMatch(/ok +Registry[^]*ok +Output/);

  await register(`${topics.refined}-value`, { type: 'record', name: 'Other', fields: [{ name: 'n', type: 'int' }] });
  await ask('PUT', `/config/${topics.refined}-value`, { compatibility: 'BACKWARD' });
  expect(await doctor()).toMatch(/fail +Output .*would refuse our schema/);
  const worker = await startWorker({ flags }, output);
  expect([await worker.exited, worker.lines.at(-1)]).toEqual([1, expect.stringContaining('refused the schema')]);
});
