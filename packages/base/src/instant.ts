const INSTANT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** An ISO 8601 time that a person typed, in UTC where it has no offset; undefined for anything else. */
export function parseInstant(text: string): number | undefined {
  const [, date, time = '00:00', zone = 'Z'] = INSTANT.exec(text) ?? [];
  const millis = Date.parse(`${date}T${time}${zone}`);
  // Date.parse reads February 30 as a day in March.
  if (Number.isNaN(millis) || !new Date(`${date}T00:00Z`).toISOString().startsWith(date!)) return undefined;
  return millis;
}

/** A time in ISO 8601, or undefined where there is none. */
export function iso(time: number | null | undefined): string | undefined {
  return typeof time === 'number' && Number.isFinite(time) ? new Date(time).toISOString() : undefined;
}
