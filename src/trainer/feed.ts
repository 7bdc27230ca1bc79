import { createHash } from 'node:crypto';
import { decodeRefined } from '../codec/decode-message.js';
import type { ReadListeners } from '../files/read-pairs.js';
import { firstArrival } from '../kafka/crawl-order.js';
import type { InputReader } from '../kafka/pairs.js';
import type { KafkaRecord } from '../kafka/record.js';
import type { Logger } from '../util/logger.js';
import { L2gaError } from '../util/error.js';
import type { RefinedRecord } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import type { Sample, SampleChange } from '../store/sample.js';
import type { TrainerState } from '../store/trainer-state.js';

export type CorpusReader = (listeners: ReadListeners) => AsyncIterable<Pair>;

const SEEDS_AT_ONCE = 1000;

/** What records of the input topic do to the sample. Bad ones do nothing: the workers report them. */
export async function changesOf(records: KafkaRecord[], readInput: InputReader): Promise<SampleChange[]> {
  const changes: SampleChange[] = [];
  for (const record of records) {
    const { key } = record;
    const { pairs, isDelete } = await readInput(record);
    if (key && isDelete) changes.push({ tombstone: key });
    const arrivedAt = firstArrival(record).timestamp;
    for (const pair of pairs) changes.push({ pair, key, arrivedAt });
  }
  return changes;
}

/** Leaves out tombstones, and whatever is not ours. */
export function refinedRecordsOf(records: KafkaRecord[]): RefinedRecord[] {
  return records.flatMap(({ value }) => {
    try {
      return value ? [decodeRefined(value)] : [];
    } catch (error) {
      if (error instanceof L2gaError) return [];
      throw error;
    }
  });
}

/** Once for each corpus, so that a restart doesn't bring back what was removed since. Answers with the pairs offered. */
export async function seed(
  corpus: CorpusReader,
  { sample, state, capacity, log }: { sample: Sample; state: TrainerState; capacity: number; log: Logger },
  signal: AbortSignal,
): Promise<number> {
  const hash = createHash('sha256').update((await sample.state()).id);
  for await (const pair of corpus({ onReject() {} })) {
    if (signal.aborted) return 0;
    hash.update(JSON.stringify(pair));
  }
  const seeded = hash.digest('hex');
  if ((await state.read()).seeded === seeded) return 0;

  const listeners: ReadListeners = {
    onNotice: (line) => log.info(line),
    onReject: ({ file, place, reason }) => log.warn({ file, place }, `Left out of the sample: ${reason}`),
  };
  const seeds: SampleChange[] = [];
  let count = 0;
  for await (const pair of corpus(listeners)) {
    if (signal.aborted) return count;
    seeds.push({ seed: pair });
    if (++count % SEEDS_AT_ONCE === 0) await sample.apply(seeds.splice(0), capacity);
  }
  await sample.apply(seeds, capacity);
  await state.write({ seeded });
  return count;
}
