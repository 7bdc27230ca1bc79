import kafkajs, { type GroupDescription } from 'kafkajs';

/** A live consumer. Kafka drops it when it leaves, or has been silent for its session timeout. */
export interface GroupMember {
  id: string;
  /** The address that it connects from. */
  host: string;
  /** Of the topic that was asked about. Null while the group rebalances. */
  partitions: number[] | null;
  /** What it said of itself on joining. Empty while the group rebalances. */
  note: string;
}

export function membersOf({ state, members }: GroupDescription, topic: string): GroupMember[] {
  const { MemberAssignment, MemberMetadata } = kafkajs.AssignerProtocol;
  return members.map(({ memberId: id, clientHost, memberAssignment, memberMetadata }) => {
    const host = clientHost.replace(/^.*\//, '');
    if (state !== 'Stable') return { id, host, partitions: null, note: '' };
    const partitions = MemberAssignment.decode(memberAssignment)?.assignment[topic] ?? [];
    const note = MemberMetadata.decode(memberMetadata)?.userData?.toString() ?? '';
    return { id, host, partitions: partitions.toSorted((a, b) => a - b), note };
  });
}
