import type { Incident } from '../incidents/incident.js';
import { INCIDENTS_KEPT, IncidentTracker } from '../incidents/tracker.js';
import type { CountState } from './count-state.js';
import type { CountStore } from './count-store.js';
import { keepPairsOf } from './incident-pairs.js';

/**
 * The incidents in Redis, as one JSON list that belongs to the format of the counts. They are stored because the
 * buckets that show when one began become wider with age. Dashboards may overwrite each other's: all read one history.
 */
export class IncidentLog {
  #current?: { generation: string; tracker: IncidentTracker };

  constructor(private readonly store: CountStore) {}

  async list(): Promise<Incident[]> {
    return JSON.parse(await this.#stored((await this.store.snapshot()).state)) as Incident[];
  }

  /** Looks for new incidents, and for the ends of the open ones. */
  async update(now = Date.now()): Promise<Incident[]> {
    const { store } = this;
    const { state } = await store.snapshot();
    const stored = await this.#stored(state);
    if (this.#current?.generation !== state.generation) {
      this.#current = { generation: state.generation, tracker: new IncidentTracker(JSON.parse(stored) as Incident[]) };
    }
    const incidents = await this.#current.tracker.look((step, starts) => store.buckets(state, step, starts), now);
    const json = JSON.stringify(incidents);
    if (json === stored) return incidents;
    await keepPairsOf(store, state, incidents);
    await store.redis.set(store.key(state, 'incidents'), json, 'PX', INCIDENTS_KEPT.ms);
    return incidents;
  }

  async #stored(state: CountState): Promise<string> {
    return (await this.store.redis.get(this.store.key(state, 'incidents'))) ?? '[]';
  }
}
