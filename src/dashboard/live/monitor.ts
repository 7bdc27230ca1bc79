import type { KafkaAdmin } from '../../kafka/admin.js';
import type { GroupMember } from '../../kafka/group-members.js';
import { groupOf, type Topics } from '../../kafka/names.js';
import type { ModelStore } from '../../store/model-store.js';
import { explainRedis } from '../../store/redis.js';
import { parseWorkerNote, WorkerNotes, type WorkerNote } from '../../store/worker-notes.js';
import { isOutage } from '../../util/error.js';
import { pause, poll } from '../../util/poll.js';
import type { CountState } from './count-state.js';
import type { CountStore } from './count-store.js';
import type { Follower } from './follower.js';
import { Probe } from './probe.js';
import type { Attempt, Backlog } from './status.js';
import { describeWorker, type LiveWorker, type Progress } from './workers.js';

export interface Fault {
  server: 'Kafka' | 'Redis';
  /** False if it answers, but refuses or lacks something. */
  isDown: boolean;
  message: string;
  /** Absent if it has not answered since the dashboard started. */
  answeredAt?: number;
}

/** Whether the pipeline runs. Times are by the dashboard's clock, which is at `now`. */
export interface PipelineHealth {
  now: number;
  faults: Fault[];
  /** Why new records are not being counted. */
  notCounting?: string;
  /** As Kafka last gave them. Absent until it has. */
  workers?: LiveWorker[];
  workerLag?: number;
  /** When the newest counted record was cleaned. */
  newestAt?: number;
  /** Null if the store has none, and absent if it can't be read. */
  promoted?: string | null;
}

export interface MonitorOptions {
  pipeline: string;
  topics: Topics;
  admin: KafkaAdmin;
  follower: Follower;
  store: CountStore;
  models: ModelStore;
}

interface KafkaFacts extends Backlog {
  members: GroupMember[];
}

interface RedisFacts {
  state: CountState;
  notes: Map<string, WorkerNote | undefined>;
  promoted?: string | null;
}

const PROBE_MS = 2000;
const REDIS_PATIENCE_MS = 500;
const RATE_OVER_MS = 30_000;

/** Watches Kafka and Redis apart and in the background, so that one that is away hides nothing of the other. */
export class Monitor {
  readonly #kafka = new Probe(() => this.#askKafka());
  readonly #redis = new Probe(() => this.#askRedis().catch(explainRedis('read the counts')));
  #progress: Progress[] = [];

  constructor(private readonly options: MonitorOptions) {}

  start(signal: AbortSignal): void {
    for (const probe of [this.#kafka, this.#redis]) void poll(PROBE_MS, signal, () => probe.run());
  }

  get backlog(): Attempt<Backlog> {
    const { fault, value } = this.#kafka;
    if (fault || !value) return { error: fault?.message ?? 'Kafka has not answered yet' };
    return { value: { workerLag: value.workerLag, dashboardLag: value.dashboardLag } };
  }

  get health(): PipelineHealth {
    const faults = (['Redis', 'Kafka'] as const).flatMap((server): Fault[] => {
      const { fault, answeredAt } = server === 'Kafka' ? this.#kafka : this.#redis;
      return fault
        ? [{ server, isDown: !fault.error || isOutage(fault.error), message: fault.message, answeredAt }]
        : [];
    });
    const { state, promoted, notes = new Map<string, WorkerNote>() } = this.#redis.value ?? {};
    const [earlier, latest] = [this.#progress[0], this.#progress[this.#progress.length - 1]];
    const workers = this.#kafka.value?.members
      .map((member) => describeWorker(member, { earlier, latest, notes, newest: state?.newest }))
      .sort((a, b) => a.name.localeCompare(b.name));
    const cleanedAt = Object.values(state?.newest ?? {}).map(({ at }) => at);
    return {
      now: Date.now(),
      faults,
      notCounting: this.options.follower.problem,
      workers,
      workerLag: this.#kafka.value?.workerLag,
      newestAt: cleanedAt.length > 0 ? Math.max(...cleanedAt) : undefined,
      promoted,
    };
  }

  async #askKafka(): Promise<KafkaFacts> {
    const { admin, follower, store, pipeline, topics } = this.options;
    const group = groupOf(pipeline, 'worker');
    const partitions = await admin.lag(group, topics.input);
    const at = Date.now();
    const members = await admin.members(group, topics.input);
    // Older offsets would make the lag look larger, but they must do while Redis is away.
    const counted =
      (await Promise.race([store.snapshot().catch(() => {}), pause(REDIS_PATIENCE_MS)])) ?? this.#redis.value;
    const unread = await follower.unread(counted?.state.offsets ?? {}, topics.refined);
    this.#progress = [...this.#progress.filter((each) => at - each.at <= RATE_OVER_MS), { at, partitions }];
    return {
      members,
      workerLag: partitions.reduce((sum, { lag }) => sum + lag, 0),
      dashboardLag: unread.reduce((sum, { offset, high }) => sum + high - Number(offset), 0),
    };
  }

  async #askRedis(): Promise<RedisFacts> {
    const { store, models, pipeline } = this.options;
    const { state } = await store.snapshot();
    const stored = new WorkerNotes(store.redis, pipeline);
    const ids = (this.#kafka.value?.members ?? []).flatMap(({ note }) => parseWorkerNote(note)?.id ?? []);
    const notes = new Map(await Promise.all(ids.map(async (id) => [id, await stored.read(id)] as const)));
    // The page of models says what is wrong with a store that can't be read.
    const promoted = await models.current().then(
      (model) => model?.version ?? null,
      () => undefined,
    );
    return { state, notes, promoted };
  }
}
