// What a worker tells the dashboard about itself. It gives a note to Kafka on joining its group, which needs no Redis.
// Kafka keeps that note until the next rebalance, so a worker that has Redis also keeps a current one there.
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { redisKey } from './redis.js';

const WorkerNote = z.object({
  format: z.literal(1),
  /** `HOST:PID`. */
  name: z.string(),
  /** Different for each start, since containers can share a name. */
  id: z.string(),
  model: z.string(),
  /** False for `--model FILE`, which never changes. */
  followsStore: z.boolean(),
  /** When the note was written, in milliseconds. */
  at: z.number(),
});
export type WorkerNote = z.infer<typeof WorkerNote>;

export const NOTE_INTERVAL_MS = 2000;
const NOTE_LIFETIME_MS = 60_000;

/** Undefined for anything else, such as the empty note of a worker of an earlier release. */
export function parseWorkerNote(text: string | null): WorkerNote | undefined {
  try {
    return WorkerNote.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export class WorkerNotes {
  constructor(
    private readonly redis: Redis,
    private readonly pipeline: string,
  ) {}

  async write(note: WorkerNote): Promise<void> {
    await this.redis.set(redisKey(this.pipeline, 'worker', note.id), JSON.stringify(note), 'PX', NOTE_LIFETIME_MS);
  }

  async read(id: string): Promise<WorkerNote | undefined> {
    return parseWorkerNote(await this.redis.get(redisKey(this.pipeline, 'worker', id)));
  }
}
