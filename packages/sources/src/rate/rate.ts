import { iso } from '@logbuddy/base';
import type { Chunk, Poll, Positions, Source } from '../source.ts';

/** Row `from` is due at `start`, and the others follow at `rate`. `next` is the first that has not been read. */
type Position = { start: number; from: number; rate: number; next: number };

const PART = 'rows';
const COLUMNS = ['timestamp', 'value'];
const ROW_BYTES = 56;

/**
 * A source that makes up rows at a steady rate. Rows that fall due while nothing reads are delivered afterwards, with
 * their own times.
 */
export class Rate implements Source {
  readonly partialLineMillis = 0;
  #at: Position;
  #now: () => number;
  #timer: NodeJS.Timeout;
  #told = false;
  #due = 0;

  constructor(rate: number, wake: () => void, now = Date.now) {
    this.#at = { start: now(), from: 0, rate, next: 0 };
    this.#now = now;
    this.#timer = setInterval(wake, Math.max(100, 1000 / rate));
  }

  async seek(committed: Positions | undefined): Promise<Positions> {
    const saved = committed?.get(PART) as Position | undefined;
    const { rate } = this.#at;
    const next = saved?.next ?? 0;
    this.#at = saved?.rate === rate ? saved : { start: this.#now(), from: next, rate, next };
    this.#told = this.#at === saved;
    return committed ?? new Map();
  }

  async poll(): Promise<Poll> {
    const { start, from, rate, next } = this.#at;
    this.#due = from + Math.floor(((this.#now() - start) * rate) / 1000) + 1;
    const lag = Math.max(0, this.#due - next);
    return { parts: lag > 0 || !this.#told ? [PART] : [], lag, lagUnit: 'rows' };
  }

  async read(_: string, maxBytes: number): Promise<Chunk | undefined> {
    const { start, from, rate, next } = this.#at;
    const end = this.#told ? Math.min(this.#due, next + Math.ceil(maxBytes / ROW_BYTES)) : next;
    if (this.#told && end <= next) return undefined;
    this.#told = true;
    let text = '';
    for (let value = next, written = Number.NaN, head = ''; value < end; value++) {
      const time = start + Math.floor(((value - from) * 1000) / rate);
      if (time !== written) head = `{"timestamp":"${iso(time)}","value":`;
      written = time;
      text += `${head}${value}}\n`;
    }
    this.#at = { ...this.#at, next: end };
    return { bytes: Buffer.from(text, 'latin1'), position: this.#at, fields: {}, columns: COLUMNS };
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
  }
}
