import { FURTHEST_ZONE } from '@logbuddy/time';
import type { Fields, Parser, RecordBytes } from '../formats/format.ts';
import { TOO_DEEP } from '../formats/json-repair.ts';
import { isCut } from '../framing/block.ts';
import { traceStart } from '../framing/trace-lines.ts';
import type { Settings } from '../settings.ts';
import type { TimeContext } from '../time/index.ts';
import { ALL_FIELDS, type Draft, type Getter, Getters } from './getters.ts';
import { withLeavesByShape } from './leaves.ts';
import { Projector, project } from './projector.ts';

export { MAPPED_FIELDS } from '../settings.ts';
export { ALL_FIELDS, AS_WRITTEN } from './getters.ts';
export type { TimeContext };

export interface ParsedRecord {
  /** The record's own time; NaN where it has none that can be read. */
  time: number;
  /** That time as written. */
  written: string | undefined;
  error: string | undefined;
  /** Says which declared field does not fit its type, among those that were asked for. */
  misfit: string | undefined;
  /** The asked-for fields, in order. */
  values: (string | undefined)[];
}

const NOTHING: readonly undefined[] = [];

/** A time further ahead of the wall clock than any time zone is not believed. */
export function isDated({ time }: { time: number }, now: number): boolean {
  return time <= now + FURTHEST_ZONE;
}

/** Gives a record's built-in fields their meaning, whatever its format. */
export class EntryParser {
  readonly getters: Getters;
  /** For the records that fit a shape. Undefined where some field takes more than one of a record's values. */
  readonly fastPath: Projector | undefined;
  readonly joinsTraces: boolean;
  #format: Parser;
  #written: Getter;
  #values: Getter[];
  #projector: Pick<Projector, 'read'>;

  /** `plain` keeps to the general parser. */
  constructor(settings: Settings, format: Parser, fields: readonly string[], plain = false) {
    const getters = new Getters(settings, fields.includes(ALL_FIELDS) && !plain ? withLeavesByShape(format) : format);
    this.getters = getters;
    this.#format = format;
    this.joinsTraces = settings.joinTraces === true;
    this.#written = getters.written('timestamp');
    this.#values = fields.map((field) => getters.of(field));
    const read = (text: string) => {
      const parsed = format.parse(text);
      return typeof parsed === 'string' ? parsed : project(parsed, getters.wanted);
    };
    const choices = this.#values.flatMap(({ fastPath }) => fastPath ?? []);
    const time = this.#written.fastPath;
    const fastPath = time && format.learn && choices.length === fields.length ? { time, fields: choices } : undefined;
    const projector = new Projector(format, getters.wanted, fastPath);
    this.#projector = plain ? { read } : projector;
    if (fastPath && !plain) this.fastPath = projector;
  }

  /** `bytes` are those of `text`, where at hand. `error` is a fault that framing found, which spares the parser. `otherTime` is the envelope's. */
  parse(
    text: string,
    bytes: RecordBytes | undefined,
    error: string | undefined,
    source: Draft['source'],
    context: TimeContext,
    otherTime?: string,
  ): ParsedRecord {
    const traceAt = this.joinsTraces ? traceStart(text, this.#format.isWhole) : -1;
    const head = traceAt < 0 ? text : text.slice(0, traceAt);
    const projection = error ?? this.#projector.read(head, traceAt < 0 ? bytes : undefined);
    const failed = typeof projection === 'string';
    const salvaged = failed && (isCut(projection) || projection === TOO_DEEP) ? this.#salvage(head) : undefined;
    const getters = this.#values;
    const record: Draft & ParsedRecord = {
      text,
      error: failed ? projection : undefined,
      trace: traceAt < 0 ? undefined : text.slice(traceAt),
      salvaged,
      projected: salvaged ? project(salvaged, this.getters.wanted) : failed ? NOTHING : projection,
      source,
      context,
      time: Number.NaN,
      written: undefined,
      misfit: undefined,
      matches: undefined,
      values: new Array(getters.length),
    };
    record.written = this.#written(record);
    if (record.written !== undefined) record.time = this.getters.readTime(record.written, context);
    // The envelope's time is the better one too where the record's is from a zone that is ahead.
    if (otherTime && !(record.time <= context.now + 60_000)) {
      record.written = otherTime;
      record.time = this.getters.readTime(otherTime, context);
    }
    for (let i = 0; i < getters.length; i++) record.values[i] = getters[i]!(record);
    return record;
  }

  #salvage(text: string): Fields | undefined {
    const fields = this.#format.salvage?.(text) ?? this.#format.parse(text);
    return typeof fields === 'string' ? undefined : fields;
  }
}
