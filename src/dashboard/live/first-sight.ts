import type { RefinedRecord } from '../../pair/finding.js';
import type { CountState, CountStore, Write } from './count-store.js';

/** What makes a record distinct. A worker that is killed before it commits writes the same one again. */
export type Sighting = Pick<RefinedRecord, 'origin' | 'modelVersion'> & { originTopicId?: string };

const BITS_A_KEY = 8192;
/** A day longer than Kafka keeps a record by default, and so could deliver it again. */
const REMEMBERED_SECONDS = 8 * 24 * 3600;

export interface FirstSights {
  firsts: Set<Sighting>;
  /** These remember them. */
  writes: Write[];
  /** Whether another dashboard has counted any of them since. */
  areTaken(): Promise<boolean>;
}

/**
 * Which of these have not been counted. Each takes one bit, at its origin's offset. A high-water mark would be smaller,
 * but a worker that wakes from a freeze writes below it.
 */
export async function firstSights(store: CountStore, state: CountState, sightings: Sighting[]): Promise<FirstSights> {
  const byKey = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    const key = store.key(state, 'seen', runOf(sighting, state));
    if (!byKey.get(key)?.push(sighting)) byKey.set(key, [sighting]);
  }
  const keys = [...byKey.keys()];
  const readBitmaps = async (): Promise<Buffer[]> =>
    (keys.length > 0 ? await store.redis.mgetBuffer(keys) : []).map((stored) =>
      Buffer.concat([stored ?? Buffer.of()], BITS_A_KEY / 8),
    );

  const firsts = new Set<Sighting>();
  const writes: Write[] = [];
  /** For each key, the bits that are newly set. */
  const added = (await readBitmaps()).map((bitmap, index) => {
    const bits = Buffer.alloc(bitmap.length);
    for (const sighting of byKey.get(keys[index])!) {
      const bit = Number(sighting.origin.offset) % BITS_A_KEY;
      const [byte, mask] = [bit >> 3, 0x80 >> (bit & 7)];
      if ((bitmap[byte] | bits[byte]) & mask) continue;
      bits[byte] |= mask;
      firsts.add(sighting);
    }
    return bits;
  });
  for (const [index, key] of keys.entries()) {
    // Adding bits that are not yet set sets them, and 32 go in one step.
    const words = Array.from({ length: BITS_A_KEY / 32 }, (_, word) => added[index].readUInt32BE(4 * word));
    const steps = words.flatMap((bits, word) => (bits ? ['INCRBY', 'u32', `#${word}`, bits] : []));
    writes.push(['BITFIELD', key, ...steps], ['EXPIRE', key, REMEMBERED_SECONDS]);
  }
  const areTaken = async (): Promise<boolean> =>
    (await readBitmaps()).some((bitmap, index) => bitmap.some((byte, at) => byte & added[index][at]));
  return { firsts, writes, areTaken };
}

/** Names the sightings that share a key. */
function runOf({ origin, modelVersion, originTopicId }: Sighting, { remakes }: CountState): string {
  const { topic, partition, offset, index } = origin;
  const run = [topic, partition, index ?? 0, modelVersion, Math.floor(Number(offset) / BITS_A_KEY)];
  // A topic that is made again uses the same offsets for other records.
  if (originTopicId || remakes) run.push(originTopicId ?? '', remakes ?? 0);
  return JSON.stringify(run);
}
