import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { PartitionLag } from '../kafka/admin.js';
import { boundedLabel, OTHER } from '../metrics/bounded-label.js';
import { NOISE_VERDICTS } from '../pair/finding.js';
import type { Loaded } from '../pool/protocol.js';
import type { Outcome } from './refine.js';

const MOST = { sources: 50, slots: 200, findingSeries: 5000 };
const SECONDS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800];

/** Records are counted when they have been written. */
export class WorkerMetrics {
  readonly registry = new Registry();
  readonly modelLoadFailures = this.#counter('model_load_failures', 'Models that could not be loaded');
  readonly cleanerDeaths = this.#counter('cleaner_deaths', 'Cleaning processes that died');
  readonly batchDuration = this.#histogram('batch_duration', 'From reading a batch to having written it');

  readonly #pairs = this.#counter('pairs', 'Pairs cleaned and written', ['source', 'noisy']);
  readonly #findings = this.#counter('findings', 'Findings in those pairs', ['verdict', 'slot', 'source']);
  readonly #changes = this.#counter('changes_applied', 'Findings applied to a refined MR', ['verdict']);
  readonly #deadLetters = this.#counter('dead_letters', 'Records sent to the dead-letter topic', ['stage']);
  readonly #tombstones = this.#counter('tombstones', 'Tombstones passed through');
  readonly #modelLoads = this.#counter('model_loads', 'Models loaded');
  readonly #latency = this.#histogram('latency', "From an input record's timestamp to its output's being written");
  readonly #lag = this.#gauge('consumer_lag', "Input records past the group's committed offset", ['partition']);
  readonly #model = this.#gauge('model_info', 'The model in use', ['version', 'backend']);
  readonly #modelCreated = this.#gauge('model_created_timestamp_seconds', 'When the model in use was made');

  readonly #sourceLabel = boundedLabel(MOST.sources);
  readonly #slotLabel = boundedLabel(MOST.slots);
  readonly #findingSeries = new Set<string>();

  constructor(isReady: () => boolean) {
    // Its event-loop monitor wakes a hundred times a second by default, which an idle worker can't afford.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 200 });
    new Gauge({
      name: 'l2ga_worker_ready',
      help: '1 if the worker has a model and is consuming',
      registers: [this.registry],
      collect(): void {
        this.set(Number(isReady()));
      },
    });
    for (const stage of ['decode', 'map', 'clean', 'write']) this.#deadLetters.inc({ stage }, 0);
    for (const verdict of NOISE_VERDICTS) this.#changes.inc({ verdict }, 0);
    // Absent until there is a model: zero would read as a model from 1970.
    this.#modelCreated.remove();
  }

  setModel({ info, backend }: Loaded, createdAt: Date): void {
    this.#modelLoads.inc();
    this.#model.reset();
    this.#model.set({ version: info.version, backend: backend.name }, 1);
    this.#modelCreated.set(createdAt.getTime() / 1000);
  }

  setLag(partitions: readonly PartitionLag[]): void {
    for (const { partition, lag } of partitions) this.#lag.set({ partition }, lag);
  }

  countWritten(outcomes: readonly Outcome[]): void {
    // Summed first, since prom-client takes microseconds to find a series.
    const [pairs, findings, changes] = [new LabelCounts(), new LabelCounts(), new LabelCounts()];
    const now = Date.now();
    for (const { record, results, problems, isDelete } of outcomes) {
      this.#latency.observe(Math.max(0, now - record.timestamp) / 1000);
      if (problems.length > 0) this.#deadLetters.inc({ stage: problems[0].stage });
      else if (isDelete) this.#tombstones.inc();
      for (const result of results) {
        const source = this.#sourceLabel(result.source || '(none)');
        pairs.add(source, String(result.noisy));
        for (const { verdict, slot, applied } of result.findings) {
          findings.add(source, verdict, this.#slotLabel(slot));
          if (applied) changes.add(verdict);
        }
      }
    }
    pairs.forEach((count, source, noisy) => this.#pairs.inc({ source, noisy }, count));
    changes.forEach((count, verdict) => this.#changes.inc({ verdict }, count));
    findings.forEach((count, source, verdict, slot) => {
      const series = JSON.stringify([source, verdict, slot]);
      if (this.#findingSeries.size < MOST.findingSeries) this.#findingSeries.add(series);
      this.#findings.inc({ source, verdict, slot: this.#findingSeries.has(series) ? slot : OTHER }, count);
    });
  }

  #counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `l2ga_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  #gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name: `l2ga_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string): Histogram {
    return new Histogram({ name: `l2ga_${name}_seconds`, help, buckets: SECONDS, registers: [this.registry] });
  }
}

/** Counts by a list of labels. */
class LabelCounts {
  readonly #counts = new Map<string, { labels: string[]; count: number }>();

  add(...labels: string[]): void {
    const key = labels.join('\0');
    const entry = this.#counts.get(key);
    if (entry) entry.count++;
    else this.#counts.set(key, { labels, count: 1 });
  }

  forEach(visit: (count: number, ...labels: string[]) => void): void {
    for (const { labels, count } of this.#counts.values()) visit(count, ...labels);
  }
}
