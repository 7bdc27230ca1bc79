import { Counter, Gauge, type Registry } from 'prom-client';

/** For each service that consumes. */
export function registerStalls(registry: Registry, watch: { problem: string | undefined; stalls: number }): void {
  new Gauge({
    name: 'l2ga_consumer_stalled',
    help: '1 from when the consumer has had lag and no progress for --stall-timeout, until it makes some',
    registers: [registry],
    collect(): void {
      this.set(Number(watch.problem !== undefined));
    },
  });
  new Counter({
    name: 'l2ga_consumer_stalls_total',
    help: 'Times that the consumer was restarted for making no progress',
    registers: [registry],
    collect(): void {
      this.reset();
      this.inc(watch.stalls);
    },
  });
}
