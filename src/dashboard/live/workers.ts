import type { PartitionLag } from '../../kafka/admin.js';
import type { GroupMember } from '../../kafka/group-members.js';
import { parseWorkerNote, type WorkerNote } from '../../store/worker-notes.js';
import type { CountState } from './count-state.js';

export interface LiveWorker {
  /** Its id in the consumer group. */
  id: string;
  /** `HOST:PID` or, where it has not said, the address that it connects from. */
  name: string;
  /** These three are null while the group rebalances. */
  partitions: number[] | null;
  lag: number | null;
  messagesPerSecond: number | null;
  /** Null if it has neither said, nor cleaned anything. */
  model: string | null;
  hasFixedModel: boolean;
}

/** How far the workers had come at one moment. */
export interface Progress {
  at: number;
  partitions: PartitionLag[];
}

export interface WorkerFacts {
  /** About half a minute apart. */
  earlier: Progress;
  latest: Progress;
  /** From Redis, by the worker's own id. */
  notes: Map<string, WorkerNote | undefined>;
  newest: CountState['newest'];
}

export function describeWorker(member: GroupMember, { earlier, latest, notes, newest = {} }: WorkerFacts): LiveWorker {
  const { id, host, partitions } = member;
  const joined = parseWorkerNote(member.note);
  const note = (joined && notes.get(joined.id)) ?? joined;
  // A worker with no Redis can't say that it has changed its model, but its records do.
  const records = note?.followsStore === false ? [] : (partitions ?? []).flatMap((each) => newest[each] ?? []);
  const model = [note ?? [], records].flat().sort((a, b) => b.at - a.at)[0]?.model ?? null;
  const known = { id, name: note?.name ?? host, partitions, model, hasFixedModel: note?.followsStore === false };
  if (!partitions) return { ...known, lag: null, messagesPerSecond: null };

  const sumAt = (progress: Progress, of: (partition: PartitionLag) => number): number =>
    progress.partitions.reduce((sum, each) => sum + (partitions.includes(each.partition) ? of(each) : 0), 0);
  const done = ({ high, lag }: PartitionLag): number => Number(high) - lag;
  const seconds = (latest.at - earlier.at) / 1000;
  const messagesPerSecond = seconds > 0 ? Math.max(0, sumAt(latest, done) - sumAt(earlier, done)) / seconds : null;
  return { ...known, lag: sumAt(latest, ({ lag }) => lag), messagesPerSecond };
}
