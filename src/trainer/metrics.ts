import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { currentOf, type ModelIndex } from '../store/model-index.js';
import { OUTCOMES, type Outcome } from '../store/retrain-queue.js';

export interface TrainerStatus {
  index: ModelIndex;
  paused: boolean;
  pairs: number;
  newPairs: number;
}

export class TrainerMetrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  private readonly runs = new Counter({
    name: 'l2ga_retrain_runs_total',
    help: 'Retraining jobs that this trainer finished',
    labelNames: ['outcome'],
    registers: this.registers,
  });
  readonly retries = new Counter({
    name: 'l2ga_retrain_retries_total',
    help: 'Attempts that failed, and will be made again',
    registers: this.registers,
  });
  readonly duration = new Histogram({
    name: 'l2ga_retrain_duration_seconds',
    help: 'Time to train and gate a candidate',
    buckets: [10, 30, 60, 120, 300, 600, 1200, 1800, 3600],
    registers: this.registers,
  });
  readonly running = this.gauge('l2ga_retrain_running', '1 while this trainer trains or gates a candidate');
  private readonly paused = this.gauge('l2ga_retrain_paused', '1 while retraining is paused');
  private readonly pairs = this.gauge('l2ga_sample_pairs', 'Pairs in the sample');
  private readonly newPairs = this.gauge('l2ga_sample_new_pairs', 'Pairs that entered it since the last training');
  private readonly pinned = this.gauge('l2ga_store_pinned', '1 while a rollback holds');
  private readonly created = this.gauge(
    'l2ga_store_model_created_timestamp_seconds',
    'When the current model was stored',
  );

  constructor() {
    collectDefaultMetrics({ register: this.registry });
    // An alert on a counter's increase misses the first event unless the series was already there.
    for (const outcome of OUTCOMES) this.runs.inc({ outcome }, 0);
    this.created.remove();
  }

  finished(outcome: Outcome): void {
    this.runs.inc({ outcome });
  }

  observe({ index, paused, pairs, newPairs }: TrainerStatus): void {
    this.paused.set(Number(paused));
    this.pairs.set(pairs);
    this.newPairs.set(newPairs);
    this.pinned.set(Number(index.pinned));
    const current = currentOf(index);
    if (current) this.created.set(Date.parse(current.createdAt) / 1000);
    else this.created.remove();
  }

  private gauge(name: string, help: string): Gauge {
    return new Gauge({ name, help, registers: this.registers });
  }
}
