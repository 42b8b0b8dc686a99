const INSTANT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** An ISO 8601 time that a person typed, in UTC where it has no offset; undefined for anything else. */
export function parseInstant(text: string): number | undefined {
  const [, date, time = '00:00', zone = 'Z'] = INSTANT.exec(text) ?? [];
  const millis = Date.parse(`${date}T${time}${zone}`);
  // Date.parse reads February 30 as a day in March.
  if (Number.isNaN(millis) || !new Date(`${date}T00:00Z`).toISOString().startsWith(date!)) return undefined;
  return millis;
}

/** `Date` takes a microsecond to write a time, and most are in the same minute as the one before. */
let last = { minute: 0, text: '1970-01-01T00:00:' };

/** A time in ISO 8601, or undefined where there is none. */
export function iso(time: number | null | undefined): string | undefined {
  if (typeof time !== 'number' || !Number.isFinite(time)) return undefined;
  const millis = Math.trunc(time);
  const minute = Math.floor(millis / 60_000) * 60_000;
  if (minute !== last.minute) last = { minute, text: new Date(minute).toISOString().slice(0, -7) };
  const digits = String(100_000 + millis - minute);
  return `${last.text}${digits.slice(1, 3)}.${digits.slice(3)}Z`;
}
