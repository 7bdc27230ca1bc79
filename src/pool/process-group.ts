import { L2gaError, messageOf } from '../util/error.js';
import type { Pair } from '../pair/pair.js';
import { CleaningProcess } from './cleaning-process.js';
import type { Loaded, Replies, Requests } from './protocol.js';

/** A pair that could not be cleaned, even alone. */
export interface CleanFailure {
  pair: Pair;
  failure: string;
}

/** A process can die for reasons of its own, so a lone pair is blamed only when it has been there at this many deaths. */
const ATTEMPTS = 3;

/** The right to use one process. A dead process is replaced when its slot is next taken. */
interface ProcessSlot {
  process?: CleaningProcess;
}

/** The processes that hold one model. */
export class ProcessGroup {
  private readonly slots: ProcessSlot[];
  private readonly free: ProcessSlot[];
  private readonly waiting: ((slot: ProcessSlot) => void)[] = [];
  private isStopped = false;

  constructor(
    size: number,
    private readonly load: Requests['load'],
    private readonly onDeath?: (cause: string) => void,
  ) {
    this.slots = Array.from({ length: size }, () => ({}));
    this.free = [...this.slots];
  }

  /** Resolves when every process has the model. */
  async start(): Promise<Loaded> {
    try {
      return (await Promise.all(this.slots.map((slot) => this.fill(slot))))[0];
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** The batch's one reply or, if that fails, a reply or failure for each pair. Rejects only if no process can start. */
  async clean<K extends 'objects' | 'lines'>(kind: K, pairs: readonly Pair[]): Promise<(Replies[K] | CleanFailure)[]> {
    const slot = await this.takeSlot();
    try {
      const whole = await this.attempt(slot, kind, pairs, 1);
      if (!(whole instanceof Error)) return [whole];
      const outcomes: (Replies[K] | CleanFailure)[] = [];
      for (const pair of pairs) {
        const alone = await this.attempt(slot, kind, [pair], ATTEMPTS);
        outcomes.push(alone instanceof Error ? { pair, failure: alone.message } : alone);
      }
      return outcomes;
    } finally {
      const next = this.waiting.shift();
      if (next) next(slot);
      else this.free.push(slot);
    }
  }

  /** Lets the batches that were already given finish, then stops. */
  async retire(): Promise<void> {
    await Promise.all(this.slots.map(() => this.takeSlot()));
    await this.stop();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all(this.slots.flatMap(({ process }) => (process ? [process.stop()] : [])));
  }

  private takeSlot(): Promise<ProcessSlot> {
    const slot = this.free.pop();
    return slot ? Promise.resolve(slot) : new Promise((resolve) => this.waiting.push(resolve));
  }

  private async attempt<K extends 'objects' | 'lines'>(
    slot: ProcessSlot,
    kind: K,
    pairs: readonly Pair[],
    attempts: number,
  ): Promise<Replies[K] | Error> {
    const process = await this.liveProcess(slot);
    try {
      return await process.request(kind, JSON.stringify(pairs));
    } catch (error) {
      if (this.isStopped) throw closed();
      return hasDied(error) && attempts > 1 ? this.attempt(slot, kind, pairs, attempts - 1) : (error as Error);
    }
  }

  private async liveProcess(slot: ProcessSlot): Promise<CleaningProcess> {
    for (let attempt = 1; !slot.process?.isAlive; attempt++) {
      await this.fill(slot).catch((cause: unknown) => {
        if (this.isStopped) throw closed();
        if (attempt < ATTEMPTS) return;
        throw new L2gaError('pool', `Cannot replace a cleaning process: ${messageOf(cause)}`, { cause });
      });
    }
    return slot.process;
  }

  private async fill(slot: ProcessSlot): Promise<Loaded> {
    if (this.isStopped) throw closed();
    const process = new CleaningProcess();
    void process.ended.then((cause) => this.isStopped || this.onDeath?.(cause));
    slot.process = process;
    try {
      return await process.request('load', this.load);
    } catch (error) {
      await process.stop();
      throw error;
    }
  }
}

function hasDied(error: unknown): boolean {
  return error instanceof L2gaError && error.code === 'process-died';
}

function closed(): L2gaError {
  return new L2gaError('pool', 'The cleaning processes have been stopped');
}
