import { Dictionary, Duration, List, OneOf, Pattern, type Static, Strict, Type } from '@logbuddy/base';
import { FIELD_TYPES, type FieldType } from './fields/types.ts';

const Key = () => Type.Optional(Type.String({ minLength: 1 }));

/** The keys of `logFormat` that every format takes. */
export const CommonSettings = Strict({
  defaultFields: Strict(
    {
      timestamp: Key(),
      timestampFormat: Key(),
      level: Key(),
      message: Key(),
      source: Key(),
      data: Key(),
      logger: Key(),
    },
    { default: {}, description: "The record's key for each built-in field" },
  ),
  customFields: Dictionary(OneOf(Object.keys(FIELD_TYPES) as FieldType[]), { default: {} }),
  timeZone: Type.String({ default: 'UTC', description: 'The IANA zone of times that carry no offset' }),
  levels: Dictionary(Type.String(), { default: {}, description: 'More level spellings' }),
  extract: Type.Optional(
    Dictionary(List(Pattern()), { description: 'Field to regexes whose named groups become fields' }),
  ),
  logEntryStartRegex: Type.Optional(
    Pattern({ description: 'A line that does not match continues the record before it' }),
  ),
  flushMillis: Type.Optional(Duration({ description: 'How long a record waits for more lines (default 1000)' })),
  envelope: Type.Optional(OneOf(['docker', 'cri'], { description: 'The container runtime whose lines wrap the log' })),
  encoding: Type.Optional(Type.String({ description: 'A label that TextDecoder knows (default utf-8)' })),
  maxRecordBytes: Type.Integer({ minimum: 16, maximum: 16 << 20, default: 1 << 20 }),
});
export type Settings = Static<typeof CommonSettings> & {
  /** No key of the config: the fields that the records at hand may take from their labels (see fields/labels.ts). */
  labelled?: readonly string[];
};

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(CommonSettings.properties).flatMap(([key, schema]) =>
    'default' in schema ? [[key, schema.default]] : [],
  ),
) as Settings;

const USUAL_KEYS = {
  timestamp: ['timestamp', '@timestamp', 'time', 'ts', 't', 'date'],
  level: ['level', 'lvl', 'severity', 'levelname', 'log.level'],
  message: ['message', 'msg'],
  source: ['source'],
  data: ['data'],
  logger: ['logger'],
};

/** The built-in fields that come from a key of the record. */
export const MAPPED_FIELDS = Object.keys(USUAL_KEYS) as (keyof typeof USUAL_KEYS)[];

/** The record's keys that may hold a field. The first that is present does. */
export function keysOf(field: string, settings: Settings): string[] {
  const builtIn = MAPPED_FIELDS.find((name) => name === field);
  if (!builtIn) return [field];
  const own = settings.defaultFields[builtIn];
  return own === undefined ? USUAL_KEYS[builtIn] : [own];
}

/** A field's declared type. A built-in time or level is read as such, whatever is declared. */
export function typeOf(field: string, { customFields }: Settings): FieldType {
  const declared = field !== 'timestamp' && field !== 'level' && Object.hasOwn(customFields, field);
  return declared ? customFields[field]! : 'STRING';
}

/** Fields such as `_file`, which the source gives and the record's text does not show. */
export function isSourceField(field: string, { labelled }: Settings): boolean {
  return /^_[a-z]+$/.test(field) || labelled?.includes(field) === true;
}
