// A few pairs of each incident, copied when it is found. The sample holds only the latest of each kind, so by the
// morning it has nothing of what went wrong in the night.
import type { RefinedRecord } from '../../pair/finding.js';
import type { SampleEntry } from '../counts/sample.js';
import { filterOf, type Incident } from '../incidents/incident.js';
import { INCIDENTS_KEPT } from '../incidents/tracker.js';
import { selectEntries } from '../views/examples.js';
import { timesOf, type Filter } from '../views/filter.js';
import type { CountState } from './count-state.js';
import type { CountStore } from './count-store.js';

interface KeptPair {
  entry: SampleEntry;
  pair: RefinedRecord;
}

/** For each incident. */
const MOST = { pairs: 10, bytes: 50_000 };

/** The same while the incident is open and once it has ended. */
function fieldOf(filter: Filter): string {
  return JSON.stringify([filter.source, filter.slot, filter.verdict, timesOf(filter).start]);
}

/** Copies pairs for the incidents that are new, and forgets those of any that is no longer listed. */
export async function keepPairsOf(store: CountStore, state: CountState, incidents: Incident[]): Promise<void> {
  const key = store.key(state, 'incident-pairs');
  const unlisted = new Set(await store.redis.hkeys(key));
  const added = incidents.map(filterOf).filter((filter) => !unlisted.delete(fieldOf(filter)));
  if (unlisted.size > 0) await store.redis.hdel(key, ...unlisted);
  const sample = added.length > 0 ? await store.sampleEntries(state) : [];
  for (const filter of added) {
    const { start, end } = timesOf(filter);
    let bytes = 0;
    const entries = selectEntries(sample, filter, start)
      .filter((entry) => entry.at < end && bytes + entry.bytes <= MOST.bytes && (bytes += entry.bytes))
      .slice(0, MOST.pairs);
    const pairs = await store.sampledPairs(state, entries);
    const kept = entries.filter(({ id }) => pairs.has(id)).map((entry) => ({ entry, pair: pairs.get(entry.id) }));
    await store.redis.hset(key, fieldOf(filter), JSON.stringify(kept));
  }
  await store.redis.pexpire(key, INCIDENTS_KEPT.ms);
}

/** By id. Empty unless the filter is that of an incident. */
export async function keptPairs(store: CountStore, state: CountState, filter: Filter): Promise<Map<string, KeptPair>> {
  const json = filter.during && (await store.redis.hget(store.key(state, 'incident-pairs'), fieldOf(filter)));
  return new Map((JSON.parse(json || '[]') as KeptPair[]).map((kept) => [kept.entry.id, kept]));
}
