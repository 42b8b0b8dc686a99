// Free text: the whole record is the message, and the time and the level are looked for in its first line.
import { escapeRegex } from '@logbuddy/base';
import { withoutColours } from '../fields/colours.ts';
import { NEVER, type Syntax } from '../filter/needles.ts';
import type { Settings } from '../settings.ts';
import { type Format, type FormatKind, lazyFields } from './format.ts';
import { type Span, timeFinder } from './text-time.ts';

/** These are levels in any letter case at the start of a line or right after its time. The others are too common in prose. */
const CORE = 'TRACE DEBUG INFO WARN WARNING ERROR FATAL'.split(' ');
const OTHERS =
  'VERBOSE FINEST FINER FINE TRC DBUG DBG INFORMATION NOTICE INF WRN ERR EROR SEVERE CRIT CRITICAL ALERT EMERG EMERGENCY PANIC FTL';

/** Levels cut to four letters, as logrus and Supervisor write them. They count only in capitals. */
const CUT = new Map(
  Object.entries({ TRAC: 'TRACE', DEBU: 'DEBUG', DEBG: 'DEBUG', ERRO: 'ERROR', FATA: 'FATAL', PANI: 'FATAL' }),
);

/** The labels of .NET's console logger that are levels nowhere else. They count only in small letters and with a colon. */
const DOTNET = new Map(Object.entries({ fail: 'ERROR', trce: 'TRACE' }));
const DOTNET_LABEL = /^[\]\s]*(fail|trce): /;

/** How far past the time a level is looked for. */
const NEAR = 100;

/** Text in quotes, which may run past the end of what is searched. The value of `level` is spared, and so is a cell. */
const QUOTED = /("?(?:level|severity)"?[=:] ?["']\w+["']|^,"\w+"(?!:))|"[^"]*(?:"|$)|\B'[^']*'\B/gi;
const withoutQuoted = (text: string) =>
  /["']/.test(text) ? text.replace(QUOTED, (all, spared) => spared ?? '"'.repeat(all.length)) : text;

/** Makes the function that gives the first level word of a text, in capitals. */
function levelFinder(words: string[]): (text: string) => string | undefined {
  const word = `(${words.map(escapeRegex).join('|')})`;
  // A source may give one of these a meaning of its own.
  const cut = new Map([...CUT].filter(([spelling]) => !words.includes(spelling)));
  // In capitals anywhere near the start, unless it is part of a name or a path. In prose, `FATA` and `PANI` are words.
  const capitals = new RegExp(
    String.raw`(?<![\w/])(${[...words, ...CUT.keys()].map(escapeRegex).join('|')})(?![\w/]|\.\w)(?<![a-z] (?:FATA|PANI))`,
  );
  // In any case where it is set off as a label: `[error]`, `[core:error]`, `level=error`, `| error |`, `error:`.
  const label = new RegExp(
    String.raw`^[\])\s,:|-]*(?:(${CORE.join('|')})(?![\w/.=-])|${word}:)|(?:[[<(|] ?|\[\w*:)${word} {0,6}[\]>)|]|\blevel(?:=["']?|": ?")${word}\b`,
    'i',
  );
  return (text) => {
    const dotnet = DOTNET_LABEL.exec(text);
    if (dotnet) return DOTNET.get(dotnet[1]!);
    // The margin keeps a word at the edge whole.
    const near = withoutQuoted(text.slice(0, NEAR + 20));
    const plain = capitals.exec(near);
    const found = label.exec(plain ? near.slice(0, plain.index) : near) ?? plain;
    if (!found || found.index >= NEAR) return undefined;
    const level = (found[1] ?? found[2] ?? found[3] ?? found[4])!.toUpperCase();
    return cut.get(level) ?? level;
  };
}

/** A record with its first line and the place of its time there. */
interface Heading {
  text: string;
  line: string;
  time: Span | undefined;
}

function create(settings: Settings): Format {
  const own = Object.keys(settings.levels).filter((spelling) => /^[!-~]+$/.test(spelling) && !/^\d+$/.test(spelling));
  const words = [...new Set([...CORE, ...OTHERS.split(' '), ...own.map((spelling) => spelling.toUpperCase())])];
  const levelIn = levelFinder(words);
  const timeIn = timeFinder(settings.defaultFields.timestampFormat);

  const fields = lazyFields<Heading>({
    timestamp: ({ line, time }) => time && line.slice(time.start, time.end),
    level({ line, time }) {
      if (!time) return levelIn(line);
      const before = time.start > 1 ? levelIn(line.slice(0, time.start)) : undefined;
      // A time in quotes leaves its closing quote behind.
      return before ?? levelIn(line.slice(line[time.end] === '"' ? time.end + 1 : time.end));
    },
    message: ({ text }) => text,
  });

  function parse(text: string) {
    // A colour code becomes a blank, since the filter would not find a word that one splits.
    const head = withoutColours(text.slice(0, 4 * NEAR), ' ');
    const lineEnd = head.indexOf('\n');
    const line = lineEnd < 0 ? head : head.slice(0, lineEnd);
    return fields({ text, line, time: timeIn(line) });
  }

  const spellings: [string, string][] = [
    ...words.map((each): [string, string] => [each, escapeRegex(each)]),
    ...[...CUT].map(([spelling, level]): [string, string] => [level, spelling]),
    ...[...DOTNET].map(([label, level]): [string, string] => [level, `${label}: `]),
  ];
  const syntax: Syntax = {
    before: (key) => (key === 'message' || key === 'timestamp' ? undefined : NEVER),
    choices: (key) => (key === 'level' ? spellings : undefined),
    open: '',
    close: '',
    escapes: false,
  };
  return { parse, syntax, clockAlone: true };
}

export const text: FormatKind = { settings: {}, create };
