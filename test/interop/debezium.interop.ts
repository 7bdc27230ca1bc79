// Against the real Kafka Connect, Debezium and PostgreSQL: `npm run test:interop`.
import { expect, onTestFinished, test } from 'vitest';
import { withAdmin } from '../../src/kafka/admin.js';
import { until } from '../support/service-process.js';
import { createPipeline, readAll } from '../support/topics.js';
import { drained, startWorker } from '../worker/set-up.js';
import { startDebezium, startPostgres } from './servers.js';

test("a table's rows, updates and deletes come through Debezium as change events, and flattened", async () => {
  const database = await startPostgres();
  onTestFinished(() => database.stop());
  await database.sql(`
    CREATE TABLE products (
      id int PRIMARY KEY, description text, colour text DEFAULT 'white', price numeric(8, 2) DEFAULT 1.50, weight numeric,
      released date, opens time, checked timestamp, batch uuid);
    INSERT INTO products VALUES
      (1, 'A red kettle', 'red', 19.99, -1.250, '2024-02-29', '09:30', '2024-03-01 10:00:00.123',
       '123e4567-e89b-12d3-a456-426614174000')`);

  const flatten = 'io.debezium.transforms.ExtractNewRecordState';
  const connectors = {
    envelope: {},
    flattened: {
      transforms: 'row',
      'transforms.row.type': flatten,
      'transforms.row.delete.tombstone.handling.mode': 'rewrite',
    },
  };
  const runs = await Promise.all(
    Object.entries(connectors).map(async ([format, settings]) => {
      const setUp = await createPipeline({ partitions: 1 });
      const input = `${setUp.pipeline}.public.products`;
      await withAdmin(setUp.kafka, (admin) => admin.create([input], { partitions: 1 }));
      return { ...setUp, format, settings, topics: { ...setUp.topics, input } };
    }),
  );
  const byName = Object.fromEntries(runs.map(({ pipeline, settings }) => [pipeline, settings]));
  const debezium = await startDebezium(runs[0].brokers, database.port, byName);
  onTestFinished(() => debezium.stop());
  const sent = (count: number) =>
    Promise.all(
      runs.map(({ kafka, topics, format }) =>
        until(
          `${count} events in ${format}`,
          async () => (await readAll(kafka, topics.input)).length >= count,
          600_000,
        ),
      ),
    );
  await sent(1);
  await database.sql(`UPDATE products SET price = 24.50; DELETE FROM products`);
  await sent(3);

  for (const run of runs) {
    const slots = ['--slots', 'colour,price,weight,released,opens,checked,batch'];
    const worker = await startWorker(run, ['--input-topic', run.topics.input, ...slots]);
    const { outputs, refined, letters } = await drained(run, worker);
    const rows = refined.map(({ id, text, mr }) => [id, text, ...mr.map(({ value }) => value)].join(' '));
    // Debezium drops the trailing zeros of a number whose column has no fixed scale.
    const rest = '-1.25 2024-02-29 09:30:00 2024-03-01T10:00:00.123Z 123e4567-e89b-12d3-a456-426614174000';
    expect.soft(letters, run.format).toEqual([]);
    expect.soft(rows, run.format).toEqual(['19.99', '24.50'].map((price) => `1 A red kettle red ${price} ${rest}`));
    expect.soft(outputs.at(2), run.format).toMatchObject({ key: outputs[0]?.key, value: null });
    await worker.stop();
  }
});
