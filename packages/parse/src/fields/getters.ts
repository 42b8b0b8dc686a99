import { detach, escapeJson, iso } from '@logbuddy/base';
import { type Captures, type LevelTable, levelTable, normalizeLevel } from '@logbuddy/checks';
import type { Parser } from '../formats/format.ts';
import { isSourceField, keysOf, MAPPED_FIELDS, type Settings, shortNames, typeOf } from '../settings.ts';
import { createTimeReader, isClock, joinDate, type TimeContext, type TimeReader } from '../time/index.ts';
import { LEVEL_PADDING } from './colours.ts';
import { type Extractor, extractorsOf, groupsFor } from './extract.ts';
import { labelReader, shownFields } from './labels.ts';
import { levelByRules } from './level-rules.ts';
import { STACK_KEYS, shapeOfMessage } from './message-shape.ts';
import { ABSENT, type Choice, TEXT } from './pick.ts';
import { conversionOf, FIELD_TYPES } from './types.ts';

/** Asked for as a field, it gives the record's leaves and the fields added to them, as JSON that is safe to print. */
export const ALL_FIELDS = '\0fields';

/** Put before a field's name, it asks for the text that the record has: a level of `eror`, and not `ERROR`. */
export const AS_WRITTEN = '\0written:';
export const AROUND_LEVEL = new RegExp(`^${LEVEL_PADDING}|${LEVEL_PADDING}$`, 'g');

/** A record while its fields are being worked out. */
export interface Draft {
  text: string;
  error: string | undefined;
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

/** `usual` is what it gives for every record that parses, where that is so simple. */
export type Getter = ((draft: Draft) => string | undefined) & { fastPath?: Choice };

const usually = (fastPath: Choice | undefined, getter: Getter): Getter => Object.assign(getter, { fastPath });

/** Makes the function that gives each field, and notes which of the record's keys those need. */
export class Getters {
  readonly wanted: string[][] = [];
  readonly levels: LevelTable;
  readonly extractors: Extractor[];
  readonly readTime: TimeReader;
  #settings: Settings;
  #format: Parser;

  constructor(settings: Settings, format: Parser) {
    this.#settings = settings;
    this.#format = format;
    this.levels = levelTable(settings.levels);
    this.extractors = extractorsOf(settings);
    this.readTime = createTimeReader({ ...settings.defaultFields, timeZone: settings.timeZone });
  }

  /** A field as rules see it. */
  of(field: string): Getter {
    if (field === 'timestamp') return ({ time }) => iso(time);
    if (field === ALL_FIELDS) return this.#all();
    if (field.startsWith(AS_WRITTEN)) return this.written(field.slice(AS_WRITTEN.length));
    if (field === '_shape') return this.#shape();
    const written = this.written(field);
    if (field === 'level') {
      const own = this.#level(written);
      const { levelRules } = this.#settings;
      return levelRules?.length ? levelByRules(levelRules, (name) => (name === 'level' ? own : this.of(name))) : own;
    }
    const type = typeOf(field, this.#settings);
    const { convert } = conversionOf(type, this.#settings);
    if (!convert) return written;
    return (draft) => {
      const text = written(draft);
      const value = text ? convert(text, (time) => this.readTime(time, draft.context)) : undefined;
      if (text && value === undefined) draft.misfit ??= `${field} is not ${type}: ${text.slice(0, 200)}`;
      return value;
    };
  }

  /** A field as the record, or one of the steps of `extract` before `step`, spells it. */
  written(field: string, step?: number): Getter {
    const own = this.#settings.labelled?.includes(field) ? this.#labelled(field) : this.#own(field);
    const groups = groupsFor(field, this.extractors, this.#settings, step).map(({ extractor, group }): Getter => {
      const from = this.written(extractor.from, extractor.step);
      const index = this.extractors.indexOf(extractor);
      return (draft) => {
        draft.matches ??= new Array(this.extractors.length);
        if (draft.matches[index] === undefined) {
          const text = from(draft);
          draft.matches[index] = text === undefined ? null : extractor.regex.exec(text);
        }
        return draft.matches[index]?.[group];
      };
    });
    return groups.reduceRight((otherwise, group) => (draft) => group(draft) || otherwise(draft), own);
  }

  /** A label comes before the record's own key of that name. */
  #labelled(field: string): Getter {
    const [label, own] = [labelReader(field, this.#settings), this.#own(field)];
    return (draft) => label(draft.source) ?? own(draft);
  }

  #own(field: string): Getter {
    if (field === 'plainText') return usually({ slot: TEXT }, ({ text }) => text);
    if (field === 'parseError') return usually({ slot: ABSENT }, ({ error }) => error);
    const slot = this.#slotOf(keysOf(field, this.#settings));
    if (field === 'message') {
      return usually({ slot }, ({ error, projected, text }) => (error === undefined ? projected[slot] : text));
    }
    if (field === 'timestamp') return this.#time(slot);
    if (isSourceField(field, this.#settings)) return ({ projected, source }) => source[field] ?? projected[slot];
    return usually({ slot }, ({ projected }) => projected[slot]);
  }

  /** A time of day gets its date from the key `date` and its offset from `tz`, unless a declared pattern with no day is for the time alone. */
  #time(slot: number): Getter {
    const { timestampFormat } = this.#settings.defaultFields;
    if (timestampFormat?.includes('d') === false) return usually({ slot }, ({ projected }) => projected[slot]);
    // With no pattern, a time of day alone cannot be read, and so is never taken for a usual time.
    const convert = timestampFormat ? (text: string) => (isClock(text) ? undefined : text) : undefined;
    const getter: Getter = ({ projected, text }) => {
      const time = projected[slot];
      if (!isClock(time)) return time;
      const fields = this.#format.parse(text);
      if (typeof fields === 'string') return time;
      const dated = joinDate(time, fields.get('date'));
      const offset = fields.get('tz');
      return offset && /^[+-]\d\d:?\d\d$/.test(offset) ? `${dated} ${offset}` : dated;
    };
    return usually({ slot, convert }, getter);
  }

  #slotOf(keys: string[]): number {
    const slot = this.wanted.findIndex((other) => other.join('\0') === keys.join('\0'));
    return slot >= 0 ? slot : this.wanted.push(keys) - 1;
  }

  #level(written: Getter): Getter {
    const known = new Map<string, string>();
    const convert = (text: string) => {
      let level = text && known.get(text);
      if (level === undefined) {
        level = normalizeLevel(text.replace(AROUND_LEVEL, ''), this.levels);
        if (known.size < 100 && text.length < 100) known.set(detach(text), detach(level));
      }
      return level;
    };
    return usually(written.fastPath && { ...written.fastPath, convert }, (draft) => {
      const text = written(draft);
      return text && convert(text);
    });
  }

  #shape(): Getter {
    const message = this.written('message');
    const slot = this.#slotOf(STACK_KEYS);
    return (draft) => {
      const text = message(draft);
      return text === undefined ? undefined : shapeOfMessage(text, draft.projected[slot]);
    };
  }

  #all(): Getter {
    const extracted = this.extractors.flatMap(({ regex }) => regex.names.filter((name) => name !== undefined));
    const { aliases = {}, customFields } = this.#settings;
    const aliased = Object.keys(aliases).filter((name) => !MAPPED_FIELDS.some((builtIn) => builtIn === name));
    const shorten = shortNames(this.#settings);
    const added = [...new Set([...extracted, ...aliased, ...Object.keys(customFields)])].map((name) => {
      const typed = FIELD_TYPES[typeOf(name, this.#settings)] !== undefined;
      return [name, typed ? this.of(name) : this.written(name)] as const;
    });
    let layout = layoutOf([]);
    return (draft) => {
      const parsed = draft.error ?? this.#format.parse(draft.text);
      const all: Member[] = typeof parsed === 'string' ? [] : parsed.leaves();
      for (const member of all) member[0] = shorten(member[0]);
      for (const [name, get] of added) all.push([name, get(draft)]);
      const source = shownFields(draft.source);
      for (const name in source) all.push([name, source[name]]);
      if (!layout.fits(all)) layout = layoutOf(all);
      return layout.write(all);
    };
  }
}

type Member = [name: string, text: string | undefined];

/** Writes members with these names as a JSON object, in a third of `JSON.stringify`'s time. Of one name, the last counts. */
function layoutOf(sample: Member[]) {
  const names = sample.map(([name]) => name);
  const places = new Map(names.map((name, at) => [name, at]));
  const keys = Array.from(places, ([name, at]) => {
    // A join gives one flat string, where a template would give a rope to be walked at every use.
    const after = (before: string) => [before, '"', escapeJson(name), '":"'].join('');
    return { first: after('{'), later: after('",'), at };
  });
  return {
    fits: (members: Member[]) => members.length === names.length && names.every((name, at) => members[at]![0] === name),
    write(members: Member[]): string {
      let json = '';
      for (const { first, later, at } of keys) {
        const text = members[at]![1];
        if (text !== undefined) json += (json ? later : first) + escapeJson(text);
      }
      return json ? `${json}"}` : '{}';
    },
  };
}
