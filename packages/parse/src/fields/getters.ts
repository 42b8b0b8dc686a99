// Turns the table of fields into one function for each field that a plan asks for.
import { detach, iso } from '@logbuddy/base';
import { type Captures, normalizeLevel } from '@logbuddy/checks';
import { type Fields, firstPresent, type Parser } from '../formats/format.ts';
import { keysOf, MAPPED_FIELDS, type Settings, shortNames, typeOf } from '../settings.ts';
import { createTimeReader, isClock, joinDate, type TimeContext, type TimeReader } from '../time/index.ts';
import { AROUND_LEVEL } from './colours.ts';
import type { Extractor } from './extract.ts';
import { labelReader, shownFields } from './labels.ts';
import { levelByRules } from './level-rules.ts';
import { layoutOf, type Member } from './object-writer.ts';
import type { Computed, Origin } from './origins.ts';
import { ABSENT, type Choice, TEXT } from './pick.ts';
import { FieldTable } from './table.ts';
import { conversionOf, FIELD_TYPES } from './types.ts';

/** Asked for as a field, it gives the record's leaves and the fields added to them, as JSON that is safe to print. */
export const ALL_FIELDS = '\0fields';

/** Put before a field's name, it asks for the text that the record has: a level of `eror`, and not `ERROR`. */
export const AS_WRITTEN = '\0written:';

/** A record while its fields are being worked out. */
export interface Draft {
  text: string;
  error: string | undefined;
  /** The stack trace that is joined to the record, from the line feed before it. It is the end of `text`. */
  trace: string | undefined;
  /** What could be read of a record that is cut short or nested too deeply. */
  salvaged: Fields | undefined;
  /** The values of `Getters.wanted`. */
  projected: readonly (string | undefined)[];
  source: Readonly<Record<string, string>>;
  context: TimeContext;
  time: number;
  /** The first declared field whose value does not fit its type, as a message. */
  misfit: string | undefined;
  /** By extractor, its match, once one of its groups has been asked for. */
  matches: (Captures | null)[] | undefined;
}

/** Gives one field of a record. It has `fastPath` where the field is always one of a parsed record's values. */
export type Getter = ((draft: Draft) => string | undefined) & { fastPath?: Choice };

const usually = (fastPath: Choice | undefined, getter: Getter): Getter => Object.assign(getter, { fastPath });

/** Makes the function that gives each field, and notes which of the record's keys those need. */
export class Getters {
  readonly wanted: string[][] = [];
  readonly table: FieldTable;
  /** Reads a record's own time. */
  readonly readTime: TimeReader;
  #settings: Settings;
  #format: Parser;
  /** The index in `wanted` of each list of keys. */
  #slots = new Map<string, number>();

  constructor(settings: Settings, format: Parser) {
    this.#settings = settings;
    this.#format = format;
    this.table = new FieldTable(settings);
    this.readTime = this.#timeReader(true);
  }

  /** A field as rules see it. */
  of(field: string): Getter {
    if (field === 'timestamp') return ({ time }) => iso(time);
    if (field === ALL_FIELDS) return this.#all();
    if (field.startsWith(AS_WRITTEN)) return this.written(field.slice(AS_WRITTEN.length));
    const written = this.written(field);
    if (field === 'level') {
      const own = this.#level(written);
      const { levelRules } = this.#settings;
      return levelRules?.length ? levelByRules(levelRules, (name) => (name === 'level' ? own : this.of(name))) : own;
    }
    const type = typeOf(field, this.#settings);
    const { convert } = conversionOf(type, this.#settings);
    if (!convert) return written;
    const readDate = this.#timeReader(false);
    return (draft) => {
      const text = written(draft);
      const value = text ? convert(text, (time) => readDate(time, draft.context)) : undefined;
      if (text && value === undefined) draft.misfit ??= `${field} is not ${type}: ${text.slice(0, 200)}`;
      return value;
    };
  }

  /** A field as the record, or one of the steps of `extract` before `step`, spells it. */
  written(field: string, step?: number): Getter {
    const origins = this.table.originsOf(field, step);
    const [first, ...others] = origins.map((origin) => this.#from(origin, field)) as [Getter, ...Getter[]];
    if (others.length === 0) return first;
    // On the fast path a record parses, has no trace and has a time of its own, so these origins add nothing.
    const isFirstEnough = field === 'timestamp' || origins[1]!.kind === 'unparsed';
    return usually(isFirstEnough ? first.fastPath : undefined, (draft) => {
      let value = first(draft);
      for (let i = 0; value === undefined && i < others.length; i++) value = others[i]!(draft);
      return value;
    });
  }

  #timeReader(ofEntries: boolean): TimeReader {
    const { defaultFields, timeZone } = this.#settings;
    return createTimeReader({ ...defaultFields, timeZone, clockAlone: this.#format.clockAlone, ofEntries });
  }

  #from(origin: Origin, field: string): Getter {
    switch (origin.kind) {
      case 'keys': {
        const slot = this.#slotOf(origin.keys);
        if (field === 'timestamp') return this.#time(slot);
        if (field !== 'message') return usually({ slot }, ({ projected }) => projected[slot]);
        return usually({ slot }, ({ projected, trace }) =>
          trace && projected[slot] !== undefined ? projected[slot] + trace : projected[slot],
        );
      }
      case 'text':
        return usually({ slot: TEXT }, ({ text }) => text);
      case 'unparsed':
        return ({ error, text, trace }) => (error === undefined ? trace?.trimStart() : text);
      case 'error':
        return usually({ slot: ABSENT }, ({ error }) => error);
      case 'source':
        return ({ source }) =>
          firstPresent(origin.keys, (key) => (Object.hasOwn(source, key) ? source[key] : undefined));
      case 'label': {
        const read = labelReader(field, this.#settings);
        return ({ source }) => read(source);
      }
      case 'constant':
        return usually({ slot: TEXT, convert: () => origin.value }, () => origin.value);
      case 'capture':
        return this.#capture(origin.extractor, origin.group);
      case 'computed':
        return this.#computed(origin);
    }
  }

  #capture(extractor: Extractor, group: number): Getter {
    const { extractors } = this.table;
    const from = this.written(extractor.from, extractor.step);
    const index = extractors.indexOf(extractor);
    return (draft) => {
      draft.matches ??= new Array(extractors.length);
      if (draft.matches[index] === undefined) {
        const text = from(draft);
        draft.matches[index] = text === undefined ? null : extractor.regex.exec(text);
      }
      return draft.matches[index]?.[group] || undefined;
    };
  }

  #computed({ from, compute, computeAll }: Computed): Getter {
    const inputs = from.map((field) => this.of(field));
    const [only] = inputs;
    if (inputs.length > 1) return (draft) => compute(...inputs.map((get) => get(draft)));
    const ifPresent = (text: string | undefined) => (text === undefined ? text : compute(text));
    const { slot, convert } = only!.fastPath ?? {};
    const both = convert ? (text: string) => ifPresent(convert(text)) : compute;
    const fastPath =
      slot === undefined ? undefined : { slot, convert: both, convertAll: convert ? undefined : computeAll };
    return usually(fastPath, (draft) => ifPresent(only!(draft)));
  }

  /** A time of day gets its date from the field `date` and its offset from `tz`, unless a declared pattern with no day is for the time alone. */
  #time(slot: number): Getter {
    const { timestampFormat } = this.#settings.defaultFields;
    if (timestampFormat?.includes('d') === false) return usually({ slot }, ({ projected }) => projected[slot]);
    // Where a time of day alone could be read, it must leave the fast path, which would not look for its date.
    const convert =
      timestampFormat || this.#format.clockAlone ? (text: string) => (isClock(text) ? undefined : text) : undefined;
    const dateKeys = keysOf('date', this.#settings);
    const getter: Getter = (draft) => {
      const time = draft.projected[slot];
      if (!isClock(time)) return time;
      const fields = this.#fieldsOf(draft);
      if (!fields) return time;
      const dated = joinDate(
        time,
        firstPresent(dateKeys, (key) => fields.get(key)),
      );
      const offset = fields.get('tz');
      return offset && /^[+-]\d\d:?\d\d$/.test(offset) ? `${dated} ${offset}` : dated;
    };
    return usually({ slot, convert }, getter);
  }

  /** Parses a record again, for more than the wanted values. */
  #fieldsOf({ text, error, trace, salvaged }: Draft): Fields | undefined {
    const fields = error ?? this.#format.parse(trace ? text.slice(0, -trace.length) : text);
    return typeof fields === 'string' ? salvaged : fields;
  }

  #slotOf(keys: string[]): number {
    const name = keys.join('\0');
    if (!this.#slots.has(name)) this.#slots.set(name, this.wanted.push(keys) - 1);
    return this.#slots.get(name)!;
  }

  #level(written: Getter): Getter {
    const known = new Map<string, string>();
    const convert = (text: string) => {
      let level = text && known.get(text);
      if (level === undefined) {
        level = normalizeLevel(text.replace(AROUND_LEVEL, ''), this.table.levels);
        if (known.size < 100 && text.length < 100) known.set(detach(text), detach(level));
      }
      return level;
    };
    const { fastPath } = written;
    return usually(fastPath && !fastPath.convert ? { slot: fastPath.slot, convert } : undefined, (draft) => {
      const text = written(draft);
      return text && convert(text);
    });
  }

  #all(): Getter {
    const extracted = this.table.extractors.flatMap(({ regex }) => regex.names.filter((name) => name !== undefined));
    const { aliases = {}, customFields, lookups = {} } = this.#settings;
    const aliased = Object.keys(aliases).filter((name) => !MAPPED_FIELDS.some((builtIn) => builtIn === name));
    const shorten = shortNames(this.#settings);
    const lookedUp = Object.entries(lookups).flatMap(([name, { table }]) =>
      table.columns.filter(Boolean).map((column) => `${name}.${column}`),
    );
    const added = [...new Set([...extracted, ...aliased, ...lookedUp, ...Object.keys(customFields)])].map((name) => {
      const typed = FIELD_TYPES[typeOf(name, this.#settings)] !== undefined;
      return [name, typed ? this.of(name) : this.written(name)] as const;
    });
    let layout = layoutOf([]);
    return (draft) => {
      const all: Member[] = this.#fieldsOf(draft)?.leaves() ?? [];
      for (const member of all) member[0] = shorten(member[0]);
      for (const [name, get] of added) all.push([name, get(draft)]);
      const source = shownFields(draft.source);
      // A record's own keys win over those of the shipper's record around it.
      const own = typeof this.#settings.envelope === 'object' ? new Set(all.map(([name]) => name)) : undefined;
      for (const name in source) if (!own?.has(name)) all.push([name, source[name]]);
      if (!layout.fits(all)) layout = layoutOf(all);
      return layout.write(all);
    };
  }
}
