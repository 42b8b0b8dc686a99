import { Dictionary, OneOf, type Static, Strict, Type } from '@logbuddy/base';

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
  customFields: Dictionary(OneOf(['STRING', 'TEXT']), { default: {} }),
  timeZone: Type.String({ default: 'UTC', description: 'The IANA zone of times that carry no offset' }),
  levels: Dictionary(Type.String(), { default: {}, description: 'More level spellings' }),
  maxRecordBytes: Type.Integer({ minimum: 16, maximum: 16 << 20, default: 1 << 20 }),
});
export type Settings = Static<typeof CommonSettings>;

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

/** Fields such as `_file`, which the source gives and the record's text does not show. */
export function isSourceField(field: string): boolean {
  return /^_[a-z]+$/.test(field);
}
