import { type Fields, fieldsOfMap } from '../formats/format.ts';
import { MAPPED_FIELDS, type Settings } from '../settings.ts';
import { EntryParser, type ParsedRecord } from './entry-parser.ts';

/** Reads records that arrive already split into fields, each built-in one under its own name. */
export class StructuredParser {
  #parser: EntryParser;
  #record!: Fields;
  #previous: number | undefined;

  constructor(settings: Settings, fields: readonly string[]) {
    const { timestampFormat } = settings.defaultFields;
    const defaultFields = { ...Object.fromEntries(MAPPED_FIELDS.map((name) => [name, name])), timestampFormat };
    this.#parser = new EntryParser(
      { ...settings, defaultFields, joinTraces: false },
      { parse: () => this.#record },
      fields,
      true,
    );
  }

  parse(plainText: string, values: Map<string, string>, now: number): ParsedRecord {
    this.#record = fieldsOfMap(values);
    const record = this.#parser.parse(plainText, undefined, {}, { now, previous: () => this.#previous });
    if (!Number.isNaN(record.time)) this.#previous = record.time;
    return record;
  }
}
