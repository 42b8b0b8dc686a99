// What JSON logs hold besides plain values: a program's own record inside a shipper's, and journald's bytes.
import { escapeRegex } from '@logbuddy/base';
import type { Hidden } from '../filter/needles.ts';
import { DEFAULT_SETTINGS, keysOf, MAPPED_FIELDS, type Settings } from '../settings.ts';
import { type Fields, firstPresent } from './format.ts';

/** The keys under which shippers put the line that they read. */
export const LINE_KEYS = ['log', 'message'];

/** A regex source for the start of a JSON string that holds an object. */
export const HOLDS_OBJECT = String.raw`"(?: |\\[nrt]){0,20}\{`;

const WRAPPED = String.raw`"(?:${LINE_KEYS.map(escapeRegex).join('|')})"\s*:\s*${HOLDS_OBJECT}`;
const IS_WRAPPED = new RegExp(WRAPPED);

/** An inner record's quotes are escaped, so no needle finds its keys. */
export const WRAPPED_RECORD: Hidden = { hint: '\\', regex: new RegExp(WRAPPED, 'g') };

/**
 * Makes the function that unwraps a shipper's record: one with no level, whose `log` or `message` is a whole JSON object.
 * It gives undefined for any other. The inner record's keys win, and the shipper's others remain.
 */
export function unwrapper(settings: Settings, parse: (text: string) => Fields | string) {
  const levelKeys = keysOf('level', settings);
  // An inner `time` wins over an outer `timestamp`, so the keys of a built-in field are looked up together.
  const rivals = new Map(
    MAPPED_FIELDS.flatMap((field) => {
      const keys = [...new Set([...keysOf(field, settings.ofBody ?? settings), ...keysOf(field, DEFAULT_SETTINGS)])];
      return [[keysOf(field, settings)[0]!, keys] as const];
    }),
  );
  return (outer: Fields, text: string): Fields | undefined => {
    if (!text.includes('\\') || !IS_WRAPPED.test(text)) return undefined;
    if (firstPresent(levelKeys, (key) => outer.get(key)) !== undefined) return undefined;
    const inner = firstPresent(LINE_KEYS, (key) => {
      const parsed = outer.isText?.(key) ? parse(outer.get(key)!) : undefined;
      return typeof parsed === 'string' ? undefined : parsed;
    });
    return (
      inner && {
        get: (key) => firstPresent(rivals.get(key) ?? [key], (each) => inner.get(each)) ?? outer.get(key),
        leaves: () => [...outer.leaves(), ...inner.leaves()],
      }
    );
  };
}

/** journalctl writes a message that has a control character, such as a colour code, as an array of its bytes. */
export const JOURNAL_BYTES: Hidden = { hint: '[', regex: /"MESSAGE"\s*:\s*\[/g };

export function withJournalText(fields: Fields): Fields | undefined {
  const written = fields.isText?.('MESSAGE') ? undefined : fields.get('MESSAGE');
  if (written === undefined || !/^\[\d[\d,]*\]$/.test(written)) return undefined;
  const text = Buffer.from(written.slice(1, -1).split(',').map(Number)).toString();
  return {
    get: (key) => (key === 'MESSAGE' ? text : fields.get(key)),
    leaves: () => [...fields.leaves(), ['MESSAGE', text]],
  };
}
