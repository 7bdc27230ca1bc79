import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

const KAFKA_VERSION = '4.1.1';
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'l2ga');

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

interface Packages {
  debian: string;
  conda: string;
  /** Whether a copy that is already here will do. */
  accepts?: (path: string) => Promise<boolean>;
}

/** The path of a program: from PATH, else from conda-forge into the cache, else from Debian. */
export async function program(name: string, { debian, conda, accepts }: Packages): Promise<string> {
  const prefix = join(CACHE, 'programs', name);
  const find = async () => {
    for (const path of [onPath(name), join(prefix, 'bin', name)]) {
      if (path && existsSync(path) && (!accepts || (await accepts(path)))) return path;
    }
  };
  const fromConda = async () => {
    const client = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
    if (!client) throw new Error('micromamba, mamba and conda are not on PATH');
    await run(client, ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', conda]);
  };
  const fromDebian = async () => {
    const [command, ...first] = process.getuid?.() === 0 ? ['apt-get'] : ['sudo', '-n', 'apt-get'];
    await run(command, [...first, 'update', '-qq']);
    await run(command, [...first, 'install', '-qqy', '--no-install-recommends', debian]);
  };

  const failures: string[] = [];
  let path = await find();
  for (const install of [fromConda, fromDebian]) {
    if (path) break;
    console.error(`Installing ${name}...`);
    await install().catch((error) => failures.push(error.message));
    path = await find();
  }
  if (path) return path;
  throw new Error(
    `${name} is needed and could not be installed. Install Debian's ${debian} or conda-forge's ${conda}, or point ` +
      `L2GA_TEST_KAFKA and L2GA_TEST_REDIS at running servers.\n${failures.join('\n')}`,
  );
}

export function redisServer(): Promise<string> {
  return program('redis-server', { debian: 'redis-server', conda: 'redis-server' });
}

/** A JDK, since one test client is run from its source. */
export function java(): Promise<string> {
  return program('java', {
    debian: 'default-jdk-headless',
    conda: 'openjdk=17',
    accepts: (path) =>
      run(path, ['--list-modules']).then(
        ({ stdout }) => Number(/jdk\.compiler@(\d+)/.exec(stdout)?.[1]) >= 17,
        () => false,
      ),
  });
}

/** The class path of Apache Kafka's broker and Java client, fetched from Maven Central on first use. */
export async function kafkaClassPath(): Promise<string> {
  const jars = join(CACHE, `kafka-${KAFKA_VERSION}`);
  if (!existsSync(jars)) {
    const maven = await program('mvn', { debian: 'maven', conda: 'maven' });
    console.error(`Fetching Apache Kafka ${KAFKA_VERSION} from Maven Central...`);
    await mkdir(CACHE, { recursive: true });
    const scratch = await mkdtemp(`${jars}-`);
    try {
      await writeFile(join(scratch, 'pom.xml'), POM);
      const env = { ...process.env, PATH: [join(await java(), '..'), process.env.PATH].join(delimiter) };
      await run(maven, ['-q', '-B', 'dependency:copy-dependencies', '-DoutputDirectory=jars'], { cwd: scratch, env });
      await rename(join(scratch, 'jars'), jars);
    } catch (error) {
      // Another test process may have finished the same download first.
      if (!existsSync(jars)) throw new Error(`Maven could not fetch Kafka: ${error.stdout ?? ''}`, { cause: error });
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
  return join(jars, '*');
}

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>l2ga</groupId><artifactId>test-broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>`;
