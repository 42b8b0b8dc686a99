import { Heap } from '@logbuddy/base';
import type { Match } from '../match.ts';

interface Straggler {
  time: number;
  serial: number;
  /** Undefined once it is taken. */
  match: Match | undefined;
}

const NONE: Match[] = [];

const compare = (a: Straggler, b: Straggler) => a.time - b.time || a.serial - b.serial;

/** Holds matches until the clock passes them, and gives them back by time, ties in order of arrival. */
export class ReorderBuffer {
  /** The time of the match that `take` gives next. */
  earliest = Infinity;
  /** Most matches arrive in order, and only queue. A taken one is let go at once, so that it dies young. */
  #queue: (Match | undefined)[] = [];
  #head = 0;
  /** The others. One of these arrived after every queued match of its time. */
  readonly #stragglers = new Heap<Straggler>((a, b) => compare(a, b) < 0);
  #serial = 0;
  /** What has been added since `takeNew`. */
  #newQueued = 0;
  #newStragglers: Straggler[] = [];
  #nextGroups = new Int32Array(0);

  add(match: Match): void {
    const queue = this.#queue;
    if (match.time < this.earliest) this.earliest = match.time;
    if (this.#head === queue.length || match.time >= queue[queue.length - 1]!.time) {
      queue.push(match);
      this.#newQueued++;
      return;
    }
    const straggler = { time: match.time, serial: this.#serial++, match };
    this.#stragglers.push(straggler);
    this.#newStragglers.push(straggler);
  }

  take(): Match {
    const isQueued = this.#queue[this.#head]?.time === this.earliest;
    const match = isQueued ? this.#takeQueued() : this.#takeStraggler();
    const queued = this.#queue[this.#head];
    const straggler = this.#stragglers.peek();
    this.earliest = queued ? queued.time : Infinity;
    if (straggler && straggler.time < this.earliest) this.earliest = straggler.time;
    return match;
  }

  /** The groups of about the next `most` matches, and -1 past the last. Each call writes over the one before. */
  nextGroups(most: number): Int32Array {
    if (this.#nextGroups.length !== most) this.#nextGroups = new Int32Array(most);
    const ids = this.#nextGroups;
    const count = Math.min(most, this.#queue.length - this.#head);
    for (let i = 0; i < count; i++) ids[i] = this.#queue[this.#head + i]!.group;
    return ids.fill(-1, count);
  }

  /** The matches that were added since the last call, and are still here. */
  takeNew(): Match[] {
    if (this.#newQueued + this.#newStragglers.length === 0) return NONE;
    const queued = this.#queue.slice(Math.max(this.#head, this.#queue.length - this.#newQueued)) as Match[];
    const stragglers = this.#newStragglers.flatMap(({ match }) => match ?? []);
    this.#newQueued = 0;
    this.#newStragglers = [];
    return queued.concat(stragglers);
  }

  /** In an order in which adding them builds the same buffer. */
  all(): Match[] {
    const stragglers = this.#stragglers.toArray().sort(compare);
    return [...this.#queue.slice(this.#head), ...stragglers.map(({ match }) => match)] as Match[];
  }

  #takeQueued(): Match {
    const match = this.#queue[this.#head]!;
    this.#queue[this.#head++] = undefined;
    if (this.#head > 1024 && 2 * this.#head > this.#queue.length) {
      this.#queue = this.#queue.slice(this.#head);
      this.#head = 0;
    }
    return match;
  }

  #takeStraggler(): Match {
    const straggler = this.#stragglers.pop()!;
    const { match } = straggler;
    straggler.match = undefined;
    return match!;
  }
}
