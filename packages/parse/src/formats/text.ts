import { escapeRegex } from '@logbuddy/base';
import { withoutColours } from '../fields/colours.ts';
import { NEVER, type Syntax } from '../filter/needles.ts';
import type { Settings } from '../settings.ts';
import { ZONE_WORD } from '../time/zone.ts';
import { type Format, type FormatKind, lazyFields } from './format.ts';

/** These are levels in any letter case where a line begins with them. The others are too common in prose. */
const CORE = 'TRACE DEBUG INFO WARN WARNING ERROR FATAL'.split(' ');
const OTHERS =
  'VERBOSE FINEST FINER FINE TRC DBUG DBG INFORMATION NOTICE INF WRN ERR EROR SEVERE CRIT CRITICAL ALERT EMERG EMERGENCY PANIC FTL';

/** How far past the timestamp a level is looked for. */
const NEAR = 100;
const ISO = String.raw`\d{4}[-/]\d\d[-/]\d\d[Tt ]\d\d?:\d\d(?::\d\d(?:[.,]\d{1,12})?)?(?: [AP]M\b)?(?:Z\b| ?[+-]\d\d:?\d\d\b|[+-]\d\d\b| [+-]0\d(?!\S)| ${ZONE_WORD}\b)?`;

function create(settings: Settings): Format {
  const own = Object.keys(settings.levels).filter((spelling) => /^[!-~]+$/.test(spelling) && !/^\d+$/.test(spelling));
  const words = [...new Set([...CORE, ...OTHERS.split(' '), ...own.map((spelling) => spelling.toUpperCase())])];
  const word = `(${words.map(escapeRegex).join('|')})`;
  // In capitals anywhere near the start, unless it is part of a name or a path.
  const capitals = new RegExp(String.raw`(?<![\w/])${word}(?![\w/]|\.\w)`);
  // In any case where it is set off as a label: `[error]`, `[core:error]`, `level=error`, `| error |`, `error:`.
  const label = new RegExp(
    String.raw`^[\]\s:|-]*(?:(${CORE.join('|')})(?![\w/.=-])|${word}:)|(?:[[<(|] ?|\[\w*:|\blevel=)${word} {0,6}(?:[\]>)|]|(?<=level=\w{1,12})\b)`,
    'i',
  );
  const leading = new RegExp(String.raw`^\s{0,20}(?:\[?[A-Za-z]{1,8}[\],:]? {1,6})?\[?(${ISO})`);
  // A time in the source's own pattern is as many words as the pattern has.
  const pattern = settings.defaultFields.timestampFormat?.trim();
  const declared = pattern && new RegExp(String.raw`^\[?([^\s\]]+(?: +[^\s\]]+){${pattern.split(/ +/).length - 1}})`);

  // A blank, since the filter would not find a word that a colour code splits.
  const head = (text: string) => withoutColours(text.slice(0, 4 * NEAR), ' ');
  const timeIn = (start: string) => leading.exec(start) ?? (declared ? declared.exec(start) : null);

  function level(text: string): string | undefined {
    const start = head(text);
    const time = leading.exec(start)?.[0] ?? '';
    const lineEnd = start.indexOf('\n');
    // A level may come before the time. The margin keeps a word at the edge whole.
    const from = /^\s*\[?\d/.test(time) ? time.length : 0;
    const near = start.slice(from, Math.min(lineEnd < 0 ? Infinity : lineEnd, from + NEAR + 20));
    const plain = capitals.exec(near);
    const labelled = label.exec(plain ? near.slice(0, plain.index) : near);
    const found = labelled ?? plain;
    return found && found.index < NEAR ? (found[1] ?? found[2] ?? found[3])!.toUpperCase() : undefined;
  }

  const syntax: Syntax = {
    before: (key) => (key === 'message' || key === 'timestamp' ? undefined : NEVER),
    choices: (key) => (key === 'level' ? words.map((each) => [each, escapeRegex(each)]) : undefined),
    open: '',
    close: '',
    escapes: false,
  };
  const fields = lazyFields<string>({
    timestamp: (text) => timeIn(head(text))?.[1]?.replace(/[:,]$/, ''),
    level,
    message: (text) => text,
  });
  return { parse: fields, syntax };
}

export const text: FormatKind = { settings: {}, create };
