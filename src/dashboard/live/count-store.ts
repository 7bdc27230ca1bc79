import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import type { TopicIds } from '../../kafka/consume-group.js';
import { L2gaError } from '../../util/error.js';
import type { RefinedRecord } from '../../pair/finding.js';
import { redisKey } from '../../store/redis.js';
import type { SampleEntry } from '../counts/sample.js';
import { noCounts, type Bucket, type Counts } from '../counts/cells.js';
import { decodeBucket, REVISION } from './bucket-fields.js';

export const COUNTS_FORMAT = 2;

/** The one key that every write replaces, so that a write can be made to depend on it. */
export interface CountState {
  format: typeof COUNTS_FORMAT;
  /** Part of every other key. A rebuild starts a new one, so it never mixes with what it replaces. */
  generation: string;
  /** The next offset to read of each partition, by `partitionKey`. */
  offsets: Record<string, number>;
  /** The ids of the topics that those offsets are of, by name. Absent until one is known. */
  topicIds?: Record<string, string>;
  /** How often a topic has been deleted and made again, so that its offsets began anew. Absent for never. */
  remakes?: number;
  /** Of all time, whatever the buckets have forgotten. */
  total: Counts;
  unreadable: number;
  deadLetters: number;
  /** The earliest `cleanedAt`, in milliseconds. */
  firstAt: number | null;
}

export type Write = (string | number)[];

/** A state, and the text that it was read from. */
export interface Snapshot {
  state: CountState;
  text: string;
}

// If the client sends this again after a reconnect, the state no longer matches, and nothing is counted twice.
const COMMIT = `
  if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
  redis.call('SET', KEYS[1], ARGV[2])
  for _, write in ipairs(cjson.decode(ARGV[3])) do redis.call(unpack(write)) end
  return 1`;

export function partitionKey(topic: string, partition: number): string {
  return `${topic}:${partition}`;
}

/** Whether `state` lacks something that was there once `reached` had been written. */
export function isBehind(state: CountState, reached: CountState): boolean {
  return (
    state.generation !== reached.generation ||
    state.remakes !== reached.remakes ||
    Object.entries(reached.offsets).some(([partition, offset]) => (state.offsets[partition] ?? 0) < offset)
  );
}

/** Cells and corrections: a day of full buckets. */
const DECODED_ROWS = 1_200_000;

function emptyState(): CountState {
  const generation = randomUUID().slice(0, 8);
  return {
    format: COUNTS_FORMAT,
    generation,
    offsets: {},
    total: noCounts(),
    unreadable: 0,
    deadLetters: 0,
    firstAt: null,
  };
}

/** The dashboard's keys in Redis. */
export class CountStore {
  readonly redis: Redis;
  readonly #prefix: string;
  readonly #stateKey: string;
  /** A page asks for its whole period every few seconds, and only the last bucket has changed. */
  readonly #decoded = new LRUCache<string, { revision: string; bucket: Bucket }>({
    max: 1000,
    maxSize: DECODED_ROWS,
    sizeCalculation: ({ bucket }) => 1 + bucket.cells.length + bucket.corrections.length,
  });

  constructor(redis: Redis, pipeline: string) {
    this.redis = redis;
    this.#prefix = redisKey(pipeline, 'dashboard');
    this.#stateKey = `${this.#prefix}:state`;
  }

  key({ generation }: CountState, ...parts: (string | number)[]): string {
    return redisKey(this.#prefix, generation, ...parts.map(String));
  }

  /** Makes an empty state if there is none. */
  async snapshot(): Promise<Snapshot> {
    const text = await this.redis.get(this.#stateKey);
    if (text === null) {
      await this.redis.set(this.#stateKey, JSON.stringify(emptyState()), 'NX');
      return this.snapshot();
    }
    const state = JSON.parse(text) as CountState;
    if (!(state.format <= COUNTS_FORMAT)) {
      throw new L2gaError('bad-store', 'A newer l2ga wrote the counts in Redis: upgrade, or start with --rebuild');
    }
    // Format 1 had fewer measures. The next write stores the state in today's format.
    return { state: { ...state, format: COUNTS_FORMAT, total: { ...noCounts(), ...state.total } }, text };
  }

  /** Carries out all of the writes or, if the state is no longer `from`, none. */
  async commit(from: Snapshot, state: CountState, writes: Write[]): Promise<Snapshot | undefined> {
    const text = JSON.stringify(state);
    const commands = JSON.stringify(writes.map((write) => write.map(String)));
    const done = await this.redis.eval(COMMIT, 1, this.#stateKey, from.text, text, commands);
    return done === 1 ? { state, text } : undefined;
  }

  /** Notes each topic's id, and forgets the offsets of any that has been made again. The counts stay. */
  async adopt(topicIds: TopicIds): Promise<CountState> {
    const from = await this.snapshot();
    const state = structuredClone(from.state);
    for (const [topic, id] of topicIds) {
      const known = state.topicIds?.[topic];
      if (id === undefined || id === known) continue;
      state.topicIds = { ...state.topicIds, [topic]: id };
      if (known === undefined) continue;
      state.remakes = (state.remakes ?? 0) + 1;
      for (const key of Object.keys(state.offsets)) if (key.startsWith(`${topic}:`)) delete state.offsets[key];
    }
    const isSaved = JSON.stringify(state) === from.text || (await this.commit(from, state, []));
    return isSaved ? state : this.adopt(topicIds);
  }

  /** Forgets every count and sampled pair, so that the topic is read again from its start. Reviews stay. */
  async reset(): Promise<void> {
    const state = emptyState();
    await this.redis.set(this.#stateKey, JSON.stringify(state));
    for await (const keys of this.redis.scanStream({ match: `${this.#prefix}:*:*`, count: 1000 })) {
      const stale = (keys as string[]).filter((key) => !key.startsWith(this.key(state)));
      if (stale.length > 0) await this.redis.unlink(stale);
    }
  }

  async buckets(state: CountState, step: number, starts: number[]): Promise<Bucket[]> {
    const keys = starts.map((start) => this.key(state, 'bucket', step, start));
    const revisions = await Promise.all(keys.map((key) => this.redis.hget(key, REVISION)));
    const buckets: Bucket[] = [];
    // One at a time, so that counting and heartbeats go on between them.
    for (const [index, start] of starts.entries()) {
      const [key, revision] = [keys[index], revisions[index]];
      let known = this.#decoded.get(key);
      if (revision && known?.revision !== revision) {
        known = { revision, bucket: { start, ...decodeBucket(await this.redis.hgetall(key)) } };
        this.#decoded.set(key, known);
      }
      buckets.push(revision && known ? known.bucket : { start, cells: [], corrections: [] });
    }
    return buckets;
  }

  async sampleEntries(state: CountState): Promise<SampleEntry[]> {
    return (await this.redis.hvals(this.key(state, 'entries'))).map((json) => JSON.parse(json) as SampleEntry);
  }

  /** Leaves out any that has left the sample since its entry was read. */
  async sampledPairs(state: CountState, entries: SampleEntry[]): Promise<RefinedRecord[]> {
    if (entries.length === 0) return [];
    const stored = await this.redis.hmget(this.key(state, 'pairs'), ...entries.map(({ id }) => id));
    return stored.filter((json) => json !== null).map((json) => JSON.parse(json) as RefinedRecord);
  }
}
