import { fork } from 'node:child_process';
import { L2gaError } from '../util/error.js';
import type { Replies, Reply, Requests } from './protocol.js';

// By way of dist/, so that it is found when tests run this module from src/.
const CHILD = new URL('../../dist/pool/child.js', import.meta.url);

/** Far longer than any batch within the limits takes. A process that hangs is treated as one that died. */
const TIMEOUT_MS = 10 * 60_000;

export const PROCESS_DIED = 'process-died';

/** One child process, which is asked one thing at a time. */
export class CleaningProcess {
  // The child's stdout goes to stderr, since the parent's stdout may be carrying data.
  private readonly child = fork(CHILD, { execArgv: [], serialization: 'advanced', stdio: ['ignore', 2, 2, 'ipc'] });
  private settle?: (reply: Reply) => void;
  private readonly ended: Promise<void>;
  isAlive = true;

  /** `onEnd` is called once, however the process ends. */
  constructor(onEnd: (cause: string) => void) {
    this.child.on('message', (reply: Reply) => this.settle?.(reply));
    this.ended = new Promise<string>((resolve) => {
      this.child.on('exit', (status, signal) => resolve(signal ?? `exit status ${status}`));
      this.child.on('error', (error) => resolve(error.message));
    }).then((cause) => {
      this.isAlive = false;
      onEnd(cause);
      this.settle?.({ error: `the cleaning process died (${cause})`, code: PROCESS_DIED });
    });
  }

  async ask<K extends keyof Requests>(kind: K, body: Requests[K]): Promise<Replies[K]> {
    if (!this.isAlive) throw new L2gaError(PROCESS_DIED, 'the cleaning process has died');
    const timer = setTimeout(() => void this.stop(), TIMEOUT_MS);
    const reply = await new Promise<Reply>((resolve) => {
      this.settle = resolve;
      if (this.child.connected) this.child.send({ kind, body }, (error) => error && void this.stop());
    });
    clearTimeout(timer);
    if ('error' in reply) throw new L2gaError(reply.code, reply.error);
    return reply.body as Replies[K];
  }

  /** It holds nothing that needs saving. */
  stop(): Promise<void> {
    this.child.kill('SIGKILL');
    return this.ended;
  }
}
