import { execFile, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { java, kafkaClassPath } from './install.js';
import { LIGHT_JVM } from './kafka-server.js';

const SOURCE = fileURLToPath(new URL('JavaClient.java', import.meta.url));

async function jvmArguments(): Promise<string[]> {
  return [...LIGHT_JVM, '-Dorg.slf4j.simpleLogger.defaultLogLevel=error', '-cp', await kafkaClassPath(), SOURCE];
}

async function runJavaClient(args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)(await java(), [...(await jvmArguments()), ...args], {
    maxBuffer: 2 ** 29,
    timeout: 600_000,
  });
  running.child.stdin!.end(input);
  return (await running).stdout;
}

/** Sends every line once for each codec, under the key `CODEC-LINE`, with a header that has no value. */
export async function javaProduce(brokers: string, topic: string, codecs: string[], lines: string[]) {
  await runJavaClient(['produce', brokers, topic, ...codecs], lines.join('\n'));
}

/** The committed records of the topics, each partition in order. */
export async function javaRead(brokers: string, topics: string[]) {
  return (await runJavaClient(['dump', brokers, ...topics])).split('\n').filter(Boolean).map(parseRecord);
}

/** Reads the topics' committed records as they come, and sends records with an idempotent producer. */
export async function javaWitness(brokers: string, topics: string[], onRecord: (record: JavaRecord) => void) {
  const child = spawn(await java(), [...(await jvmArguments()), 'witness', brokers, ...topics], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  createInterface(child.stdout).on('line', (line) => onRecord(parseRecord(line)));
  return {
    send: (topic: string, key: string, value: Buffer, header = '') =>
      void child.stdin.write(`${topic} ${key} ${value.toString('base64')} ${header}\n`),
    /** It also ends by itself when this process does. */
    stop: () => void child.stdin.end(),
  };
}
export type JavaWitness = Awaited<ReturnType<typeof javaWitness>>;

function parseRecord(line: string) {
  const text = (base64: string) => Buffer.from(base64, 'base64').toString('latin1');
  const [topic, partition, offset, key, value, ...rest] = line.split(' ');
  const headers = Object.fromEntries(rest.map((header) => header.split(':')).map(([name, it]) => [name, text(it)]));
  return { topic, partition, offset, key: text(key), value: text(value), headers };
}
export type JavaRecord = ReturnType<typeof parseRecord>;
