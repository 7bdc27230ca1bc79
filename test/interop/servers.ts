import { execFile } from 'node:child_process';
import { chown, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { classPathOf, java, mavenBuild, program } from '../support/install.js';
import { LIGHT_JVM } from '../support/kafka-server.js';
import { dataFolder, freePort, startServer } from '../support/server.js';

const run = promisify(execFile);
type Properties = Record<string, string | number | boolean>;

/** Apicurio Registry, in memory. `url` is that of its Confluent API. */
export async function startApicurio() {
  const built = await mavenBuild('apicurio-2.3.1', new URL('apicurio', import.meta.url), 'package');
  const port = await freePort();
  const args = [...LIGHT_JVM, `-Dquarkus.http.port=${port}`, '-jar', join(built, 'test-registry-1-runner.jar')];
  const server = await startServer(await java(), args, await dataFolder('registry'), /Listening on/);
  return { ...server, url: `http://127.0.0.1:${port}/apis/ccompat/v6` };
}

export async function startPostgres() {
  // It won't run as root, and nobody else can read root's cache.
  const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  const packages = { debian: 'postgresql', conda: 'postgresql', folder: user && join(tmpdir(), 'l2ga') };
  const bin = dirname(await realpath(await program('postgres', packages)));
  const [folder, port] = [await dataFolder('postgres'), await freePort()];
  if (user) await chown(folder, user.uid, user.gid);
  await run(join(bin, 'initdb'), ['-D', folder, '-U', 'shop', '--no-sync', '-E', 'UTF8'], { ...user, cwd: folder });
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-F', '-c', 'wal_level=logical'];
  const server = await startServer(join(bin, 'postgres'), args, folder, /ready to accept/, user);
  const client = ['-h', '127.0.0.1', '-p', `${port}`, '-U', 'shop', 'postgres', '-v', 'ON_ERROR_STOP=1', '-c'];
  const sql = (statement: string) => run(join(bin, 'psql'), [...client, statement]);
  return { ...server, port, sql };
}

/** Kafka Connect in one process, with a Debezium connector on the database for each of `connectors`, by its name. */
export async function startDebezium(brokers: string, databasePort: number, connectors: Record<string, Properties>) {
  const classPath = await classPathOf('debezium-3.4.3', new URL('debezium', import.meta.url));
  const folder = await dataFolder('connect');
  const save = async (name: string, properties: Properties) => {
    const lines = Object.entries(properties).map((entry) => entry.join('='));
    await writeFile(join(folder, name), lines.join('\n'));
    return name;
  };
  const files = await Promise.all([
    save('worker.properties', {
      'bootstrap.servers': brokers,
      listeners: `http://127.0.0.1:${await freePort()}`,
      'plugin.discovery': 'service_load',
      'offset.storage.file.filename': 'offsets',
      'key.converter': 'org.apache.kafka.connect.json.JsonConverter',
      'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
    }),
    ...Object.entries(connectors).map(([name, own], index) =>
      save(`${name}.properties`, {
        name,
        'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
        'database.hostname': '127.0.0.1',
        'database.port': databasePort,
        'database.user': 'shop',
        'database.dbname': 'postgres',
        'plugin.name': 'pgoutput',
        'slot.name': `slot_${index}`,
        'publication.name': `publication_${index}`,
        'topic.prefix': name,
        ...own,
      }),
    ),
  ]);
  const args = [...LIGHT_JVM, '-cp', classPath, 'org.apache.kafka.connect.cli.ConnectStandalone', ...files];
  return startServer(await java(), args, folder, /Kafka Connect started/);
}
