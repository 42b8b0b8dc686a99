// Hours that come round every week, for silences and routes.
import { List, OneOf, type Static, Strict, Type } from '@logbuddy/base';
import { LRUCache } from 'lru-cache';

const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const;
const timeOfDay = Type.String({ pattern: '^([01]\\d|2[0-3]):[0-5]\\d$|^24:00$', description: 'HH:MM' });

export const weeklySchema = Strict(
  {
    days: List(OneOf(DAYS), { minItems: 1, uniqueItems: true }),
    from: timeOfDay,
    to: timeOfDay,
    timeZone: Type.String({ default: 'UTC' }),
  },
  { description: 'Hours that begin on each of "days". Where "to" is not after "from", they end on the next day' },
);
export type Weekly = Static<typeof weeklySchema>;

/** For each time zone, a function that gives the weekday and the time of day. It formats each minute only once. */
const clocks = new LRUCache({
  max: 100,
  memoMethod(timeZone: string) {
    const style = { timeZone, weekday: 'short', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
    const format = new Intl.DateTimeFormat('en-US', style);
    let last = { minute: Number.NaN, day: 0, time: '' };
    return (now: number) => {
      const minute = Math.floor(now / 60_000);
      if (minute === last.minute) return last;
      const parts = Object.fromEntries(format.formatToParts(now).map(({ type, value }) => [type, value.toLowerCase()]));
      last = {
        minute,
        day: DAYS.indexOf(parts.weekday as Weekly['days'][number]),
        time: `${parts.hour}:${parts.minute}`,
      };
      return last;
    };
  },
});

/** Why the hours' `timeZone` cannot be used, if so. */
export function timeZoneFault({ timeZone }: Weekly): string | undefined {
  try {
    clocks.memo(timeZone);
    return undefined;
  } catch {
    return 'takes a name such as Europe/Berlin';
  }
}

export function inWeeklyHours({ days, from, to, timeZone }: Weekly, now: number): boolean {
  const { day, time } = clocks.memo(timeZone)(now);
  const beganToday = days.includes(DAYS[day]!) && time >= from;
  return from < to ? beganToday && time < to : beganToday || (days.includes(DAYS.at(day - 1)!) && time < to);
}
