import { setTimeout as sleep } from 'node:timers/promises';
import { Losses, Queue } from '@logbuddy/base';
import type { SentEpoch, Share } from '@logbuddy/protocol';
import { WallClock } from '@logbuddy/time';
import { Refusal } from '../../refusal.ts';
import type { EpochJudge, Opened, Receipt, Session } from '../../session.ts';
import { type PartitionAssignment, PartitionAssignments } from './assignments.ts';
import { ShareMerge } from './merge.ts';

const ROOM_POLL_MILLIS = 10;

type Judge = Pick<Session, 'open' | 'judge'>;

/** Makes the members of a consumer group look like a single reader to the source's session. */
export class SharedSource implements EpochJudge {
  readonly assignments = new PartitionAssignments();
  #session: Judge;
  #cluster: string;
  #queue = new Queue();
  #merge = new ShareMerge();
  #opened: Opened | undefined;
  /** The readers' wall clocks may differ, so the source goes by this process's. */
  #wall = new WallClock();
  #isFirstEpoch = true;
  #losses = new Losses();

  /** `cluster` tells this cluster's readers from any others in their group. */
  constructor(session: Judge, cluster: string) {
    this.#session = session;
    this.#cluster = cluster;
  }

  /** Revokes the tokens of all readers but these. */
  keep(readers: string[]): Promise<void> {
    return this.#queue.run(async () => this.#revoke(({ reader }) => !readers.includes(reader)));
  }

  /** Without a `share`, the reader loses any that it had, and gets only the job and the cluster's id, to join the group. */
  open(reader: string, share: Share | undefined): Promise<Opened> {
    return this.#queue.run(async () => {
      const opened = await this.#session.open();
      const { job, positions } = opened;
      const isNewJob = JSON.stringify(this.#opened?.job) !== JSON.stringify(job);
      const rivals = new Set(share?.parts.map((part) => this.assignments.ownerOf(part)));
      this.#revoke((assignment) => isNewJob || assignment.reader === reader || rivals.has(assignment));
      this.#opened = opened;
      const answer = { token: '', job, positions: undefined, cluster: this.#cluster };
      if (!share) return answer;
      const { token } = this.assignments.add(reader, share, performance.now());
      this.#merge.join(token);
      this.#merge.hasOrphans = this.assignments.hasOrphans;
      const own = share.parts.flatMap((part) => (positions?.[part] ? [[part, positions[part]]] : []));
      return { ...answer, token, positions: positions && Object.fromEntries(own) };
    });
  }

  async judge(token: string, epoch: SentEpoch, receipt: Receipt): Promise<void> {
    const assignment = this.#assignmentOf(token);
    assignment.calls++;
    try {
      while (receipt.bytes > 0 && !this.#merge.hasRoom(this.#assignmentOf(token).token)) {
        await sleep(ROOM_POLL_MILLIS, undefined, { ref: false });
      }
      await this.#queue.run(() => this.#take(this.#assignmentOf(token), epoch, receipt));
    } finally {
      assignment.calls--;
    }
  }

  async #take(assignment: PartitionAssignment, epoch: SentEpoch, receipt: Receipt): Promise<void> {
    // The source's very first epoch fixes where all partitions start, and the other readers begin again from there.
    if (!this.#opened!.positions) {
      this.#revoke((other) => other !== assignment);
      this.#opened!.positions = {};
    } else {
      const foreign = Object.keys(epoch.positions).find((part) => this.assignments.ownerOf(part) !== assignment);
      if (foreign) throw new Refusal('stale', `${foreign} has another reader`);
    }
    const stepMillis = this.#wall.read();
    const knownAt = assignment.answeredAt + (epoch.knownAfterMillis ?? -Infinity);
    const moments = { knownAt, now: performance.now(), wallTime: this.#wall.now };
    const merged = this.#merge.add(assignment.token, epoch, receipt.bytes, moments);
    const lost = epoch.lost && this.#losses.add(assignment.reader, epoch.lost);
    try {
      await this.#session.judge(
        this.#opened!.token,
        { ...merged, lost, stepMillis, opened: this.#isFirstEpoch },
        receipt,
      );
    } catch (error) {
      this.#opened = undefined;
      this.#revoke(() => true);
      throw error;
    }
    this.#isFirstEpoch = false;
    this.assignments.judged(assignment, epoch, performance.now());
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
