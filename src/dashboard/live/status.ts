import { messageOf } from '../../util/error.js';
import type { ModelIndex } from '../../store/model-index.js';
import type { RetrainRun } from '../../store/retrain-queue.js';
import { bucketStarts, FINEST_STEP } from '../counts/periods.js';
import type { Counts } from '../counts/cells.js';
import type { CountStore } from './count-store.js';

/** Messages, by the topics' offsets. */
export interface Backlog {
  /** On the input topic, and not yet cleaned. */
  workerLag: number;
  /** On the refined topic, and not yet counted. */
  dashboardLag: number;
}

/** One server being down must not hide what the others know. */
export type Attempt<T> = { value: T } | { error: string };

export interface Status {
  pipeline: string;
  /** Why new records are not being counted. */
  problem?: string;
  total: Counts;
  unreadable: number;
  deadLetters: number;
  /** Over the last whole minute. */
  pairsPerSecond: number;
  backlog: Attempt<Backlog>;
  models: Attempt<ModelIndex>;
  runs: Attempt<RetrainRun[]>;
}

export interface StatusSources {
  pipeline: string;
  problem?: string;
  store: CountStore;
  backlog: Attempt<Backlog>;
  models: () => Promise<ModelIndex>;
  runs: () => Promise<RetrainRun[]>;
}

const MINUTE_OF_BUCKETS = 60_000 / FINEST_STEP;

function attempt<T>(promise: Promise<T>): Promise<Attempt<T>> {
  return promise.then(
    (value) => ({ value }),
    (error) => ({ error: messageOf(error) }),
  );
}

export async function readStatus({ pipeline, problem, store, backlog, ...read }: StatusSources): Promise<Status> {
  const { state } = await store.snapshot();
  const [lastMinute, models, runs] = await Promise.all([
    store.buckets(state, FINEST_STEP, bucketStarts('15m', Date.now()).slice(-MINUTE_OF_BUCKETS - 1, -1)),
    attempt(read.models()),
    attempt(read.runs()),
  ]);
  const pairsPerSecond = lastMinute.reduce((sum, { pairs }) => sum + pairs, 0) / 60;
  const { total, unreadable, deadLetters } = state;
  return { pipeline, problem, total, unreadable, deadLetters, pairsPerSecond, backlog, models, runs };
}
