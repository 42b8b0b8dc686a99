import { NEVER, type Syntax } from '../filter/needles.ts';
import { type FormatKind, lazyFields } from './format.ts';

const QUOTED = String.raw`"([^"\\]*(?:\\[^][^"\\]*)*)"`;
// Apache's vhost_combined puts `host:port` first, and a proxy may list several addresses. A user's name may hold blanks.
const LINE = new RegExp(
  String.raw`^(?:([\w.-]+:\d+) (?!- ))?((?:[^\s,]+, ){0,20}\S+) \S+ ([^[]{1,256}) \[([^\]]{1,60})\] ${QUOTED} (\d{3}|-) (\d+|-)(?: ${QUOTED} ${QUOTED})?(?:\s([^]*))?$`,
);
const REQUEST = /^([A-Za-z_-]+) (.+?)(?: (HTTP\/[\d.]{1,5}))?$/;

type Match = RegExpExecArray;

/** A dash is how these servers write that they have no value. */
const value = (text: string | undefined) => (text === '-' || text === '' ? undefined : text);
const unescaped = (text: string | undefined) => (text?.includes('\\') ? text.replace(/\\(["\\])/g, '$1') : text);
const ofRequest = (group: number) => (match: Match) => REQUEST.exec(unescaped(match[5])!)?.[group];

const fields = lazyFields<Match>({
  timestamp: (match) => match[4],
  level: (match) => (match[6]![0] === '5' ? 'ERROR' : match[6]![0] === '4' ? 'WARN' : 'INFO'),
  message: (match) => unescaped(match[5]),
  vhost: (match) => match[1],
  ip: (match) => value(match[2]),
  user: (match) => (match[3] === '""' ? undefined : value(match[3])),
  method: ofRequest(1),
  path: ofRequest(2),
  protocol: ofRequest(3),
  status: (match) => value(match[6]),
  bytes: (match) => value(match[7]),
  referrer: (match) => value(unescaped(match[8])),
  userAgent: (match) => value(unescaped(match[9])),
  rest: (match) => match[10]?.trim() || undefined,
});

const BEFORE = new Map([
  ['method', String.raw`\] "`],
  ['status', String.raw`" (?=\d{3} )`],
  ['bytes', String.raw`" (?:\d{3}|-) `],
]);

const LEVELS: [string, string][] = [
  ['ERROR', String.raw`" 5\d\d `],
  ['WARN', String.raw`" 4\d\d `],
  ['INFO', String.raw`" [\d-]`],
];

const syntax: Syntax = {
  before: (key) => (fields.has(key) ? BEFORE.get(key) : NEVER),
  choices: (key) => (key === 'level' ? LEVELS : undefined),
  open: '',
  close: String.raw`\s`,
  escapes: false,
};

function parse(text: string) {
  const match = LINE.exec(text);
  return match ? fields(match) : 'not a common or combined access log line';
}

export const access: FormatKind = { settings: {}, create: () => ({ parse, syntax }) };
