import { createLogger, type Logger } from '../util/logger.js';
import { L2gaError, messageOf } from '../util/error.js';
import { EXIT, type ExitStatus } from './command.js';

/** Runs a service, whose `signal` aborts on SIGTERM or SIGINT. If it fails, the cause is its last line of JSON. */
export async function runService(
  name: string,
  { logLevel }: { logLevel: string },
  serve: (log: Logger, signal: AbortSignal) => Promise<void>,
): Promise<ExitStatus> {
  const log = createLogger(name, logLevel);
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    // Not `once`: a launcher such as npx passes on the Ctrl-C that its child has already had.
    process.on(signal, () => {
      if (!stop.signal.aborted) log.info({ signal }, 'Stopping');
      stop.abort();
    });
  }
  try {
    await serve(log, stop.signal);
    log.info('Stopped');
    return EXIT.done;
  } catch (error) {
    if (error instanceof L2gaError && error.code === 'usage') throw error;
    log.fatal(error instanceof L2gaError ? { code: error.code } : { stack: (error as Error).stack }, messageOf(error));
    return EXIT.failed;
  } finally {
    stop.abort();
  }
}
