import { readFileSync } from 'node:fs';
import { createSecureContext, type ConnectionOptions } from 'node:tls';
import kafkajs, { type KafkaConfig, type LogEntry, type SASLOptions } from 'kafkajs';
import type { Logger } from 'pino';
import { L2gaError, messageOf } from '../util/error.js';
import { bearerLogin } from './bearer-login.js';
import { repairKafkajs } from './kafkajs-repairs.js';

export interface KafkaSettings {
  /** Each is `host:port`. */
  brokers: string[];
  /** Paths of PEM files. TLS is on if this is present, even empty. */
  tls?: { ca?: string; cert?: string; key?: string; passphrase?: string };
  sasl?:
    | { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string }
    | { mechanism: 'oauthbearer'; tokenFile: string; extensions?: Record<string, string> };
}

/** How to connect to a cluster. It holds no connection, and code outside this folder only passes it on. */
export interface KafkaClient {
  readonly config: Omit<KafkaConfig, 'brokers'>;
  /** The brokers to begin with, in the order to try them. */
  readonly seeds: string[];
  readonly address: string;
  readonly log?: Logger;
}

/** About five seconds in all. Anything longer is an outage, which the caller waits out or reports. */
export const RETRY = { initialRetryTime: 15, maxRetryTime: 1000, multiplier: 2, factor: 0.2, retries: 10 };

export function kafkaClient({ brokers, tls, sasl }: KafkaSettings, log?: Logger): KafkaClient {
  repairKafkajs();
  // The defaults depend on NODE_ENV, so each is set.
  const config: KafkaClient['config'] = {
    clientId: 'l2ga',
    ssl: tls && tlsOptions(tls),
    sasl: sasl && saslOptions(sasl),
    connectionTimeout: 10_000,
    authenticationTimeout: 10_000,
    requestTimeout: 30_000,
    retry: RETRY,
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => (entry) => log && relay(entry, log),
  };
  return { config, seeds: [...brokers], address: brokers.join(), log };
}

/**
 * kafkajs logs each retry as an error, and throws the real failures, so its messages go to the debug level. The one
 * exception is lost records, which it only logs. Its fields are left out, as they may hold secrets.
 */
function relay({ namespace, log: entry }: LogEntry, log: Logger): void {
  if (entry.message.startsWith('Offset out of range')) {
    const place = { topic: entry.topic as string, partition: entry.partition as number };
    log.error(place, 'The next record to read has been deleted from the topic; going on from the oldest that is left');
  } else {
    log.debug({ kafkajs: namespace }, entry.message);
  }
}

function tlsOptions({ ca, cert, key, passphrase }: NonNullable<KafkaSettings['tls']>): ConnectionOptions {
  const read = (path?: string): Buffer | undefined => (path === undefined ? undefined : readFileSync(path));
  try {
    return { secureContext: createSecureContext({ ca: read(ca), cert: read(cert), key: read(key), passphrase }) };
  } catch (error) {
    throw new L2gaError('usage', `Cannot use --tls-ca, --tls-cert or --tls-key: ${messageOf(error)}`);
  }
}

function saslOptions(sasl: NonNullable<KafkaSettings['sasl']>): KafkaConfig['sasl'] {
  // A copy, since kafkajs writes to it.
  return sasl.mechanism === 'oauthbearer' ? bearerLogin(sasl.tokenFile, sasl.extensions) : ({ ...sasl } as SASLOptions);
}
