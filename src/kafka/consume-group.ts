import { messageOf, retryOf } from '../pair/error.js';
import type { KafkaClient } from './client.js';
import { backOff, explain } from './errors.js';
import { GroupSession, type GroupOptions } from './group-session.js';

export type { Batch, GroupOptions } from './group-session.js';

/** Failures in a row, other than outages, with no progress between them. */
const MOST_FAILURES = 6;

/**
 * Consumes committed records in a group, from the oldest if the group is new, until `signal` aborts. It then finishes
 * the batches that it has begun, leaves the group, and resolves.
 *
 * After any failure, a handler's included, it joins afresh and goes on from the committed offsets. It waits out an
 * outage (see `isOutage`) for as long as that lasts, and rejects if the set-up is wrong or other failures keep coming.
 */
export async function consumeGroup<T = undefined>(kafka: KafkaClient, options: GroupOptions<T>): Promise<void> {
  const { signal } = options;
  let [attempts, failures] = [0, 0];
  let lastFailedAt: string | undefined;
  while (!signal.aborted) {
    const session = new GroupSession(kafka, options);
    try {
      await session.run();
    } catch (thrown) {
      const error = explain(kafka, thrown);
      // Progress on other partitions must not hide a batch that fails every time.
      const isSameBatch = session.failedAt !== undefined && session.failedAt === lastFailedAt;
      if (session.hasWorked && !isSameBatch) [attempts, failures] = [0, 0];
      lastFailedAt = session.failedAt;
      const retry = retryOf(error);
      if (retry === 'never' || (retry === 'a-few-times' && ++failures === MOST_FAILURES)) throw error;
      options.onState?.(messageOf(error));
      kafka.log?.warn({ group: options.group }, `${messageOf(error)}. Going on from the last commit when possible.`);
      await backOff(++attempts, signal);
    }
  }
}
