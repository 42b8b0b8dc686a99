import { type LevelTable, levelTable, normalizeLevel } from '@logbuddy/checks';
import type { Parser } from './formats/format.ts';
import { type Projection, Projector, project } from './projector.ts';
import { isSourceField, keysOf, type Settings } from './settings.ts';
import { createTimeReader, type TimeContext, type TimeReader } from './time/index.ts';

export { MAPPED_FIELDS } from './settings.ts';
export type { TimeContext };

/** Asked for as a field, it gives all of the record's leaves and the source's fields, as a JSON object. */
export const ALL_FIELDS = '\0fields';

export interface ParsedRecord {
  /** The record's own time; NaN where it has none that can be read. */
  time: number;
  /** That time as written. */
  written: string | undefined;
  error: string | undefined;
  /** The asked-for fields, in order. */
  values: (string | undefined)[];
}

/** A time further ahead of the wall clock than this is not believed. */
const MAX_AHEAD_MILLIS = 60_000;

export function isDated(record: ParsedRecord, now: number): boolean {
  return record.time <= now + MAX_AHEAD_MILLIS;
}

type SourceFields = Readonly<Record<string, string>>;
type Getter = (
  record: ParsedRecord,
  projected: readonly (string | undefined)[],
  text: string,
  source: SourceFields,
) => string | undefined;

/** Gives a record's built-in fields their meaning, whatever its format. */
export class EntryParser {
  readonly levels: LevelTable;
  #format: Parser;
  #readTime: TimeReader;
  #wanted: string[][];
  #getters: Getter[];
  #project: (text: string) => Projection;

  /** `plain` keeps to the general parser. */
  constructor(settings: Settings, format: Parser, fields: readonly string[], plain = false) {
    this.levels = levelTable(settings.levels);
    this.#format = format;
    this.#readTime = createTimeReader({ ...settings.defaultFields, timeZone: settings.timeZone });
    this.#wanted = [keysOf('timestamp', settings)];
    this.#getters = fields.map((field) => this.#getterFor(field, settings));
    const projector = new Projector(format, this.#wanted);
    this.#project = (text) => {
      if (!plain) return projector.read(text);
      const parsed = format.parse(text);
      return typeof parsed === 'string' ? parsed : project(parsed, this.#wanted);
    };
  }

  /** `error` is a fault that framing found, which spares the parser. */
  parse(text: string, error: string | undefined, source: SourceFields, context: TimeContext): ParsedRecord {
    const projection = error ?? this.#project(text);
    const failed = typeof projection === 'string';
    const projected = failed ? [] : projection;
    const written = projected[0];
    const time = written === undefined ? Number.NaN : this.#readTime(written, context);
    const getters = this.#getters;
    const record: ParsedRecord = {
      time,
      written,
      error: failed ? projection : undefined,
      values: new Array(getters.length),
    };
    for (let i = 0; i < getters.length; i++) record.values[i] = getters[i]!(record, projected, text, source);
    return record;
  }

  #getterFor(field: string, settings: Settings): Getter {
    if (field === 'plainText') return (_record, _projected, text) => text;
    if (field === 'parseError') return ({ error }) => error;
    if (field === 'timestamp') return ({ time }) => (Number.isNaN(time) ? undefined : new Date(time).toISOString());
    if (field === ALL_FIELDS) {
      return ({ error }, _projected, text, source) => {
        const parsed = error ?? this.#format.parse(text);
        return JSON.stringify({ ...Object.fromEntries(typeof parsed === 'string' ? [] : parsed.leaves()), ...source });
      };
    }
    const slot = this.#wanted.push(keysOf(field, settings)) - 1;
    if (field === 'message') return ({ error }, projected, text) => (error === undefined ? projected[slot] : text);
    if (field === 'level')
      return (_record, projected) => projected[slot] && normalizeLevel(projected[slot], this.levels);
    if (isSourceField(field)) return (_record, projected, _text, source) => source[field] ?? projected[slot];
    return (_record, projected) => projected[slot];
  }
}
