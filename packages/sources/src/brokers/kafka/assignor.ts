// What the members of a consumer group say to each other through its coordinator. The layout is that of every Kafka
// consumer, so Kafka's own tools show who has which partition.
import { append } from '@logbuddy/base';
import { MemberAssignment, MemberMetadata } from './kafkajs.ts';
import { splitName } from './selection.ts';

/** A member's team, and the names of the partitions that it would read. */
export interface MemberSubscription {
  team: string;
  parts: string[];
}

function idsByTopic(parts: string[]): Record<string, number[]> {
  const topics = new Map<string, number[]>();
  for (const [topic, id] of parts.map(splitName)) append(topics, topic, id);
  return Object.fromEntries(topics);
}

const packed = (value: unknown) => Buffer.from(JSON.stringify(value));

export function encodeSubscription(subscription: MemberSubscription): Buffer {
  return MemberMetadata.encode({
    version: 0,
    topics: Object.keys(idsByTopic(subscription.parts)),
    userData: packed(subscription),
  });
}

/**
 * Run by the group's leader. Each partition goes to the member with the fewest among those that want it. A team is one source
 * of one cluster, and gets all of its partitions even where another uses the same group.
 */
export function assign(members: { memberId: string; memberMetadata: Buffer }[]) {
  const all = members
    .toSorted((a, b) => (a.memberId < b.memberId ? -1 : 1))
    .map(({ memberId, memberMetadata }) => {
      const { team, parts }: MemberSubscription = JSON.parse(MemberMetadata.decode(memberMetadata).userData.toString());
      return { memberId, team, wanted: new Set(parts), parts: [] as string[] };
    });
  return [...new Set(all.map(({ team }) => team))].flatMap((name) => {
    const team = all.filter(({ team }) => team === name);
    const parts = [...new Set(team.flatMap(({ wanted }) => [...wanted]))].sort();
    for (const part of parts) {
      const willing = team.filter(({ wanted }) => wanted.has(part));
      willing.reduce((a, b) => (b.parts.length < a.parts.length ? b : a)).parts.push(part);
    }
    const userData = packed(parts);
    return team.map(({ memberId, parts }) => ({
      memberId,
      memberAssignment: MemberAssignment.encode({ version: 0, assignment: idsByTopic(parts), userData }),
    }));
  });
}

export function decodeShare(bytes: Buffer): { parts: string[]; all: string[] } {
  const { assignment, userData } = MemberAssignment.decode(bytes);
  const parts = Object.entries(assignment).flatMap(([topic, ids]) => ids.map((id) => `${topic}-${id}`));
  return { parts, all: JSON.parse(userData.toString()) };
}
