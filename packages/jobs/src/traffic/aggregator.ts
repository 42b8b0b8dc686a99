import { detach } from '@logbuddy/base';
import { type Entry, toNumber } from '@logbuddy/checks';
import type { Epoch } from '@logbuddy/protocol';
import type { Step } from '@logbuddy/time';

/** The fields of the entries that are read. */
export const REQUEST_FIELDS = ['message', 'status', 'bytes', 'plainText'];

/** An entry for the engine that stands for many requests: `arrivals` in one second, or `hits` in one row of a table. */
interface Sum {
  time: number;
  arrivals: number;
  hits: number;
  section: string;
  errors: number;
  bytes: number;
}

interface Second {
  second: number;
  sum: Sum;
  /** The rows of its table, by section. */
  rows: Map<string, Sum>;
}

/** A request up to the end of its path's first step. A proxy's log has the scheme and the host before the path. */
const TO_SECTION = /[^ ]+ (?:https?:\/\/[^/ ]*)?\/[^/?# ]*/y;

function sectionOf(request = ''): string {
  TO_SECTION.lastIndex = 0;
  if (!TO_SECTION.test(request)) return '';
  const end = TO_SECTION.lastIndex;
  const start = request.indexOf(' ') + 1;
  return request.substring(request.charCodeAt(start) === 47 ? start : request.lastIndexOf('/', end - 1), end);
}

const GROUPED = /^\d{1,3}(?:[,.' \u00a0\u202f]\d{3})+$/;

/** A count of bytes has no fraction, so a spreadsheet's `1,234` and `1.234` both mean 1234. */
function bytesOf(text = ''): number {
  let bytes = toNumber(text);
  if (text.length > 4 && !(bytes >= 1000) && GROUPED.test(text)) bytes = Number(text.replace(/\D/g, ''));
  return bytes > 0 && bytes <= Number.MAX_SAFE_INTEGER ? bytes : 0;
}

/** NaN for what is no status code. Servers log 0 for a request with no answer; any other short one was cut off. */
function statusOf(text = ''): number {
  const status = toNumber(text);
  return status === 0 || (text.length >= 3 && status > 0 && status <= 999) ? status : Number.NaN;
}

/** The size of the ring of recent seconds: a power of two, and more than lines may be out of order by. */
const RECENT = 16;

/**
 * Sums up requests by second and by section, so that the engine judges one entry in place of many, with the same
 * result.
 */
export class Aggregator {
  /** How many entries had a status, and the text of the first that had none. */
  requests = 0;
  example: string | undefined;
  readonly #fields: (keyof Sum)[];
  readonly #disorder: number;
  readonly #every: number;
  #newest = -Infinity;
  /** The time of the last entry that was added only to move the watermark before a late request. */
  #told = -Infinity;
  #firstTime: number | undefined;
  /** By the wall clock: the last epoch, and the last that had records. */
  #wallTime = 0;
  #heardAt = 0;
  readonly #sums: Sum[] = [];
  readonly #recent = new Array<Second | undefined>(RECENT).fill(undefined);
  readonly #tables = new Map<number, Second['rows']>();

  /** `fields` are those of the engine's entries, and `every` is the time that a table covers, in whole seconds. */
  constructor(fields: string[], disorder: number, every: number) {
    this.#fields = fields as (keyof Sum)[];
    this.#disorder = disorder;
    this.#every = every;
  }

  /** How many entries `take` would give. */
  get size(): number {
    return this.#sums.length;
  }

  add({ entries, firstTime, newestTime = -Infinity, wallTime }: Epoch, isLive = false): void {
    this.#firstTime ??= firstTime;
    if (firstTime !== undefined || !isLive) this.#heardAt = wallTime;
    this.#wallTime = wallTime;
    this.#aggregate(entries);
    this.#newest = Math.max(this.#newest, newestTime);
  }

  /**
   * What was added since the last call, for the engine. The watermark follows the newest request, and runs on while the
   * log is quiet. So an old log that is fed in slowly gives the same tables as one that is read at once.
   */
  take(): { entries: Entry[]; step: Step } {
    const entries = this.#sums
      .splice(0)
      .map((sum) => ({ time: sum.time, values: this.#fields.map((field) => textOf(sum, field)) }));
    const [firstTime, newestTime, disorderMillis] = [this.#firstTime, this.#newest, this.#disorder];
    this.#firstTime = undefined;
    this.#recent.fill(undefined);
    this.#tables.clear();
    if (newestTime === -Infinity) return { entries, step: {} };
    const watermark = newestTime + this.#wallTime - this.#heardAt - disorderMillis;
    return { entries, step: { watermark, firstTime, newestTime, disorderMillis, lateAtOnce: true } };
  }

  #aggregate(entries: Entry[]): void {
    const recent = this.#recent;
    for (let i = 0; i < entries.length; i++) {
      const { time, values } = entries[i]!;
      if (time > this.#newest) this.#newest = time;
      const status = statusOf(values[1]);
      if (Number.isNaN(status)) {
        this.example ??= values[3];
        continue;
      }
      this.requests++;
      const section = sectionOf(values[0]);
      let row: Sum;
      if (time < this.#newest - this.#disorder) row = this.#late(time, section);
      else {
        const second = Math.floor(time / 1000);
        const known = recent[second & (RECENT - 1)];
        const { sum, rows } = known?.second === second ? known : this.#newSecond(second, time);
        sum.arrivals++;
        row = rows.get(section) ?? this.#newRow(rows, time, section);
      }
      row.hits++;
      if (status >= 400) row.errors++;
      row.bytes += bytesOf(values[2]);
    }
  }

  /**
   * The engine's handling of a late request depends on the clock at that point, so the request gets an entry of its
   * own.
   */
  #late(time: number, section: string): Sum {
    if (this.#told < this.#newest) this.#newSum(this.#newest, '');
    this.#told = this.#newest;
    const sum = this.#newSum(time, section);
    sum.arrivals = 1;
    return sum;
  }

  #newSecond(second: number, time: number): Second {
    const table = Math.floor(time / this.#every);
    if (!this.#tables.has(table)) this.#tables.set(table, new Map());
    const made = { second, sum: this.#newSum(time, ''), rows: this.#tables.get(table)! };
    this.#recent[second & (RECENT - 1)] = made;
    return made;
  }

  #newRow(rows: Second['rows'], time: number, section: string): Sum {
    const row = this.#newSum(time, section);
    rows.set(row.section, row);
    return row;
  }

  #newSum(time: number, section: string): Sum {
    const sum = { time, arrivals: 0, hits: 0, section: detach(section), errors: 0, bytes: 0 };
    this.#sums.push(sum);
    return sum;
  }
}

/** An alert counts the entries that have its field, so a field that does not apply is left undefined. */
function textOf(sum: Sum, field: keyof Sum): string | undefined {
  return (field === 'arrivals' ? sum.arrivals : sum.hits) === 0 ? undefined : `${sum[field]}`;
}
