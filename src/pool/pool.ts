import type { CleanOptions } from '../clean/options.js';
import { readModelFile } from '../model/file.js';
import { L2gaError } from '../util/error.js';
import type { CleanedPair } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import { ProcessGroup, type CleanFailure } from './process-group.js';
import type { CleanedLines, Loaded } from './protocol.js';

export type { CleanFailure };

export interface PoolOptions {
  /** How many processes. */
  size: number;
  clean?: CleanOptions;
  /** A process ended unasked. It is replaced when it is next needed. */
  onDeath?: (cause: string) => void;
}

/** Below this, sharing a batch between processes costs more than it saves. */
const LEAST_SHARE = 32;

export function isFailure(outcome: object): outcome is CleanFailure {
  return 'failure' in outcome;
}

/**
 * Cleans in child processes, which keeps the event loop free and outlives a crash in native code. Calls may overlap.
 * A model gets processes of its own, so a swap returns all of the old model's memory.
 */
export class CleaningPool {
  private serving?: { group: ProcessGroup; loaded: Loaded };
  private readonly groups = new Set<ProcessGroup>();
  private lastLoad: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly options: PoolOptions) {}

  get size(): number {
    return this.options.size;
  }

  /** The model that new calls use, and its backend; undefined until one has loaded. */
  get loaded(): Loaded | undefined {
    return this.serving?.loaded;
  }

  /** Loads a model (a path or bytes) beside the old one, which serves until then, and goes on if this rejects. */
  load(model: string | Uint8Array): Promise<Loaded> {
    const loading = this.lastLoad.then(() => this.swapTo(model));
    this.lastLoad = loading.catch(() => {});
    return loading;
  }

  /** One outcome for each pair, in order, all from one model. Rejects only if the pool is closed or cannot work. */
  async clean(pairs: readonly Pair[]): Promise<(CleanedPair | CleanFailure)[]> {
    const group = this.group();
    const share = Math.max(LEAST_SHARE, Math.ceil(pairs.length / this.options.size));
    const shares = Array.from({ length: Math.ceil(pairs.length / share) }, (_, index) =>
      group.clean('objects', pairs.slice(index * share, (index + 1) * share)),
    );
    return (await Promise.all(shares))
      .flat()
      .flatMap<CleanedPair | CleanFailure>((reply) =>
        typeof reply === 'string' ? (JSON.parse(reply) as CleanedPair[]) : reply,
      );
  }

  /** The same on one process, already serialised and counted: one piece, or one for each pair if any failed. */
  async cleanToLines(pairs: readonly Pair[]): Promise<(CleanedLines | CleanFailure)[]> {
    return this.group().clean('lines', pairs);
  }

  /** Calls that are under way reject. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.groups].map((group) => group.stop()));
  }

  private group(): ProcessGroup {
    if (!this.serving) throw new L2gaError('pool', 'No model has been loaded');
    return this.serving.group;
  }

  private async swapTo(source: string | Uint8Array): Promise<Loaded> {
    // Read once, so that a replacement process gets the same model even if the file has changed.
    const model = typeof source === 'string' ? await readModelFile(source) : source;
    if (this.isClosed) throw new L2gaError('pool', 'The pool is closed');
    const group = new ProcessGroup(
      this.options.size,
      { model, options: this.options.clean ?? {} },
      this.options.onDeath,
    );
    this.groups.add(group);
    const loaded = await group.start().catch((error: L2gaError) => {
      this.groups.delete(group);
      throw typeof source === 'string' ? new L2gaError(error.code, `${source}: ${error.message}`) : error;
    });
    const old = this.serving?.group;
    this.serving = { group, loaded };
    void old?.retire().then(() => this.groups.delete(old));
    return loaded;
  }
}
