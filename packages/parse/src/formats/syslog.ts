// RFC 5424, RFC 3164 and the files that syslog daemons write.
import { COLOUR } from '../fields/colours.ts';
import { NEVER, type Syntax } from '../filter/needles.ts';
import { MONTH_WORD } from '../time/months.ts';
import { type Fields, type FormatKind, lazyFields } from './format.ts';

const SEVERITIES = 'emerg alert crit err warning notice info debug'.split(' ');
const FACILITIES = [
  ...'kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock'.split(' '),
  ...SEVERITIES.map((_, i) => `local${i}`),
];

const PRIORITY = String.raw`<(0{0,2}\d|0?\d\d|1[0-8]\d|19[01])>`;
const NAME = String.raw`[^\s="\]]+`;
const VALUE = String.raw`[^"\\]*(?:\\[^][^"\\]*)*`;
const ELEMENTS = String.raw`(?:\[${NAME}(?: ${NAME}="${VALUE}")*\])+`;
const DATA_TOKEN = new RegExp(String.raw`\[(${NAME})| (${NAME})="(${VALUE})"`, 'g');

/** RFC 5424. Some senders, Heroku among them, leave out the dash that stands for no structured data. */
const MODERN = new RegExp(
  String.raw`^${PRIORITY}[1-9]\d? (-|\d{4}-\S+) (\S+) (\S+) (\S+) (\S+)(?: (?:-|(${ELEMENTS}))(?![^ ]))?(?: \ufeff?|$)`,
);

const CLASSIC_TIME = String.raw`${MONTH_WORD} {1,2}\d\d? (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const COLOURS = `(?:${COLOUR}){0,4}`;
/** RFC 3164 and the files that daemons write. A local sender leaves out the host, and a bare one the time too. */
const CLASSIC = new RegExp(
  `^(?:${PRIORITY} ?)?(?:${COLOURS}(${CLASSIC_TIME}|${ISO_TIME})${COLOURS}(?::? +|$)` +
    String.raw`(?:${COLOURS}([^\s[\x1b]*[^\s[:\x1b])${COLOURS}(?: +|$))?)?` +
    String.raw`(?:${COLOURS}([^\s:[\x1b]+)${COLOURS}(?:\[([^\s\]]*)\]${COLOURS}:?|:)${COLOURS}(?: |$))?`,
);

/**
 * rsyslog forwards an RFC 5424 message that has no pid with no colon after its program. A device may send no program at
 * all, so only a word that looks like a program's name is taken for one.
 */
const BARE_PROGRAM = /(?!last message repeated )([a-z][\w./-]{0,47}) /y;

/** The groups of both `MODERN` and `CLASSIC`. Each regex ends where the message begins. */
const [PRI, TIME, HOST, PROGRAM, PID, MSGID, DATA] = [1, 2, 3, 4, 5, 6, 7];

type Match = RegExpExecArray;

const group = (index: number) => (match: Match) => (match[index] === '-' ? undefined : match[index] || undefined);

const header = lazyFields<Match>({
  timestamp: group(TIME),
  level: (match) => match[PRI] && SEVERITIES[Number(match[PRI]) & 7],
  message: (match) => match.input.slice(match[0].length) || undefined,
  source: group(HOST),
  logger: group(PROGRAM),
  pid: group(PID),
  facility: (match) => match[PRI] && FACILITIES[Number(match[PRI]) >> 3],
  msgid: group(MSGID),
});

function structuredData(elements: string): Map<string, string> {
  const values = new Map<string, string>();
  let element = '';
  for (const [, id, name, value] of elements.matchAll(DATA_TOKEN)) {
    // Each name repeats its element's, so a long one would multiply the record's size. The RFC allows 32 characters.
    if (id) element = id.slice(0, 128);
    else values.set(`${element}.${name}`, value!.replace(/\\(["\\\]])/g, '$1'));
  }
  return values;
}

function matchClassic(text: string): Match {
  const match = CLASSIC.exec(text)!;
  if (match[PROGRAM] !== undefined || match[PRI] === undefined || match[HOST] === undefined) return match;
  BARE_PROGRAM.lastIndex = match[0].length;
  const bare = BARE_PROGRAM.exec(text);
  if (bare) {
    match[0] += bare[0];
    match[PROGRAM] = bare[1]!;
  }
  return match;
}

function parse(text: string): Fields | string {
  const match = (text[0] === '<' && MODERN.exec(text)) || matchClassic(text);
  if (match[PRI] === undefined && match[TIME] === undefined) return 'no syslog priority or time at the start';
  const fields = header(match);
  const elements = match[DATA];
  if (elements === undefined) return fields;
  let data: Map<string, string> | undefined;
  return {
    get(key) {
      if (!key.includes('.')) return fields.get(key);
      data ??= structuredData(elements);
      return data.get(key);
    },
    leaves: () => [...fields.leaves(), ...structuredData(elements)],
  };
}

/** Each severity's or facility's name, with a regex source for the priorities that give it. */
function byPriority(names: string[], indexOf: (priority: number) => number): [string, string][] {
  const all = Array.from({ length: 192 }, (_, priority) => priority);
  return names.map((name, i) => [name, `<0{0,2}(?:${all.filter((priority) => indexOf(priority) === i).join('|')})>`]);
}

const syntax: Syntax = {
  before: (key) => (header.has(key) ? undefined : key.includes('.') ? '="' : NEVER),
  choices(key) {
    if (key === 'level') return byPriority(SEVERITIES, (priority) => priority & 7);
    return key === 'facility' ? byPriority(FACILITIES, (priority) => priority >> 3) : undefined;
  },
  choicesAreAnchored: true,
  // Structured data comes only after a priority.
  decides: (key) => key === 'level',
  open: '',
  close: '"',
  escapes: false,
  // Structured data escapes a closing bracket.
  respelled: { texts: /\]/, values: String.raw`[^"\\]*\\` },
};

export const syslog: FormatKind = { settings: {}, create: () => ({ parse, syntax }) };
