// The keys of `logFormat` that every format takes, and what they say of a record's keys.
import { Dictionary, Duration, escapeRegex, List, OneOf, Pattern, type Static, Strict, Type } from '@logbuddy/base';
import { CheckSchema, IS_NULL } from '@logbuddy/checks';
import { FIELD_TYPES, type FieldType } from './fields/types.ts';
import type { Table } from './lookups/table.ts';
import { PipelineSchema } from './pipelines/schema.ts';

const Key = () => Type.Optional(Type.String({ minLength: 1 }));

const NAMED_ENVELOPES = ['docker', 'cri', 'compose'] as const;
export type Envelope = (typeof NAMED_ENVELOPES)[number] | { key: string };

const EnvelopeSchema = Type.Unsafe<Envelope>({
  ...Strict({ key: Type.String({ minLength: 1 }) }),
  type: ['string', 'object'],
  // This holds for all but an object. A test of the type would convert the value.
  if: { required: ['key'], maxProperties: 0 },
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  then: { enum: NAMED_ENVELOPES },
  description:
    "What wraps each line: a container runtime, docker compose logs, or a shipper's record with the line under a key",
});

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
  aliases: Type.Optional(
    Dictionary(List(Type.String({ minLength: 1 })), {
      description: "Field to the record's keys that may hold it. The first that is present does",
    }),
  ),
  fieldsUnder: Type.Optional(
    List(Type.String({ minLength: 1 }), { description: 'Objects whose keys are also fields by their own names' }),
  ),
  customFields: Dictionary(OneOf(Object.keys(FIELD_TYPES) as FieldType[]), { default: {} }),
  timeZone: Type.String({ default: 'UTC', description: 'The IANA zone of times that carry no offset' }),
  levels: Dictionary(Type.String(), { default: {}, description: 'More level spellings' }),
  levelRules: Type.Optional(
    Type.Array(Strict({ level: Type.String(), when: CheckSchema }), {
      description: "The first whose check holds gives the level, in place of the record's own",
    }),
  ),
  extract: Type.Optional(
    Dictionary(List(Pattern()), { description: 'Field to regexes whose named groups become fields' }),
  ),
  labels: Type.Optional(Dictionary(Type.String(), { description: 'The _labels of lines that come with none' })),
  pipelines: Type.Optional(
    Dictionary(PipelineSchema, {
      description: 'Parsers and filters in stages, whose labels are the fields NAME.LABEL',
    }),
  ),
  logEntryStartRegex: Type.Optional(
    Pattern({ description: 'A line that does not match continues the record before it' }),
  ),
  flushMillis: Type.Optional(Duration({ description: 'How long a record waits for more lines (default 1000)' })),
  joinTraces: Type.Optional(Type.Boolean({ description: 'Joins stack traces to the entry before them' })),
  envelope: Type.Optional(EnvelopeSchema),
  encoding: Type.Optional(Type.String({ description: 'A label that TextDecoder knows (default utf-8)' })),
  maxRecordBytes: Type.Integer({ minimum: 16, maximum: 16 << 20, default: 1 << 20 }),
});
export type Settings = Static<typeof CommonSettings> & {
  /** No key of the config: the fields that the records at hand may take from their labels (see fields/labels.ts). */
  labelled?: readonly string[];
  /** No key of the config: for entries that a protocol has taken apart, the settings for a JSON record in their message. */
  ofBody?: Settings;
  /** No key of a format: the config's lookups, each with the field whose value is looked up. */
  lookups?: Record<string, { field: string; table: Table }>;
};

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(CommonSettings.properties).flatMap(([key, schema]) =>
    'default' in schema ? [[key, schema.default]] : [],
  ),
) as Settings;

const USUAL_KEYS = {
  timestamp: ['timestamp', '@timestamp', 'time', 'ts', 't', 'date'],
  // Monolog and Python write a name beside a number of their own scale.
  level: ['level_name', 'levelname', 'level', 'lvl', 'severity', 'log.level'],
  message: ['message', 'msg'],
  source: ['source'],
  data: ['data'],
  logger: ['logger'],
};

/** The built-in fields that come from a key of the record. */
export const MAPPED_FIELDS = Object.keys(USUAL_KEYS) as (keyof typeof USUAL_KEYS)[];

/** The record's keys that may hold a field. The first that is present does. */
export function keysOf(field: string, settings: Settings): string[] {
  if (field.endsWith(IS_NULL)) return keysOf(field.slice(0, -IS_NULL.length), settings).map((key) => key + IS_NULL);
  // `.level` is the record's own key `level`, and not the built-in field. A key may also start with a dot itself.
  if (field[0] === '.') return [field, ...namedKeysOf(field.slice(1), settings)];
  const builtIn = MAPPED_FIELDS.find((name) => name === field);
  const own = builtIn && settings.defaultFields[builtIn];
  if (own !== undefined) return [own];
  const { aliases } = settings;
  if (aliases && Object.hasOwn(aliases, field)) return aliases[field]!;
  return builtIn ? USUAL_KEYS[builtIn] : namedKeysOf(field, settings);
}

function namedKeysOf(name: string, { fieldsUnder = [] }: Settings): string[] {
  return [name, ...fieldsUnder.map((parent) => `${parent}.${name}`)];
}

/** Gives the shortest field name for each of a record's keys, which leaves out a parent among `fieldsUnder`. */
export function shortNames({ fieldsUnder = [] }: Settings): (key: string) => string {
  if (fieldsUnder.length === 0) return (key) => key;
  const parents = fieldsUnder.map((parent) => escapeRegex(parent).replaceAll('\\*', '[^.]+'));
  const prefix = new RegExp(`^(?:${parents.join('|')})\\.`);
  return (key) => key.replace(prefix, '');
}

/** A field's declared type. A built-in time or level is read as such, whatever is declared. */
export function typeOf(field: string, { customFields }: Settings): FieldType {
  const declared = field !== 'timestamp' && field !== 'level' && Object.hasOwn(customFields, field);
  return declared ? customFields[field]! : 'STRING';
}
