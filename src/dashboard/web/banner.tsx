import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Fault, PipelineHealth } from '../live/monitor.js';
import { age, plural } from './format.js';
import { Outage } from './server.js';
import type { Loaded } from './use-loaded.js';

interface Props {
  health: Loaded<PipelineHealth | undefined>;
  /** When this page last got its figures, by its own clock. */
  loadedAt?: number;
  /** Of any other request of the page. */
  error?: Error;
}

interface Warning {
  title: string;
  detail: string;
}

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

function titleOf(faults: Fault[]): string {
  if (faults.length > 1 && faults.every(({ isDown }) => isDown)) return 'Kafka and Redis are down.';
  return faults
    .map(({ server, isDown }) => (isDown ? `${server} is down.` : `The dashboard cannot use ${server}.`))
    .join(' ');
}

/** The gravest thing that is wrong. What lies behind it can't be seen until that is mended. */
function warningOf(
  { health: { value, error: silence, at = 0 }, loadedAt, error }: Props,
  now: number,
): Warning | undefined {
  // The two clocks may differ, so the dashboard's times are measured against its own.
  const ageOf = (time: number): number => value!.now - time + (now - at);
  const figures = (isLoading: boolean): string => {
    if (loadedAt === undefined) return 'No figures have been loaded.';
    const frozenAt = (value?.faults ?? []).flatMap(({ answeredAt }) => answeredAt ?? value?.newestAt ?? []);
    const ages = [...frozenAt.map(ageOf), ...(isLoading ? [] : [now - loadedAt])];
    return ages.length > 0
      ? `The figures are ${age(Math.max(...ages))} old.`
      : 'Nothing has been counted since the dashboard started.';
  };

  if (silence instanceof Outage) return { title: 'The dashboard is down, or out of reach.', detail: figures(false) };
  if (silence) return { title: sentence(silence.message), detail: figures(false) };
  if (!value) return undefined;
  const { faults, workers, workerLag = 0, newestAt, promoted, notCounting } = value;
  if (faults.length > 0) {
    const causes = faults.map(({ message }) => sentence(message));
    return {
      title: titleOf(faults),
      detail: [figures(faults.every(({ server }) => server === 'Kafka')), ...causes].join(' '),
    };
  }
  if (workers?.length === 0) {
    const detail = [
      `${plural(workerLag, 'message')} ${workerLag === 1 ? 'is' : 'are'} waiting.`,
      newestAt !== undefined && `The newest record was cleaned ${age(ageOf(newestAt))} ago.`,
      promoted === null && 'The store has no model yet, and a worker with no --model waits for one.',
      notCounting && `New pairs are not being counted either. ${sentence(notCounting)}`,
    ];
    return { title: 'No worker is running.', detail: detail.filter(Boolean).join(' ') };
  }
  if (notCounting) return { title: 'New pairs are not being counted.', detail: sentence(notCounting) };
  return error && { title: sentence(error.message), detail: error instanceof Outage ? figures(false) : '' };
}

/** The page's one warning that the pipeline is not running, or that what it shows is stale. */
export function Banner(props: Props): VNode | null {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const warning = warningOf(props, Date.now());
  if (!warning) return null;
  // The ages are outside the alert, or a screen reader would read it out every second.
  return (
    <section class="problem banner" aria-label="Warning">
      <strong role="alert">{warning.title}</strong> {warning.detail}
    </section>
  );
}
