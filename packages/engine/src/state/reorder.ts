import { Heap } from '@logbuddy/base';
import type { Match } from '../match.ts';

interface Straggler {
  time: number;
  turn: number | undefined;
  serial: number;
  /** Undefined once it is taken. */
  match: Match | undefined;
}

type Timed = Pick<Match, 'time' | 'turn'>;

const NONE: Match[] = [];

const sizeOf = ({ line }: Match) => 200 + Math.min(line?.length ?? 0, 2048);
const byTurn = (a: Timed, b: Timed) => a.time - b.time || (a.turn ?? 0) - (b.turn ?? 0);
const compare = (a: Straggler, b: Straggler) => byTurn(a, b) || a.serial - b.serial;

/** Holds matches until the watermark passes them, and gives them back by time, ties by `turn` and then by arrival. */
export class ReorderBuffer {
  /** The time of the match that `take` gives next. */
  earliest = Infinity;
  /** About how much memory the matches of earlier epochs take. */
  bytes = 0;
  /** Most matches arrive in order, and only queue. A taken one is let go at once, so that it dies young. */
  #queue: (Match | undefined)[] = [];
  #head = 0;
  /** The matches that arrived out of order. At equal times and turns a queued match arrived first, so it is taken first. */
  readonly #stragglers = new Heap<Straggler>((a, b) => compare(a, b) < 0);
  #serial = 0;
  /** What has been added since `takeNew`. */
  #newQueued = 0;
  #newStragglers: Straggler[] = [];

  add(match: Match): void {
    const queue = this.#queue;
    if (match.time < this.earliest) this.earliest = match.time;
    if (this.#head === queue.length || byTurn(match, queue[queue.length - 1]!) >= 0) {
      queue.push(match);
      this.#newQueued++;
      return;
    }
    const straggler = { time: match.time, turn: match.turn, serial: this.#serial++, match };
    this.#stragglers.push(straggler);
    this.#newStragglers.push(straggler);
  }

  take(): Match {
    const first = this.#queue[this.#head];
    const rival = this.#stragglers.peek();
    const isQueued = first !== undefined && (rival === undefined || byTurn(first, rival) <= 0);
    const match = isQueued ? this.#takeQueued() : this.#takeStraggler();
    if (match.row < 0) this.bytes = Math.max(0, this.bytes - sizeOf(match));
    const queued = this.#queue[this.#head];
    const straggler = this.#stragglers.peek();
    this.earliest = queued ? queued.time : Infinity;
    if (straggler && straggler.time < this.earliest) this.earliest = straggler.time;
    return match;
  }

  /** About half of the waiting matches are no newer than this. For a buffer that is not empty. */
  medianTime(): number {
    const times = Float64Array.from(this.all(), ({ time }) => time).sort();
    return times[times.length >> 1]!;
  }

  /** The matches that were added since the last call, and are still here. */
  takeNew(): Match[] {
    if (this.#newQueued + this.#newStragglers.length === 0) return NONE;
    const queued = this.#queue.slice(Math.max(this.#head, this.#queue.length - this.#newQueued)) as Match[];
    const stragglers = this.#newStragglers.flatMap(({ match }) => match ?? []);
    this.#newQueued = 0;
    this.#newStragglers = [];
    const added = queued.concat(stragglers);
    for (const match of added) this.bytes += sizeOf(match);
    return added;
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
