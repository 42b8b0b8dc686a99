export const TIME_PARTS = ['minute', 'hour', 'day', 'week', 'month', 'year'] as const;

const TIME = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)|$)/;
const DAY = 86_400_000;

/** One part of an ISO 8601 time as it is written, whatever its offset; undefined for other text. */
export function timePartOf(text: string, part: (typeof TIME_PARTS)[number]): string | undefined {
  const found = TIME.exec(text);
  if (!found) return undefined;
  const [year, month, day, hour, minute] = found.slice(1).map(Number);
  const value = part === 'week' ? weekOf(Date.UTC(year!, month! - 1, day)) : { year, month, day, hour, minute }[part];
  return Number.isNaN(value) ? undefined : String(value);
}

/** An ISO 8601 week starts on Monday, and is numbered within the year of its Thursday. */
function weekOf(date: number): number {
  const thursday = date + (3 - ((new Date(date).getUTCDay() + 6) % 7)) * DAY;
  return 1 + Math.floor((thursday - Date.UTC(new Date(thursday).getUTCFullYear(), 0)) / (7 * DAY));
}
