import { setTimeout as sleep } from 'node:timers/promises';
import { Losses, Queue } from '@logbuddy/base';
import { HELD_BACK, type Share, type ShareEpoch } from '@logbuddy/protocol';
import { Refusal } from '../../refusal.ts';
import type { Opened, Session } from '../../session.ts';
import { type PartitionAssignment, PartitionAssignments } from './assignments.ts';
import { Merge } from './merge.ts';

const ROOM_POLL_MILLIS = 10;
/** Within a call's deadline. The reader then sends the epoch again. */
const LONGEST_WAIT_MILLIS = 30_000;

type Judge = Pick<Session, 'open' | 'commitEpoch' | 'status'>;

/** Stands before a session as its one reader, for the members of a consumer group. */
export class SharedSource {
  readonly assignments = new PartitionAssignments();
  #session: Judge;
  #cluster: string;
  #queue = new Queue();
  #merge = new Merge();
  #opened: Opened | undefined;
  #losses = new Losses();

  /** `cluster` tells this cluster's readers from any others in their group. */
  constructor(session: Judge, cluster: string) {
    this.#session = session;
    this.#cluster = cluster;
  }

  /** Voids the tokens of all others. */
  keep(readers: string[]): Promise<void> {
    return this.#queue.run(async () => this.#revoke(({ reader }) => !readers.includes(reader)));
  }

  /** A reader with no share gives up any that it had, and learns what it needs to join the group. */
  open(reader: string, share: Share | undefined): Promise<Opened> {
    return this.#queue.run(async () => {
      const opened = await this.#session.open();
      const { job, positions } = opened;
      this.#merge.load(positions ?? {}, job, performance.now());
      const isNewJob = JSON.stringify(this.#opened?.job) !== JSON.stringify(job);
      const rivals = new Set(share?.parts.map((part) => this.assignments.ownerOf(part)));
      this.#revoke((assignment) => isNewJob || assignment.reader === reader || rivals.has(assignment));
      this.#opened = opened;
      const answer = { token: '', epoch: 0, job, positions: undefined, cluster: this.#cluster };
      if (!share) return answer;
      const { token } = this.assignments.add(reader, share, performance.now());
      this.#merge.join(token);
      this.#merge.hasOrphans = this.assignments.hasOrphans;
      const own = share.parts.flatMap((part) => (positions?.[part] ? [[part, positions[part]]] : []));
      return { ...answer, token, positions: positions && Object.fromEntries(own) };
    });
  }

  async commitEpoch(token: string, number: number, epoch: ShareEpoch): Promise<void> {
    const assignment = this.#assignmentOf(token);
    const isDue = () => number === this.#assignmentOf(token).number || this.#hasRoom(assignment, epoch);
    if (epoch.newestTime !== undefined) assignment.offered = number;
    assignment.calls++;
    try {
      for (const end = performance.now() + LONGEST_WAIT_MILLIS; !isDue(); ) {
        if (performance.now() > end) {
          assignment.turnedAwayAt = performance.now();
          throw new Refusal('elsewhere', HELD_BACK);
        }
        await sleep(ROOM_POLL_MILLIS, undefined, { ref: false });
      }
      await this.#queue.run(() => this.#take(this.#assignmentOf(token), number, epoch));
    } finally {
      assignment.calls--;
    }
  }

  /** Once the merge is crowded, it takes more only while every partition can be read, since only then does any leave. */
  #hasRoom(assignment: PartitionAssignment, { newestTime }: ShareEpoch): boolean {
    if (!this.#merge.hasRoom(assignment.token)) return false;
    if (newestTime === undefined || !this.#merge.isFull) return true;
    const isAble = ({ token, number, offered = 0, stuckSince }: PartitionAssignment) =>
      offered > number || (number > 0 && stuckSince === undefined) || !this.#merge.hasRoom(token);
    return !this.assignments.hasOrphans && this.assignments.all.every(isAble);
  }

  async #take(assignment: PartitionAssignment, number: number, epoch: ShareEpoch): Promise<void> {
    // The answer to this one was lost on its way.
    if (number === assignment.number) return;
    if (number !== assignment.number + 1)
      throw new Refusal('stale', `epoch ${number} does not follow ${assignment.number}`);
    // The source's very first epoch fixes where all partitions start, and the other readers begin again from there.
    if (!this.#opened!.positions) {
      this.#revoke((other) => other !== assignment);
      this.#opened!.positions = {};
    } else {
      const foreign = Object.keys(epoch.positions).find((part) => this.assignments.ownerOf(part) !== assignment);
      if (foreign) throw new Refusal('stale', `${foreign} has another reader`);
    }
    const knownAt = assignment.answeredAt + (epoch.knownAfterMillis ?? -Infinity);
    const lost = epoch.lost && this.#losses.add(assignment.reader, epoch.lost);
    const merged = this.#merge.add(assignment.token, { ...epoch, lost }, knownAt, performance.now());
    // A new engine has no clock to keep. It takes one from its first entry, or else from the wall.
    const { read, ignored } = this.#session.status?.progress.counts ?? {};
    if (read === ignored) merged.horizon = merged.firstTime;
    await this.#commit(merged);
    this.assignments.committed(assignment, epoch, performance.now());
  }

  async #commit(epoch: ShareEpoch): Promise<void> {
    try {
      await this.#session.commitEpoch(this.#opened!.token, ++this.#opened!.epoch, epoch);
    } catch (error) {
      this.#opened = undefined;
      this.#revoke(() => true);
      throw error;
    }
  }

  #assignmentOf(token: string): PartitionAssignment {
    const assignment = this.assignments.find(token);
    if (!assignment) throw new Refusal('stale', 'the share has a new reader or plan');
    return assignment;
  }

  #revoke(isOut: (assignment: PartitionAssignment) => boolean): void {
    for (const assignment of this.assignments.all.filter(isOut)) {
      this.assignments.remove(assignment, performance.now());
      this.#merge.leave(assignment.token);
    }
    this.#merge.hasOrphans = this.assignments.hasOrphans;
  }
}
