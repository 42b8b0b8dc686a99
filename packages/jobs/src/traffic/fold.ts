import { type Entry, toNumber } from '@logbuddy/checks';

/** The fields of the entries that are read, and the one that folding adds. */
export const REQUEST_FIELDS = ['message', 'status', 'bytes'];
export const WEIGHT = 'hits';

interface Fold {
  time: number;
  section: string;
  status: string;
  bytes: number;
  hits: number;
  /** The one of the same time and section that has another status. */
  other: Fold | undefined;
}

/** A request up to the end of its path's first step. A proxy's log has the scheme and the host before the path. */
const TO_SECTION = /[^ ]+ (?:https?:\/\/[^/ ]*)?\/[^/?# ]*/y;

function sectionOf(request = ''): string {
  TO_SECTION.lastIndex = 0;
  if (!TO_SECTION.test(request)) return '';
  const end = TO_SECTION.lastIndex;
  let start = end - 1;
  while (request.charCodeAt(start) !== 47) start--;
  return request.slice(start, end);
}

const GROUPED = /^\d{1,3}(?:[,.' \u00a0\u202f]\d{3})+$/;

/** Bytes are whole, so a spreadsheet's `1,234` and `1.234` have only one reading. */
function bytesOf(text = ''): number {
  const mayBeGrouped = text.length > 4 && (text.charCodeAt(text.length - 4) - 48) >>> 0 > 9;
  return toNumber(mayBeGrouped && GROUPED.test(text) ? text.replace(/\D/g, '') : text) || 0;
}

/** A busy site gets many like requests in each second. The engine judges them as one entry, with the same result. */
export class Folder {
  /** The entries that had a status. */
  requests = 0;
  readonly #fields: (keyof Fold)[];
  readonly #disorder: number;
  #newest = -Infinity;

  /** `fields` are those of the engine's entries. */
  constructor(fields: string[], disorder: number) {
    this.#fields = fields as (keyof Fold)[];
    this.#disorder = disorder;
  }

  fold(entries: Entry[]): Entry[] {
    const folds: Fold[] = [];
    const byTime = new Map<number, Map<string, Fold>>();
    const first = entries[0]?.time ?? 0;
    for (const { time, values } of entries) {
      if (time > this.#newest) this.#newest = time;
      const status = values[1];
      if (status === undefined) continue;
      this.requests++;
      const section = sectionOf(values[0]);
      // What becomes of a late request depends on its place, so it joins no earlier one.
      let sections = time < this.#newest - this.#disorder ? undefined : byTime.get(time - first);
      if (!sections) {
        sections = new Map();
        byTime.set(time - first, sections);
      }
      const other = sections.get(section);
      let fold = other;
      while (fold && fold.status !== status) fold = fold.other;
      if (!fold) {
        fold = { time, section, status, bytes: 0, hits: 0, other };
        sections.set(section, fold);
        folds.push(fold);
      }
      fold.hits++;
      fold.bytes += bytesOf(values[2]);
    }
    return folds.map((fold) => ({ time: fold.time, values: this.#fields.map((field) => String(fold[field])) }));
  }
}
