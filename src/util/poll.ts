import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early, and without an error, if `signal` aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** Runs `check` now, and again `intervalMs` after each run ends, until `signal` aborts or `check` rejects. */
export async function poll(intervalMs: number, signal: AbortSignal, check: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    await check();
    await pause(intervalMs, signal);
  }
}
