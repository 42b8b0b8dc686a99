// The table of formats, and the schema and checks of a whole `logFormat`.
import { type Fault, OneOf, Strict, type TSchema, Type } from '@logbuddy/base';
import { derivedFaults } from './fields/derived.ts';
import { extractFaults } from './fields/extract.ts';
import { levelRuleFaults } from './fields/level-rules.ts';
import { access } from './formats/access.ts';
import { custom } from './formats/custom.ts';
import type { Format, FormatKind } from './formats/format.ts';
import { json } from './formats/json.ts';
import { logfmt } from './formats/logfmt.ts';
import { mixedFormat } from './formats/mixed.ts';
import { syslog } from './formats/syslog.ts';
import { table } from './formats/table.ts';
import { text } from './formats/text.ts';
import { encodingOf } from './framing/encoding.ts';
import { CommonSettings, type Settings } from './settings.ts';
import { checkTimestampFormat, checkTimeZone } from './time/index.ts';

const FORMATS = {
  JSON: json,
  LOGFMT: logfmt,
  TABLE: table,
  CUSTOM: custom,
  SYSLOG: syslog,
  ACCESS: access,
  TEXT: text,
};

export type LogType = keyof typeof FORMATS;

export interface LogFormat extends Settings {
  /** With a list, each record is read by the first that parses it. */
  logType: LogType | LogType[];
  split?: string;
}

const LogTypeSchema = Type.Unsafe<LogFormat['logType']>({
  type: ['string', 'array'],
  items: OneOf(Object.keys(FORMATS)),
  minItems: 1,
  // This holds for all but a list. A test of the type would convert the value.
  if: { minItems: 1, maxItems: 0 },
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  then: { enum: Object.keys(FORMATS) },
});

const ownKeys: Record<string, TSchema> = Object.assign({}, ...Object.values(FORMATS).map((kind) => kind.settings));

export const LogFormatSchema = Type.Unsafe<LogFormat>(
  Strict({ logType: LogTypeSchema, ...CommonSettings.properties, ...ownKeys }),
);

export function logTypesOf({ logType }: Pick<LogFormat, 'logType'>): LogType[] {
  return [logType].flat();
}

const kindsOf = (format: LogFormat): FormatKind[] => logTypesOf(format).map((type) => FORMATS[type]);

/** `header` is that of the blocks that it will parse. */
export function createFormat(format: LogFormat, header: string | undefined): Format {
  return mixedFormat(kindsOf(format).map((kind) => kind.create(format, header)));
}

/** What a schema cannot say about a `logFormat` that fits it. */
export function logFormatFaults(format: LogFormat): Fault[] {
  const kinds = kindsOf(format);
  const types = logTypesOf(format);
  const faults = [
    ...kinds.flatMap((kind) => kind.faults?.(format) ?? []),
    ...extractFaults(format),
    ...levelRuleFaults(format),
  ];
  const add = (message: string | undefined, ...path: string[]) => message && faults.push({ path, message });
  for (const key of Object.keys(ownKeys)) {
    if (key in format && !kinds.some((kind) => key in kind.settings))
      add(`does not apply to ${types.join(' or ')}`, key);
  }
  if (Array.isArray(format.logType) && types.includes('TABLE')) add('TABLE cannot be in a list', 'logType');
  if (types.slice(0, -1).includes('TEXT')) add('TEXT reads every line, so it must come last', 'logType');
  const { timestampFormat } = format.defaultFields;
  add(timestampFormat && checkTimestampFormat(timestampFormat), 'defaultFields', 'timestampFormat');
  add(checkTimeZone(format.timeZone), 'timeZone');
  if (format.encoding !== undefined && !encodingOf(format.encoding)) {
    add(`"${format.encoding}" is not an encoding; use a label such as utf-8, utf-16le or windows-1252`, 'encoding');
  }
  return faults.some(({ warning }) => !warning) ? faults : [...faults, ...derivedFaults(format)];
}
