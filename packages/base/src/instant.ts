const INSTANT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** An ISO 8601 time that a person typed, in UTC where it has no offset; undefined for anything else. */
export function parseInstant(text: string): number | undefined {
  const [, date, time = '00:00', zone = 'Z'] = INSTANT.exec(text) ?? [];
  const millis = Date.parse(`${date}T${time}${zone}`);
  // Date.parse reads February 30 as a day in March.
  if (Number.isNaN(millis) || !new Date(`${date}T00:00Z`).toISOString().startsWith(date!)) return undefined;
  return millis;
}

/** `parseInstant` for a value from a URL's query, where an offset's plus sign becomes a space unless it is escaped. */
export function parseQueryInstant(text: string): number | undefined {
  return parseInstant(text.replace(/(?<=:\d\d(?:\.\d{1,9})?) (?=\d\d:?\d\d$)/, '+'));
}

/**
 * The last minute that was formatted. `Date` takes a microsecond to format a time, and most times share their minute
 * with the one before.
 */
let last = { minute: 0, text: '1970-01-01T00:00:' };

/** Whole seconds since 1970 and the nanoseconds after them, with no zone and with 3, 6 or 9 decimals. */
export function timeText(seconds: number, nanos: number): string {
  const minute = Math.floor(seconds / 60);
  if (minute !== last.minute) {
    // A time outside the range of a Date is clamped to that range.
    const date = new Date(Math.max(-8.64e15, Math.min(minute * 60_000, 8.64e15)));
    last = { minute, text: date.toISOString().slice(0, -7) };
  }
  const second = seconds - 60 * minute;
  const fraction = nanos % 1e6 === 0 ? 1e3 + nanos / 1e6 : nanos % 1e3 === 0 ? 1e6 + nanos / 1e3 : 1e9 + nanos;
  return `${last.text}${second < 10 ? '0' : ''}${second}.${String(fraction).slice(1)}`;
}

/** A time in ISO 8601, or undefined where there is none. */
export function iso(time: number | null | undefined): string | undefined {
  if (typeof time !== 'number' || !Number.isFinite(time)) return undefined;
  const millis = Math.trunc(time);
  const seconds = Math.floor(millis / 1000);
  return `${timeText(seconds, (millis - 1000 * seconds) * 1e6)}Z`;
}
