// `Date` takes a microsecond to write a time, and a record's is mostly in the same minute as the one before.
let lastMinute = Number.NaN;
let lastMinuteText = '';

/** Whole seconds since 1970 and the nanoseconds after them, with no zone and with 3, 6 or 9 decimals. */
export function timeText(seconds: number, nanos: number): string {
  const minute = Math.floor(seconds / 60);
  if (minute !== lastMinute) {
    // Past the range of a Date, the nearest one stands in.
    lastMinuteText = new Date(Math.max(-8.64e15, Math.min(minute * 60_000, 8.64e15))).toISOString().slice(0, -7);
    lastMinute = minute;
  }
  const second = seconds - 60 * minute;
  const fraction = nanos % 1e6 === 0 ? 1e3 + nanos / 1e6 : nanos % 1e3 === 0 ? 1e6 + nanos / 1e3 : 1e9 + nanos;
  return `${lastMinuteText}${second < 10 ? '0' : ''}${second}.${String(fraction).slice(1)}`;
}

/** What `toISOString` gives for a time after 1970. */
export function isoText(millis: number): string {
  return `${timeText(Math.floor(millis / 1000), Math.floor(millis % 1000) * 1e6)}Z`;
}
