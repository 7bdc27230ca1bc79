import type { Redis } from 'ioredis';
import type { ReviewEntry } from '../review/answer.js';
import { AnswerBook } from '../review/answer-book.js';
import { parseEntry } from '../review/stored-answer.js';
import { redisKey } from './redis.js';

const ENTRIES_A_COMMAND = 1000;

/** A pipeline's reviews: a log in Redis, and a copy of it here that reads only what is new. */
export class Reviews {
  readonly #redis: Redis;
  /** `all` is a hash of format 1, which is read and never written. `revision` changes whenever a review does. */
  readonly #keys: Record<'all' | 'log' | 'revision', string>;
  #book = new AnswerBook();
  #read: { revision: string | null; length: number; last?: string } | undefined;
  #refreshing: Promise<unknown> = Promise.resolve();

  constructor(redis: Redis, pipeline: string) {
    this.#redis = redis;
    const prefix = redisKey(pipeline, 'reviews');
    this.#keys = { all: `${prefix}:all`, log: `${prefix}:log`, revision: `${prefix}:revision` };
  }

  /** As of the last `refresh`. */
  get book(): AnswerBook {
    return this.#book;
  }

  async save(entries: readonly ReviewEntry[]): Promise<void> {
    const transaction = this.#redis.multi();
    for (let from = 0; from < entries.length; from += ENTRIES_A_COMMAND) {
      const lines = entries.slice(from, from + ENTRIES_A_COMMAND).map((entry) => JSON.stringify(entry));
      transaction.rpush(this.#keys.log, ...lines);
    }
    for (const [error] of (await transaction.incr(this.#keys.revision).exec()) ?? []) if (error) throw error;
  }

  /** Brings the copy up to date: one GET if nothing changed. If it throws, the copy stands. */
  refresh(): Promise<AnswerBook> {
    // One at a time, or two would add the same entries.
    const refreshed = this.#refreshing.then(() => this.#catchUp());
    this.#refreshing = refreshed.catch(() => {});
    return refreshed;
  }

  async #catchUp(): Promise<AnswerBook> {
    const revision = await this.#redis.get(this.#keys.revision);
    if (revision === this.#read?.revision) return this.#book;
    const parse = (json: string): ReviewEntry => parseEntry(JSON.parse(json), 'A review in Redis');

    // Read from the last entry seen. If that differs, or nothing follows it, the log was not just appended to: reload it all.
    const { length = 0, last } = this.#read ?? {};
    const [overlap, ...fresh] = length > 0 ? await this.#redis.lrange(this.#keys.log, length - 1, -1) : [];
    if (overlap === last && fresh.length > 0) {
      for (const entry of fresh.map(parse)) this.#book.add(entry);
      this.#read = { revision, length: length + fresh.length, last: fresh.at(-1) };
    } else {
      const [old, log] = await Promise.all([
        this.#redis.hvals(this.#keys.all),
        this.#redis.lrange(this.#keys.log, 0, -1),
      ]);
      const oldestFirst = old.map(parse).sort((a, b) => (a.at ?? '').localeCompare(b.at ?? ''));
      this.#book = new AnswerBook([...oldestFirst, ...log.map(parse)]);
      this.#read = { revision, length: log.length, last: log.at(-1) };
    }
    return this.#book;
  }
}
