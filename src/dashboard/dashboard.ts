import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { KafkaAdmin } from '../kafka/admin.js';
import { kafkaClient, type KafkaSettings } from '../kafka/client.js';
import type { Topics } from '../kafka/names.js';
import { StallWatch } from '../kafka/stall-watch.js';
import { serveHealth, type HealthAddress } from '../metrics/health-server.js';
import type { Logger } from '../util/logger.js';
import { poll } from '../util/poll.js';
import { registerStalls } from '../metrics/stall-metrics.js';
import { ModelStore } from '../store/model-store.js';
import { connectRedis, type RedisSettings } from '../store/redis.js';
import { RetrainQueue } from '../store/retrain-queue.js';
import { Reviews } from '../store/reviews.js';
import { checkExposure } from './http/access.js';
import { createApp } from './http/app.js';
import { listen, serverOf } from './http/listen.js';
import { CountStore } from './live/count-store.js';
import { Follower } from './live/follower.js';
import { Queries } from './live/queries.js';
import { attempt, readStatus, type Attempt, type Backlog } from './live/status.js';
import { buildPage } from './page.js';

export interface DashboardOptions {
  pipeline: string;
  kafka: KafkaSettings;
  topics: Topics;
  redis: RedisSettings;
  /** The model store's folder, if it is not in Redis. */
  modelStore?: string;
  host: string;
  port: number;
  token?: string;
  health: HealthAddress;
  /** In milliseconds. */
  sessionTimeout: number;
  stallTimeout: number;
  /** Forget the counts, and read the topics again. */
  rebuild: boolean;
}

const BACKLOG_MS = 2000;
const WARM_MS = 10_000;

/** Counts and serves until `signal` aborts. */
export async function runDashboard(options: DashboardOptions, log: Logger, signal: AbortSignal): Promise<void> {
  const { pipeline, topics, token, sessionTimeout } = options;
  checkExposure(options.host, token);
  const kafka = kafkaClient(options.kafka, log);
  const admin = new KafkaAdmin(kafka);
  const redis = await connectRedis(options.redis);
  const store = new CountStore(redis, pipeline);
  const reviews = new Reviews(redis, pipeline);
  const queries = new Queries(store, reviews);
  const models = ModelStore.open(options, redis);
  const queue = new RetrainQueue(redis, pipeline);
  const stalls = new StallWatch(options.stallTimeout);
  const follower = new Follower({ kafka, admin, pipeline, topics, store, sessionTimeout, stalls, log });

  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 200 });
  registerStalls(registry, stalls);
  const help = 'Records on the refined topic that the dashboard has not counted';
  const lag = new Gauge({ name: 'l2ga_dashboard_lag', help, registers: [registry] });

  // Asked in the background, so that a broker that is away slows no page.
  let backlog: Attempt<Backlog> = { error: 'Kafka has not answered yet' };
  const measureBacklog = async (): Promise<void> => {
    backlog = await attempt(follower.backlog());
    if ('value' in backlog) lag.set(backlog.value.dashboardLag);
  };

  const app = createApp({
    page: await buildPage('dashboard'),
    token,
    queries,
    reviews,
    status: () =>
      readStatus({
        pipeline,
        store,
        backlog,
        problem: follower.problem,
        models: () => models.index(),
        runs: () => queue.runs(),
      }),
    onError: (error) => log.warn(`A request failed: ${error.message}`),
  });
  const server = serverOf(app);
  let stopHealth: (() => void) | undefined;
  try {
    const url = await listen(server, options);
    // Not before the port is ours: a second dashboard that cannot start must not empty the first.
    await (options.rebuild ? store.reset() : store.snapshot());
    // The page is of use while Kafka is away, so only Redis decides.
    const whyUnready = (): string | undefined => (redis.status === 'ready' ? undefined : 'Redis is not connected');
    stopHealth = await serveHealth({ registry, whyUnready, whyDead: () => stalls.whyDead() }, options.health, log);
    log.info({ url }, 'Serving the dashboard');
    void poll(BACKLOG_MS, signal, measureBacklog);
    void poll(WARM_MS, signal, () => queries.warm().catch(() => {}));
    await follower.run(signal);
  } finally {
    stopHealth?.();
    server.close().closeAllConnections();
    admin.close();
    await queue.close();
    redis.disconnect();
  }
}
