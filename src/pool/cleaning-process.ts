import { Subprocess } from '../util/subprocess.js';
import type { Replies, Requests } from './protocol.js';

// By way of dist/, so that it is found when tests run this module from src/.
const CHILD = new URL('../../dist/pool/child.js', import.meta.url);

/** Far longer than any batch within the limits takes. A process that hangs is treated as one that died. */
const TIME_LIMIT = { ms: 10 * 60_000, message: 'the cleaning process gave no answer in 10 minutes' };

export class CleaningProcess extends Subprocess {
  constructor() {
    super(CHILD, 'cleaning');
  }

  request<K extends keyof Requests>(kind: K, body: Requests[K]): Promise<Replies[K]> {
    return this.ask({ kind, body }, { timeLimit: TIME_LIMIT });
  }
}
