// The types that `customFields` can declare, and their conversions.
import { iso, parseDuration } from '@logbuddy/base';
import { toNumber } from '@logbuddy/checks';

/** A declared field's text in its standard spelling; undefined where it does not fit the type. */
type Convert = (text: string, readTime: (text: string) => number) => string | undefined;

const BOOLEANS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, 'true'] as const),
  ...['false', 'no', '0'].map((word) => [word, 'false'] as const),
]);

/** As spreadsheets save them: `1,234.5`, `1.234,5`, `1 234,5`, `12,5`. `1,234` has two readings, and so none. */
const WITH_POINT = /^-?[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,})$/;
const DECIMAL_COMMA = /^-?(?:\d+|[1-9]\d{0,2}(?:[.\u00a0\u202f ]\d{3})+)(?:,\d+)?$/;
const TWO_READINGS = /^-?[1-9]\d{0,2},\d{3}$/;

/** `NUMERIC` in a table's cell. */
function cellNumber(text: string): string | undefined {
  if (!Number.isNaN(toNumber(text))) return text;
  if (WITH_POINT.test(text)) return text.replaceAll(',', '');
  return hasDecimalComma(text) ? withDecimalPoint(text) : undefined;
}

const withDecimalPoint = (text: string) => text.replace(/[^\d,-]/g, '').replace(',', '.');

/** Whether a number can only be one with a decimal comma. */
export const hasDecimalComma = (text: string): boolean =>
  text.includes(',') && DECIMAL_COMMA.test(text) && !TWO_READINGS.test(text);

/** The types of `customFields`. Text needs no conversion. */
export const FIELD_TYPES = {
  STRING: undefined,
  TEXT: undefined,
  NUMERIC: (text) => (Number.isNaN(toNumber(text)) ? undefined : text),
  DECIMAL_COMMA: (text) => (DECIMAL_COMMA.test(text) ? withDecimalPoint(text) : undefined),
  BOOLEAN: (text) => BOOLEANS.get(text.toLowerCase()),
  DATE: (text, readTime) => iso(readTime(text)),
  DURATION(text) {
    const millis = text.length > 100 ? undefined : parseDuration(text);
    return millis === undefined ? undefined : String(millis);
  },
} satisfies Record<string, Convert | undefined>;

export type FieldType = keyof typeof FIELD_TYPES;

/** `respells` says that the field's text may differ from the record's. */
export function conversionOf(type: FieldType, settings: object): { convert: Convert | undefined; respells: boolean } {
  const inCell = type === 'NUMERIC' && 'logType' in settings && settings.logType === 'TABLE';
  const convert = inCell ? cellNumber : FIELD_TYPES[type];
  return { convert, respells: convert !== undefined && convert !== FIELD_TYPES.NUMERIC };
}
