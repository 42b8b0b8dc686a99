import { type Check, compileMatcher, fieldsOf, type Matcher } from '@logbuddy/checks';
import type { Fields } from '../formats/format.ts';
import { MAPPED_FIELDS, type Settings } from '../settings.ts';
import type { TimeContext } from '../time/index.ts';
import { EntryParser, type ParsedRecord } from './entry-parser.ts';
import { type Draft, type Getter, Getters } from './getters.ts';
import { project } from './projector.ts';

/** A record that arrives already split into fields, each built-in one under its own name. */
export interface StructuredRecord extends Fields {
  readonly plainText: string;
}

const NO_SOURCE = {};

/** Reads structured records. Most match no check, so `matches` reads only the fields that the checks test. */
export class StructuredParser {
  #parser: EntryParser;
  #record!: StructuredRecord;
  #previous: number | undefined;
  #context = { now: 0, previous: () => this.#previous };
  #tested: { getters: Getters; values: Getter[]; matcher: Matcher };

  constructor(given: Settings, fields: readonly string[], checks: readonly Check[]) {
    const { timestampFormat } = given.defaultFields;
    const defaultFields = { ...Object.fromEntries(MAPPED_FIELDS.map((name) => [name, name])), timestampFormat };
    const settings = { ...given, defaultFields, joinTraces: false };
    const format = { parse: () => this.#record };
    this.#parser = new EntryParser(settings, format, fields, true);
    const getters = new Getters(settings, format);
    const tested = [...new Set(checks.flatMap(fieldsOf))];
    const values = tested.map((field) => getters.of(field));
    this.#tested = { getters, values, matcher: compileMatcher(checks, tested) };
  }

  matches(record: StructuredRecord, now: number): boolean {
    const { getters, values, matcher } = this.#tested;
    this.#record = record;
    this.#context.now = now;
    const draft = new LazyDraft(this, record, project(record, getters.wanted), this.#context);
    return matcher({ time: now, values: values.map((get) => get(draft)) }).length > 0;
  }

  parse(record: StructuredRecord, now: number): ParsedRecord {
    this.#record = record;
    this.#context.now = now;
    const parsed = this.#parser.parse(record.plainText, undefined, undefined, NO_SOURCE, this.#context);
    if (!Number.isNaN(parsed.time)) this.#previous = parsed.time;
    return parsed;
  }
}

/** A draft that decodes the record's text and reads its time only if a getter asks for them. */
class LazyDraft implements Draft {
  readonly error = undefined;
  readonly trace = undefined;
  readonly salvaged = undefined;
  readonly source = NO_SOURCE;
  readonly projected: Draft['projected'];
  readonly context: TimeContext;
  misfit: Draft['misfit'];
  matches: Draft['matches'];
  #parser: StructuredParser;
  #record: StructuredRecord;

  constructor(parser: StructuredParser, record: StructuredRecord, projected: Draft['projected'], context: TimeContext) {
    this.#parser = parser;
    this.#record = record;
    this.projected = projected;
    this.context = context;
  }

  get text(): string {
    return this.#record.plainText;
  }

  get time(): number {
    return this.#parser.parse(this.#record, this.context.now).time;
  }
}
