import { type Fault, OneOf, Strict, type TSchema, Type } from '@logbuddy/base';
import { extractFaults } from './fields/extract.ts';
import { levelRuleFaults } from './fields/level-rules.ts';
import { access } from './formats/access.ts';
import { custom } from './formats/custom.ts';
import type { FormatKind } from './formats/format.ts';
import { json } from './formats/json.ts';
import { logfmt } from './formats/logfmt.ts';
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

export interface LogFormat extends Settings {
  logType: keyof typeof FORMATS;
}

const ownKeys: Record<string, TSchema> = Object.assign({}, ...Object.values(FORMATS).map((kind) => kind.settings));

export const LogFormatSchema = Type.Unsafe<LogFormat>(
  Strict({ logType: OneOf(Object.keys(FORMATS)), ...CommonSettings.properties, ...ownKeys }),
);

export function kindOf(format: LogFormat): FormatKind {
  return FORMATS[format.logType];
}

/** What a schema cannot say about a `logFormat` that fits it. */
export function logFormatFaults(format: LogFormat): Fault[] {
  const kind = kindOf(format);
  const faults = [...(kind.faults?.(format) ?? []), ...extractFaults(format), ...levelRuleFaults(format)];
  const add = (message: string | undefined, ...path: string[]) => message && faults.push({ path, message });
  for (const key of Object.keys(ownKeys)) {
    if (key in format && !(key in kind.settings)) add(`does not apply to ${format.logType}`, key);
  }
  const { timestampFormat } = format.defaultFields;
  add(timestampFormat && checkTimestampFormat(timestampFormat), 'defaultFields', 'timestampFormat');
  add(checkTimeZone(format.timeZone), 'timeZone');
  if (format.encoding !== undefined && !encodingOf(format.encoding)) {
    add(`"${format.encoding}" is not an encoding; use a label such as utf-8, utf-16le or windows-1252`, 'encoding');
  }
  return faults;
}
