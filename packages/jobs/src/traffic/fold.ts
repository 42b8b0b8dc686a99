import { detach } from '@logbuddy/base';
import { type Entry, toNumber } from '@logbuddy/checks';
import type { Epoch } from '@logbuddy/protocol';

/** The fields of the entries that are read. */
export const REQUEST_FIELDS = ['message', 'status', 'bytes', 'plainText'];

/** An entry for the engine that stands for many requests: `arrivals` in one second, or `hits` in one row of a table. */
interface Fold {
  time: number;
  arrivals: number;
  hits: number;
  section: string;
  errors: number;
  bytes: number;
}

interface Second {
  second: number;
  fold: Fold;
  /** The rows of its table, by section. */
  rows: Map<string, Fold>;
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

/** Bytes are whole, so a spreadsheet's `1,234` and `1.234` have only one reading. */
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

/** More seconds than lines may be out of order by, and a power of two. */
const RECENT = 16;

/** A busy site gets many like requests. The engine judges them as one entry, with the same result. */
export class Folder {
  /** The entries that had a status, and the text of the first that had none. */
  requests = 0;
  example: string | undefined;
  readonly #fields: (keyof Fold)[];
  readonly #disorder: number;
  readonly #every: number;
  #newest = -Infinity;
  /** The newest time that the engine has been shown ahead of a late request. */
  #told = -Infinity;
  #gathered: Epoch | undefined;
  readonly #folds: Fold[] = [];
  readonly #recent = new Array<Second | undefined>(RECENT).fill(undefined);
  readonly #tables = new Map<number, Second['rows']>();

  /** `fields` are those of the engine's entries, and `every` is the time that a table covers, in whole seconds. */
  constructor(fields: string[], disorder: number, every: number) {
    this.#fields = fields as (keyof Fold)[];
    this.#disorder = disorder;
    this.#every = every;
  }

  /** How many entries `take` would give. */
  get size(): number {
    return this.#folds.length;
  }

  add({ entries, firstTime, newestTime, idleMillis, wallTime }: Epoch): void {
    const before = this.#gathered;
    this.#gathered = {
      entries: [],
      firstTime: before?.firstTime ?? firstTime,
      newestTime: (before?.newestTime ?? -Infinity) > (newestTime ?? -Infinity) ? before!.newestTime : newestTime,
      idleMillis,
      wallTime,
    };
    this.#fold(entries);
  }

  /** One epoch for all that were added since the last call, of which only the last may have been idle. */
  take(): Epoch | undefined {
    const epoch = this.#gathered;
    for (const fold of this.#folds.splice(0)) {
      epoch!.entries.push({ time: fold.time, values: this.#fields.map((field) => textOf(fold, field)) });
    }
    this.#gathered = undefined;
    this.#recent.fill(undefined);
    this.#tables.clear();
    return epoch;
  }

  #fold(entries: Entry[]): void {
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
      let row: Fold;
      if (time < this.#newest - this.#disorder) row = this.#late(time, section);
      else {
        const second = Math.floor(time / 1000);
        const known = recent[second & (RECENT - 1)];
        const { fold, rows } = known?.second === second ? known : this.#newSecond(second, time);
        fold.arrivals++;
        row = rows.get(section) ?? this.#newRow(rows, time, section);
      }
      row.hits++;
      if (status >= 400) row.errors++;
      row.bytes += bytesOf(values[2]);
    }
  }

  /** What becomes of a late request depends on the clock at its place, so it joins no other. */
  #late(time: number, section: string): Fold {
    if (this.#told < this.#newest) this.#newFold(this.#newest, '');
    this.#told = this.#newest;
    const fold = this.#newFold(time, section);
    fold.arrivals = 1;
    return fold;
  }

  #newSecond(second: number, time: number): Second {
    const table = Math.floor(time / this.#every);
    if (!this.#tables.has(table)) this.#tables.set(table, new Map());
    const made = { second, fold: this.#newFold(time, ''), rows: this.#tables.get(table)! };
    this.#recent[second & (RECENT - 1)] = made;
    return made;
  }

  #newRow(rows: Second['rows'], time: number, section: string): Fold {
    const row = this.#newFold(time, section);
    rows.set(row.section, row);
    return row;
  }

  #newFold(time: number, section: string): Fold {
    const fold = { time, arrivals: 0, hits: 0, section: detach(section), errors: 0, bytes: 0 };
    this.#folds.push(fold);
    return fold;
  }
}

/** An alert counts the entries that have its field. */
function textOf(fold: Fold, field: keyof Fold): string | undefined {
  return (field === 'arrivals' ? fold.arrivals : fold.hits) === 0 ? undefined : `${fold[field]}`;
}
