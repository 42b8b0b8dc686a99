// The common and combined access logs of Apache and nginx.
import { NEVER, type Syntax } from '../filter/needles.ts';
import { type FormatKind, lazyFields, type Shape, type Wanted } from './format.ts';

const QUOTED = String.raw`"([^"\\]*(?:\\[^][^"\\]*)*)"`;
// The site may come first: as `host:port`, or as a name with an address after it. A proxy may list several addresses.
// A user's name may hold blanks.
const SITE = String.raw`[\w.-]+:\d+(?= (?!- ))|[\w.*-]+(?= (?:\d+\.\d+\.|[\da-f]*:[\da-f]*:)\S+ \S+ [^[])`;
const COMMON = String.raw`^(?:(${SITE}) )?((?:[^\s,]+, ){0,20}\S+) \S+ ([^[]{1,256}) \[([^\]]{1,60})\] ${QUOTED} (\d{3}|-) (\d+|-)`;
const LINE = new RegExp(String.raw`${COMMON}(?: ${QUOTED} ${QUOTED})?(?:\s([^]*))?$`);
/** Matches the same lines as `LINE`, but stops before the fields in `LATER`, which make up most of a line. */
const LINE_START = new RegExp(String.raw`${COMMON}(?!\S)`);
const LATER = ['referrer', 'userAgent', 'rest'];
const REQUEST = /^([A-Za-z_-]+) (.+?)(?: (HTTP\/[\d.]{1,5}))?$/;

type Match = RegExpExecArray;

/** A dash is how these servers write that they have no value. */
const value = (text: string | undefined) => (text === '-' || text === '' ? undefined : text);
const unescaped = (text: string | undefined) => (text?.includes('\\') ? text.replace(/\\(["\\])/g, '$1') : text);
const ofRequest = (group: number) => (match: Match) => REQUEST.exec(unescaped(match[5])!)?.[group];

const GETTERS: Record<string, (match: Match) => string | undefined> = {
  timestamp: (match) => match[4],
  level: (match) => (match[6]![0] === '5' ? 'ERROR' : match[6]![0] === '4' ? 'WARN' : 'INFO'),
  message: (match) => unescaped(match[5]),
  vhost: (match) => match[1],
  ip: (match) => value(match[2]!.includes(', ') ? match[2]!.split(', ', 1)[0] : match[2]),
  forwardedFor: (match) => (match[2]!.includes(', ') ? match[2] : undefined),
  user: (match) => (match[3] === '""' ? undefined : value(match[3])),
  method: ofRequest(1),
  path: ofRequest(2),
  protocol: ofRequest(3),
  status: (match) => value(match[6]),
  bytes: (match) => value(match[7]),
  referrer: (match) => value(unescaped(match[8])),
  userAgent: (match) => value(unescaped(match[9])),
  rest: (match) => match[10]?.trim() || undefined,
};
const fields = lazyFields(GETTERS);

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

/** Every line has the same shape. Its captures are the wanted values themselves. */
function learn(_: string, wanted: Wanted): Shape | undefined {
  const known = wanted.map((keys) => keys.filter(fields.has));
  if (known.some(({ length }) => length > 1)) return undefined;
  const names = known.flat();
  const getters = names.map((name) => GETTERS[name]!);
  const line = names.some((name) => LATER.includes(name)) ? LINE : LINE_START;
  function exec(text: string) {
    const match = line.exec(text);
    if (!match) return null;
    const captures = new Array(getters.length + 1);
    for (let i = 0; i < getters.length; i++) captures[i + 1] = getters[i]!(match);
    return captures;
  }
  return { pattern: { exec }, groups: known.map(([name]) => names.indexOf(name!) + 1) };
}

export const access: FormatKind = { settings: {}, create: () => ({ parse, learn, syntax }) };
