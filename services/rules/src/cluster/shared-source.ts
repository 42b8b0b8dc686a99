import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from '@logbuddy/base';
import { emptyEpoch, isInShare, type SentEpoch, type Share } from '@logbuddy/protocol';
import { type Opened, Refusal, type Session } from '../session.ts';
import { Confluence, isHeld } from './confluence.ts';

const ROOM_POLL_MILLIS = 20;

/** Stands before a session as its one reader, for several that each read a share of the partitions. */
export class SharedSource {
  #session: Pick<Session, 'open' | 'commitEpoch'>;
  #queue = new Queue();
  #readers: string[] = [];
  /** A token is good for one share of one grouping, so each partition has one. */
  #seats = new Map<string, { share: Share; number: number }>();
  /** Undefined where memory may differ from the store. */
  #state: { opened: Opened; confluence: Confluence } | undefined;

  constructor(session: Pick<Session, 'open' | 'commitEpoch'>) {
    this.#session = session;
  }

  /** Every reader must open the source again. */
  regroup(readers: string[]): Promise<void> {
    return this.#queue.run(async () => {
      this.#readers = readers;
      this.#seats.clear();
      this.#state?.confluence.regroup(readers.length, Date.now());
    });
  }

  stalled(millis: number): string[] {
    return this.#state?.confluence.stalled(Date.now(), millis).map((index) => this.#readers[index]!) ?? [];
  }

  stuck(millis: number): string[] {
    return this.#state?.confluence.stuck(millis).map((index) => this.#readers[index]!) ?? [];
  }

  open(reader: string): Promise<Opened> {
    return this.#queue.run(async () => {
      const share = { index: this.#readers.indexOf(reader), count: this.#readers.length };
      if (share.index < 0) throw new Refusal('stale', 'the source has other readers');
      const opened = await this.#session.open();
      const { job, positions } = opened;
      if (this.#state && JSON.stringify(this.#state.opened.job) === JSON.stringify(job)) this.#state.opened = opened;
      else {
        this.#seats.clear();
        this.#state = { opened, confluence: new Confluence(positions ?? {}, job.plan.fields) };
        this.#state.confluence.regroup(share.count, Date.now());
      }
      for (const [token, seat] of this.#seats) if (seat.share.index === share.index) this.#seats.delete(token);
      const token = randomUUID();
      this.#seats.set(token, { share, number: 0 });
      const own = Object.entries(positions ?? {}).filter(([part]) => !isHeld(part) && isInShare(part, share));
      return { token, epoch: 0, job, share, positions: positions && Object.fromEntries(own) };
    });
  }

  async commitEpoch(token: string, number: number, epoch: SentEpoch): Promise<void> {
    const isAhead = () => this.#state?.confluence.hasRoom(this.#seats.get(token)?.share.index ?? -1) === false;
    while (isAhead()) await sleep(ROOM_POLL_MILLIS, undefined, { ref: false });
    return this.#queue.run(async () => {
      const seat = this.#seats.get(token);
      if (!seat) throw new Refusal('stale', 'the source has new readers or a new plan');
      // The answer to this one was lost on its way.
      if (number === seat.number) return;
      if (number !== seat.number + 1) throw new Refusal('stale', `epoch ${number} does not follow ${seat.number}`);
      const foreign = Object.keys(epoch.positions).find((part) => isHeld(part) || !isInShare(part, seat.share));
      if (foreign) throw new Refusal('stale', `${foreign} has another reader`);
      await this.#commit((confluence) => confluence.add(seat.share.index, epoch, Date.now()));
      seat.number = number;
    });
  }

  /** Before a reload, so that entries are judged under the plan that they were read for. */
  flush(): Promise<void> {
    return this.#queue.run(async () => {
      const confluence = this.#state?.confluence;
      // Letting a backlog go would make the slower readers' entries late.
      if (!confluence?.isLive || confluence.isEmpty) return;
      await this.#commit(() => confluence.release(emptyEpoch(Date.now()), true));
    });
  }

  async #commit(merge: (confluence: Confluence) => SentEpoch): Promise<void> {
    const { opened, confluence } = this.#state!;
    try {
      await this.#session.commitEpoch(opened.token, ++opened.epoch, merge(confluence));
    } catch (error) {
      this.#state = undefined;
      this.#seats.clear();
      throw error;
    }
  }
}
