// Both ends of a child process that answers one request at a time. Cleaning and training run in one, because TensorFlow
// blocks the event loop, can crash in native code, and returns its memory only when its process ends.
import { fork, type ChildProcess } from 'node:child_process';
import { L2gaError, messageOf, type ErrorCode } from './error.js';

type Outcome = { reply: unknown } | { error: string; code: ErrorCode };
type Message = Outcome | { progress: unknown };

/** It names the process in messages, and is the code of an error there that has none of its own. */
export type Purpose = 'cleaning' | 'training';

export interface AskOptions<Progress> {
  /** A process that takes longer is killed, and the request fails with this message. */
  timeLimit: { ms: number; message: string };
  /** Kills the process. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/**
 * Once a helper has made lists that last, V8 puts all of its later ones straight into the old heap. Counting makes millions
 * that die at once, so that would double the memory of training.
 */
export const NO_PRETENURING = '--no-allocation-site-pretenuring';

/** The parent's end. */
export class Subprocess {
  readonly #child: ChildProcess;
  /** Resolves with the cause, however the process ends. */
  readonly ended: Promise<string>;
  isAlive = true;
  /** Set for each request. A `then` on `ended` instead would be kept for as long as the process lives. */
  #onEnd?: (cause: string) => void;

  /** `program` calls `answerParent`. */
  constructor(
    program: URL,
    private readonly purpose: Purpose,
  ) {
    // The child's stdout goes to stderr, since the parent's stdout may be carrying data.
    this.#child = fork(program, [String(process.pid)], {
      // Nearly all that a batch allocates dies with it. With room to, it does so before it is ever copied.
      execArgv: ['--max-semi-space-size=32', ...(purpose === 'training' ? [NO_PRETENURING] : [])],
      serialization: 'advanced',
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    this.ended = new Promise<string>((resolve) => {
      this.#child.on('exit', (status, signal) => resolve(signal ?? `exit status ${status}`));
      this.#child.on('error', (error) => resolve(error.message));
    }).finally(() => (this.isAlive = false));
    void this.ended.then((cause) => this.#onEnd?.(cause));
  }

  /** Rejects with the child's error, or with the code `process-died` once the process has ended. */
  async ask<Reply, Progress = never>(request: object, options: AskOptions<Progress>): Promise<Reply> {
    const { timeLimit, signal, onProgress } = options;
    signal?.throwIfAborted();
    if (!this.isAlive) throw new L2gaError('process-died', `the ${this.purpose} process has died`);
    const kill = (): void => void this.stop();
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      kill();
    }, timeLimit.ms);
    signal?.addEventListener('abort', kill);

    const outcome = await new Promise<Outcome>((resolve) => {
      this.#onEnd = (cause) =>
        resolve({
          code: 'process-died',
          error: isLate ? timeLimit.message : `the ${this.purpose} process died (${cause})`,
        });
      this.#child.on('message', (message: Message) => {
        if ('progress' in message) onProgress?.(message.progress as Progress);
        else resolve(message);
      });
      this.#child.send(request, (error) => error && kill());
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', kill);
      this.#child.removeAllListeners('message');
    });
    if ('error' in outcome) throw new L2gaError(outcome.code, outcome.error);
    return outcome.reply as Reply;
  }

  /** It holds nothing that needs saving, so it is simply killed. */
  async stop(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.ended;
  }
}

/** The child's end. The process lives until the parent stops it or ends. */
export function answerParent<Request, Progress = never>(
  purpose: Purpose,
  answer: (request: Request, report: (progress: Progress) => void) => Promise<unknown>,
): void {
  const parent = Number(process.argv[2]);
  const send = (message: Message): void =>
    void process.send!(message, (error: Error | null) => error && process.exit());
  function report(progress: Progress): void {
    // Long work blocks the event loop, so `disconnect` would come too late to end an orphan.
    if (process.ppid !== parent) process.exit(1);
    send({ progress });
  }

  process.on('message', (request: Request) => {
    answer(request, report).then(
      (reply) => send({ reply }),
      (error: unknown) => send({ error: messageOf(error), code: error instanceof L2gaError ? error.code : purpose }),
    );
  });
  // The channel closes however the parent ends, even by SIGKILL.
  process.on('disconnect', () => process.exit());
  // Ctrl-C and service managers signal the whole group, but the parent must first finish its batch or put its job back.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
}
