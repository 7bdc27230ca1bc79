import { fork } from 'node:child_process';
import type { ModelInfo, TrainProgress, TrainSettings } from '../model/types.js';
import { L2gaError } from '../util/error.js';
import type { Pair } from '../pair/pair.js';
import type { Answer } from '../review/answer.js';
import type { GateReport } from '../store/model-ledger.js';
import type { GatePairs } from './gate.js';

export interface Task extends GatePairs {
  /** What to train on, or the file of a model that only needs the gate. */
  candidate: { pairs: Pair[]; settings: TrainSettings; answers: Answer[] } | Buffer;
  current: Buffer | null;
}

export interface Candidate {
  bytes: Buffer;
  info: ModelInfo;
  gate: GateReport;
}

export type ChildMessage = { progress: TrainProgress } | { candidate: Candidate } | { error: string };

export interface Supervision {
  timeLimitMs: number;
  signal: AbortSignal;
  onProgress(progress: TrainProgress): void;
}

// By way of dist/, so that it is found when tests run this module from src/.
const CHILD = new URL('../../dist/trainer/training-child.js', import.meta.url);

/** Trains and gates in a process of its own, which takes TensorFlow's memory with it however it ends. */
export function inChildProcess(task: Task, supervision: Supervision): Promise<Candidate> {
  const { timeLimitMs, signal } = supervision;
  const child = fork(CHILD, [String(process.pid)], {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 2, 2, 'ipc'],
    signal,
    killSignal: 'SIGKILL',
  });
  let timer: NodeJS.Timeout;
  return new Promise<Candidate>((resolve, reject) => {
    const fail = (reason: string): void => reject(new L2gaError('training', reason));
    timer = setTimeout(
      fail,
      timeLimitMs,
      `Training passed its time limit of ${timeLimitMs / 1000} s (--train-timeout)`,
    );
    child.on('message', (message: ChildMessage) => {
      if ('progress' in message) supervision.onProgress(message.progress);
      else if ('candidate' in message) resolve(message.candidate);
      else fail(message.error);
    });
    child.on('error', reject);
    child.on('close', (status, cause) => fail(`The training process died (${cause ?? `exit status ${status}`})`));
    // If the task can't be sent, the child has died, and `close` says how.
    child.send(task, () => {});
  }).finally(() => {
    clearTimeout(timer);
    child.kill('SIGKILL');
  });
}
