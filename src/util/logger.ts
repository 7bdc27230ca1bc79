import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

export type { Logger };

/** JSON lines on stderr, written at once so that the last is not lost at exit. Never give it settings: they hold secrets. */
export function createLogger(service: string, level: string = 'info'): Logger {
  return pino(
    {
      level,
      base: { service, pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ dest: 2, sync: true }),
  );
}
