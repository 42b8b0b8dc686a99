// Works out from a whole sample which number is the day in dates such as 03/04/26.
import { createTimeReader, rivalPatterns } from '@logbuddy/parse';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** The sample's times under one pattern, less those that are then no dates. */
interface Reading {
  pattern: string;
  times: number[];
}

/** The readings with the highest score. */
function best(readings: Reading[], score: (reading: Reading) => number): Reading[] {
  const most = Math.max(...readings.map(score));
  return readings.filter((reading) => score(reading) === most);
}

const latest = ({ times }: Reading) => times.reduce((a, b) => Math.max(a, b), 0);

/** How often the log goes on into the next day within hours. Under a wrong order, each midnight is a gap of a month. */
const midnights = ({ times }: Reading) =>
  times.filter((time, i) => {
    const before = times[i - 1] ?? time;
    return Math.floor(time / DAY) > Math.floor(before / DAY) && time - before < 12 * HOUR;
  }).length;

/** `texts` are the times as written, in the log's order, and `lastWritten` is when the log last changed. */
export function chooseDateOrder(texts: string[], lastWritten: number): { timestampFormat?: string; doubts: string[] } {
  const context = { now: lastWritten, previous: () => undefined };
  const all = rivalPatterns(texts[0]!).map((pattern): Reading => {
    const read = createTimeReader({ timestampFormat: pattern, timeZone: 'UTC' });
    return { pattern, times: texts.map((text) => read(text, context)).filter((time) => !Number.isNaN(time)) };
  });
  const evidence: ((reading: Reading) => number)[] = [
    ({ times }) => times.length,
    (reading) => Number(latest(reading) <= lastWritten + DAY),
    midnights,
    (reading) => Number(Math.abs(lastWritten - latest(reading)) < 2 * DAY),
  ];
  const possible = evidence.reduce(best, all);
  if (possible.length === 1) return { timestampFormat: possible[0]!.pattern, doubts: [] };

  // Where the year may be first or last, the more recent year is far more likely. Nothing as good tells day from month.
  const [likely, ...rivals] = best(possible, (reading) =>
    reading.pattern.includes('y') ? new Date(latest(reading)).getUTCFullYear() : 0,
  );
  const quoted = (readings: Reading[]) => readings.map(({ pattern }) => `"${pattern}"`).join(' or ');
  if (rivals.length > 0) {
    const choices = quoted([likely!, ...rivals]);
    const advice = `new lines are dated by the present, but for old ones set defaultFields.timestampFormat to ${choices}`;
    return { doubts: [`${texts[0]} does not show which is the day: ${advice}`] };
  }
  const others = quoted(possible.filter((reading) => reading !== likely));
  const date = new Date(likely!.times[0]!).toISOString().slice(0, 10);
  return {
    timestampFormat: likely!.pattern,
    doubts: [`${texts[0]} is taken for ${date}: if that is wrong, set defaultFields.timestampFormat to ${others}`],
  };
}
