import { readFileSync } from 'node:fs';
import { Redis, ReplyError, type RedisOptions } from 'ioredis';
import { L2gaError, messageOf } from '../util/error.js';

export interface RedisSettings {
  /** `redis://` or, for TLS, `rediss://`, with any user, password and database number. */
  url: string;
  /** A PEM file of the authorities to trust for `rediss://`, in place of the system's. */
  caFile?: string;
}

/** Every key of a pipeline starts with its name, so that pipelines can share a server. */
export function redisKey(pipeline: string, ...parts: string[]): string {
  return [pipeline, ...parts].join(':');
}

/**
 * For a service that outlives Redis. It connects in the background and reconnects for ever; meanwhile each command
 * fails within seconds, so nothing piles up. `onError` hears of each outage once. End it with `disconnect()`.
 */
export function openRedis(settings: RedisSettings, onError: (error: L2gaError) => void): Redis {
  const redis = new Redis(settings.url, optionsOf(settings));
  let reported = false;
  redis.on('ready', () => (reported = false));
  redis.on('error', (cause) => {
    if (!reported) onError(unreachable(settings, cause));
    reported = true;
  });
  return redis;
}

/** As `openRedis`, but fails with the cause unless the first attempt to connect succeeds. */
export async function connectRedis(settings: RedisSettings): Promise<Redis> {
  let refusal: L2gaError | undefined;
  const redis = openRedis(settings, (error) => (refusal = error));
  const failure = await redis.ping().then(
    () => refusal,
    (cause) => refusal ?? unreachable(settings, cause),
  );
  if (!failure) return redis;
  redis.disconnect();
  throw failure;
}

/** What a server answers while it can't serve. Redis 6 puts them after some words of its own if a script met them. */
const NOT_NOW = /\b(READONLY|LOADING|BUSY|MASTERDOWN|NOREPLICAS|TRYAGAIN|CLUSTERDOWN|UNBLOCKED|OOM|MISCONF)\b/;
const REFUSED = /^(NOAUTH|WRONGPASS|NOPERM)\b/;
/** ioredis has no class for most of these. */
const NO_ANSWER = /^(Connection is closed|Command timed out|Command aborted|Reached the max retries|Stream isn't)/;

/** Whether waiting may mend it. */
export function isRedisAway(error: unknown): boolean {
  return (error instanceof ReplyError ? NOT_NOW : NO_ANSWER).test(messageOf(error));
}

/**
 * For a `catch` around work that uses Redis, where `action` is such as "add to the sample". An outage becomes a `redis`
 * L2gaError and a refusal a `denied` one. Any other error is thrown as it is, since waiting would not mend it.
 */
export function explainRedis(action: string): (cause: unknown) => never {
  return (cause) => {
    const message = messageOf(cause);
    const isAway = isRedisAway(cause);
    if (!isAway && !(cause instanceof ReplyError && REFUSED.test(message))) throw cause;
    throw new L2gaError(
      isAway ? 'redis' : 'denied',
      `Cannot ${action} in Redis: ${message.replace(/^Reached the max retries.*/, 'no connection')}`,
      { cause },
    );
  };
}

function optionsOf({ url, caFile }: RedisSettings): RedisOptions {
  // The URL may hold a password, so no message repeats it.
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new L2gaError('usage', '--redis must be a URL such as redis://localhost:6379 or rediss://user:password@host');
  }
  if (caFile && !url.startsWith('rediss:')) {
    throw new L2gaError('usage', '--redis-ca is set, but --redis is not a rediss:// URL, so TLS would be off');
  }
  return {
    ...(caFile && { tls: { ca: readFileSync(caFile) } }),
    maxRetriesPerRequest: 0,
    commandTimeout: 30_000,
    disconnectTimeout: 100,
    retryStrategy: (attempt) => Math.min(attempt * 100, 2000),
    // After a failover the address leads to the new primary, but a connection that is open stays with the old one.
    reconnectOnError: ({ message }) => /\bREADONLY\b/.test(message),
  };
}

function unreachable({ url }: RedisSettings, cause: unknown): L2gaError {
  // A name with several addresses fails with one error for each, and no message of its own.
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new L2gaError('redis', `Cannot use Redis at ${new URL(url).host}: ${reason}`);
}
