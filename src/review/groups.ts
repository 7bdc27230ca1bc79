import { type Proposal, valueKey } from '../pair/change.js';
import { slotKey } from '../pair/slot-name.js';

/** Similar changes, which one answer can settle. */
export interface Group {
  key: string;
  /** Whether the members have one new value. If not, they replace one old value, each by its own text's. */
  hasOneValue: boolean;
  /** Indexes of proposals, surest first. */
  members: number[];
}

export const LEAST_GROUP = 3;
export const GROUP_EXAMPLES = 5;
/** A few examples can't vouch for changes that the model itself doubts this much. */
const LEAST_CONFIDENCE = 0.4;

/** For each proposal, its groups, widest first. */
export function groupsOf(proposals: readonly Proposal[]): Group[][] {
  const groups = new Map<string, Group>();
  const join = (index: number, hasOneValue: boolean, ...names: string[]): Group => {
    const key = `group ${JSON.stringify(names)}`;
    if (!groups.has(key)) groups.set(key, { key, hasOneValue, members: [] });
    groups.get(key)!.members.push(index);
    return groups.get(key)!;
  };
  const joined = proposals.map(({ slot, verdict, before, after, confidence }, index) => {
    if (confidence < LEAST_CONFIDENCE) return [];
    const place = [slotKey(slot), verdict, valueKey(before)];
    const same = join(index, true, ...place, valueKey(after));
    return verdict === 'contradicted' ? [join(index, false, ...place), same] : [same];
  });
  for (const { members } of groups.values()) members.sort((a, b) => proposals[b].confidence - proposals[a].confidence);
  return joined.map((own) =>
    own.filter(
      ({ members }, at) => members.length >= LEAST_GROUP && members.length > (own[at + 1]?.members.length ?? 0),
    ),
  );
}

/** `count` members, evenly spaced from the first to the last. */
export function spread<T>(members: readonly T[], count: number): T[] {
  if (members.length <= count) return [...members];
  return Array.from({ length: count }, (_, at) => members[Math.round((at * (members.length - 1)) / (count - 1))]);
}
