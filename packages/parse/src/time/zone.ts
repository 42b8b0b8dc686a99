// Time zones: the source's own, and those that a log names.
import { DAY, digitAt, HOUR, MINUTE } from './calendar.ts';

export interface TimeContext {
  /** The wall clock, in epoch milliseconds. */
  now: number;
  /** The time of the entry before. It is asked for only in a repeated hour, so it may be costly. */
  previous(): number | undefined;
}

/** Turns a local time, counted as if it were UTC, into epoch milliseconds. */
export type Zone = (local: number, context: TimeContext) => number;

/** The offsets on either side of `change`; they are equal on most days. */
interface Offsets {
  before: number;
  after: number;
  change: number;
}

const zones = new Map<string, Zone>();

/** The zone with this IANA name or fixed offset; undefined where there is none. */
export function findZone(name: string): Zone | undefined {
  const fixed = /^(?:Etc\/)?(?:UTC|GMT|Z)$/i.test(name) ? 0 : readOffset(name.replace(/^(?:UTC|GMT)/, ''), 0);
  if (!Number.isNaN(fixed)) return (local) => local - fixed;
  const key = name.toLowerCase();
  try {
    if (!zones.has(key)) zones.set(key, namedZone(name));
  } catch {
    return undefined;
  }
  return zones.get(key);
}

/** The offset that fills `text` from `at` to `end`: `+01`, `+0100` or `+01:00`. NaN for anything else. */
export function readOffset(text: string, at: number, end = text.length): number {
  const sign = at < end ? text.charCodeAt(at) : 0;
  if (sign !== 43 && sign !== 45) return Number.NaN;
  const colon = end - at > 4 && text.charCodeAt(end - 3) === 58;
  let value = 0;
  let digits = 0;
  for (let i = at + 1; i < end; i++) {
    if (colon && i === end - 3) continue;
    const digit = digitAt(text, i);
    if (digit < 0) return Number.NaN;
    value = value * 10 + digit;
    digits++;
  }
  if (digits <= 2) value *= 100;
  if (digits === 0 || value > 1800 || value % 100 > 59) return Number.NaN;
  return (44 - sign) * (((value / 100) | 0) * HOUR + (value % 100) * MINUTE);
}

function namedZone(timeZone: string): Zone {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const offsetAt = (time: number) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(time)) ?? [];
    return (sign === '-' ? -1 : 1) * (+hours * HOUR + +minutes * MINUTE + +seconds * 1000);
  };
  // Intl takes microseconds, so it is asked about each day once.
  const days = new Map<number, Offsets>();
  let lastDay = Number.NaN;
  let offsets: Offsets;

  return (local, context) => {
    if (Number.isNaN(local)) return local;
    const day = Math.floor(local / DAY);
    if (day !== lastDay) {
      if (days.size > 10_000) days.clear();
      offsets = days.get(day) ?? offsetsAround(day, offsetAt);
      days.set(day, offsets);
      lastDay = day;
    }
    const early = local - offsets.before;
    const late = local - offsets.after;
    // In a skipped hour neither reading is valid, and the earlier offset moves the time forward.
    if (early === late || late < offsets.change) return early;
    if (early >= offsets.change) return late;
    const near = context.previous() ?? (context.now < late + HOUR ? context.now : early);
    return Math.abs(near - early) <= Math.abs(near - late) ? early : late;
  };
}

function offsetsAround(day: number, offsetAt: (time: number) => number): Offsets {
  let low = (day - 1) * DAY;
  let change = (day + 2) * DAY;
  const before = offsetAt(low);
  const after = offsetAt(change);
  while (before !== after && change - low > 1) {
    const middle = Math.floor((low + change) / 2);
    if (offsetAt(middle) === before) low = middle;
    else change = middle;
  }
  return { before, after, change };
}

/** Hours east of UTC: RFC 2822's names, and others that have one meaning. */
// biome-ignore format: a table
const ABBREVIATIONS = new Map(Object.entries({
  Z: 0, UT: 0, UTC: 0, GMT: 0, EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7, AKST: -9,
  AKDT: -8, HST: -10, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3, SAST: 2, HKT: 8, SGT: 8,
  JST: 9, KST: 9, AWST: 8, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13,
  MEZ: 1, MESZ: 2, MEST: 2, IDT: 3, PKT: 5, WIB: 7, WITA: 8, NST: -3.5, NDT: -2.5, HDT: -9,
}));

/** What else an abbreviation stands for, and those that are words too. These count only where the source's own zone agrees. */
// biome-ignore format: a table
const OTHER_MEANINGS = new Map(Object.entries({
  CST: [8, -5], CDT: [-4], PST: [8], IST: [5.5, 1, 2], AST: [-4, 3], ADT: [-3], SST: [-11], CHST: [10], WAT: [1], CAT: [2],
  EAT: [3], MET: [1], WIT: [9],
}));

/** In free text, these more often mean a packet and an interrupt table. */
const JARGON = ['PKT', 'IDT'];

/** A regex source for those zone names of `inWrittenZone` that cannot be mistaken for another word. */
export const ZONE_WORD = String.raw`(?:(?:UTC|GMT)[+-]\d\d?(?::?\d\d)?|${[...ABBREVIATIONS.keys()].filter((name) => name.length > 2 && !JARGON.includes(name)).join('|')}|(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)(?:/[A-Z][\w-]+){1,2}|Etc/(?:UTC|GMT(?:[+-]\d\d?)?)|US/(?:Eastern|Central|Mountain|Pacific))`;

const areas = new Map<string, Zone | undefined>();

/** A local time in the zone that the log itself names: `CEST`, `GMT+2` or `Europe/Berlin`. */
export function inWrittenZone(name: string, local: number, own: Zone, context: TimeContext): number {
  const capitals = name.toUpperCase();
  const others = OTHER_MEANINGS.get(capitals);
  if (others) {
    const time = own(local, context);
    if (others.includes((local - time) / HOUR)) return time;
  }
  const hours = ABBREVIATIONS.get(capitals);
  if (hours !== undefined) return local - hours * HOUR;
  if (!/^(?:UTC|GMT)[+-]|\//.test(name) || name.length > 40) return Number.NaN;
  if (areas.size > 1000) areas.clear();
  if (!areas.has(name)) areas.set(name, findZone(name));
  return areas.get(name)?.(local, context) ?? Number.NaN;
}
