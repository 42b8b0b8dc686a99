import { parseDuration } from '@logbuddy/base';
import { toNumber } from '@logbuddy/checks';

/** A declared field's text in its standard spelling; undefined where it does not fit the type. */
type Convert = (text: string, readTime: (text: string) => number) => string | undefined;

const BOOLEANS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, 'true'] as const),
  ...['false', 'no', '0'].map((word) => [word, 'false'] as const),
]);

export function isoText(time: number): string | undefined {
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

/** The types of `customFields`. Text needs no conversion. */
export const FIELD_TYPES = {
  STRING: undefined,
  TEXT: undefined,
  NUMERIC: (text) => (Number.isNaN(toNumber(text)) ? undefined : text),
  BOOLEAN: (text) => BOOLEANS.get(text.toLowerCase()),
  DATE: (text, readTime) => isoText(readTime(text)),
  DURATION(text) {
    const millis = text.length > 100 ? undefined : parseDuration(text);
    return millis === undefined ? undefined : String(millis);
  },
} satisfies Record<string, Convert | undefined>;

export type FieldType = keyof typeof FIELD_TYPES;
