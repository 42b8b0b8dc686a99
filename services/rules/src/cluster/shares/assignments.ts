import { randomUUID } from 'node:crypto';
import { someOf } from '@logbuddy/base';
import type { SentEpoch, Share } from '@logbuddy/protocol';

/** A healthy reader sends several epochs within this time. */
const HEARD_MILLIS = 2000;

/** One reader's right to its share. */
export interface PartitionAssignment {
  reader: string;
  token: string;
  share: Share;
  /** When it was last given a new token or an answer to an epoch. */
  answeredAt: number;
  /** How many of its epochs wait to be judged. */
  calls: number;
  /** Since when it has had a backlog and read nothing, as when it cannot reach a broker. */
  stuckSince?: number;
}

const isHeldBack = (assignment: PartitionAssignment | undefined) =>
  assignment !== undefined && assignment.calls > 0 && assignment.stuckSince === undefined;

/**
 * Who owns each partition of a source. Kafka's consumer group decides that, but two members may each believe that they
 * own one. So the reader that claimed a partition last holds its fencing token, and the earlier one is refused.
 */
export class PartitionAssignments {
  #assignments = new Map<string, PartitionAssignment>();
  /** Every partition that some reader knows of, with its owner and when it was last read. */
  #partitions = new Map<string, { owner?: PartitionAssignment; readAt: number }>();
  /** The partitions that the newest reader knew of. They stay known after that reader has left. */
  #latest: string[] = [];

  get all(): PartitionAssignment[] {
    return [...this.#assignments.values()];
  }

  get hasOrphans(): boolean {
    return this.#assignments.size === 0 || [...this.#partitions.values()].some(({ owner }) => !owner);
  }

  find(token: string): PartitionAssignment | undefined {
    return this.#assignments.get(token);
  }

  ownerOf(part: string): PartitionAssignment | undefined {
    return this.#partitions.get(part)?.owner;
  }

  /** Gives a reader its partitions. The caller must first remove their earlier owners. */
  add(reader: string, share: Share, now: number): PartitionAssignment {
    const assignment = { reader, share, token: randomUUID(), answeredAt: now, calls: 0 };
    this.#assignments.set(assignment.token, assignment);
    this.#latest = share.all;
    this.#forgetDeleted();
    for (const part of share.all) if (!this.#partitions.has(part)) this.#partitions.set(part, { readAt: now });
    for (const part of share.parts) this.#partitions.get(part)!.owner = assignment;
    return assignment;
  }

  remove(assignment: PartitionAssignment, now: number): void {
    if (isHeldBack(assignment)) this.#noteRead(assignment, now);
    this.#assignments.delete(assignment.token);
    for (const part of assignment.share.parts) this.#partitions.get(part)!.owner = undefined;
    this.#forgetDeleted();
  }

  judged(assignment: PartitionAssignment, { drained, counts }: SentEpoch, now: number): void {
    assignment.answeredAt = now;
    assignment.stuckSince = drained || counts.read > 0 ? undefined : (assignment.stuckSince ?? now);
    if (assignment.stuckSince === undefined) this.#noteRead(assignment, now);
  }

  /** The readers that have sent no epoch for `millis`. None, if all are silent, since the fault is then elsewhere. */
  stalled(now: number, millis: number): string[] {
    const silence = (assignment: PartitionAssignment) => (assignment.calls > 0 ? 0 : now - assignment.answeredAt);
    if (this.all.every((assignment) => silence(assignment) > HEARD_MILLIS)) return [];
    return this.all.flatMap((assignment) => (silence(assignment) > millis ? assignment.reader : []));
  }

  /** The readers that have been unable to read their backlog for `millis`. None, if all are in that state. */
  stuck(millis: number): string[] {
    if (this.all.every(({ stuckSince }) => stuckSince !== undefined)) return [];
    return this.all.flatMap(({ reader, answeredAt, stuckSince = answeredAt }) =>
      answeredAt - stuckSince > millis ? reader : [],
    );
  }

  /** Names the partitions that nobody has read for `millis`, through any change of reader. */
  unread(now: number, millis: number): string | undefined {
    const parts = [...this.#partitions].filter(([, { owner, readAt }]) => now - readAt > millis && !isHeldBack(owner));
    return parts.length === 0 ? undefined : someOf(parts.map(([name]) => name).sort());
  }

  #noteRead({ share }: PartitionAssignment, now: number): void {
    for (const part of share.parts) this.#partitions.get(part)!.readAt = now;
  }

  #forgetDeleted(): void {
    const known = new Set([...this.#latest, ...this.all.flatMap(({ share }) => share.all)]);
    for (const part of this.#partitions.keys()) if (!known.has(part)) this.#partitions.delete(part);
  }
}
