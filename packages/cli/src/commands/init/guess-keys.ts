// For records with keys that no preset knows: which keys hold the level and the message, and which need a declared type.
import { parseInstant } from '@logbuddy/base';
import { LEVELS, normalizeLevel, toNumber } from '@logbuddy/checks';
import { hasDecimalComma, isReadableTime } from '@logbuddy/parse';
import { keysIn, parsed, type Sample, type SampleEntry, share, type WrittenFormat } from './sample.ts';

const MESSAGE_KEY = /(?:^|\.)(?:@mt?|\w*(?:message|msg)|text|event|body|content|log)$/i;
/** Its value may be `Error`, which is then a class and no level. */
const ERROR_CLASS_KEY = /(?:err|error|exception)[._]?(?:name|type|class|kind)$/i;

/** A single letter or a number is too easily something else. */
export const isLevel = (text = '') => /^[a-z]{3,}$/i.test(text) && LEVELS.includes(normalizeLevel(text));

export const valuesOf = (entries: SampleEntry[], key: string) => entries.flatMap(({ fields }) => fields[key] ?? []);

/** The keys of the level and the message, where they are not among the usual ones. */
export function guessKeys(entries: SampleEntry[]): { level?: string; message?: string } {
  const isMissing = (field: 'level' | 'message') => share(entries, (entry) => entry[field]) < 0.5;
  // Some loggers leave the level out where it is INFO, so only the entries that have the key count.
  const holdsLevels = (key: string) => !ERROR_CLASS_KEY.test(key) && share(valuesOf(entries, key), isLevel) > 0.9;
  const keys = keysIn(entries);
  return {
    level: isMissing('level') ? keys.find(holdsLevels) : undefined,
    message: isMissing('message') ? keys.find((key) => MESSAGE_KEY.test(key)) : undefined,
  };
}

/** For a table with no rows yet, where only the names can tell. */
export function guessKeysByName(columns: string[]): { timestamp?: string; level?: string; message?: string } {
  const named = (pattern: RegExp) => columns.find((name) => pattern.test(name));
  return {
    timestamp: named(/time|^ts$/i) ?? named(/date|^when$|_at$/i),
    level: named(/level|severity|^lvl$/i),
    message: named(MESSAGE_KEY),
  };
}

const LOCAL_NUMBER = /^-?(?:[\d.\s]*\d,[\d.,]+|\d{1,3}(?:[.\s]\d{3})+)$/;

/** Declares the fields that comparisons could not read as they are: numbers with a comma, and dates that are not ISO. */
export function guessTypes(sample: Sample, format: WrittenFormat, doubts: string[]): WrittenFormat['customFields'] {
  const entries = parsed(sample.read(format));
  const isOwnTime = (key: string) => entries.some(({ fields, writtenTime }) => writtenTime?.includes(fields[key]!));
  const isNumber = (text: string) => !Number.isNaN(toNumber(text));
  const isLocalDate = (text: string) => !isNumber(text) && parseInstant(text) === undefined && isReadableTime(text);
  const declared: NonNullable<WrittenFormat['customFields']> = {};
  for (const key of keysIn(entries)) {
    const values = valuesOf(entries, key);
    const hasCommas =
      values.some((text) => text.includes(',')) && values.every((text) => isNumber(text) || LOCAL_NUMBER.test(text));
    if (hasCommas && format.logType === 'TABLE')
      declared[key] = values.some(hasDecimalComma) ? 'DECIMAL_COMMA' : 'NUMERIC';
    else if (values.every(isLocalDate) && !isOwnTime(key)) declared[key] = 'DATE';
  }
  // A value that does not fit its declared type would vanish, so such a field stays text.
  const typed = parsed(sample.read({ ...format, customFields: declared }));
  for (const key of Object.keys(declared)) {
    const misfit = entries.find(({ fields }, i) => fields[key] !== undefined && typed[i]!.fields[key] === undefined);
    if (!misfit) continue;
    doubts.push(`${key} has values such as ${misfit.fields[key]}, which gt and lt cannot read as ${declared[key]}`);
    delete declared[key];
  }
  return declared;
}
