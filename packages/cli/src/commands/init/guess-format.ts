// Finds the logFormat of a sample by reading it with the real parsers, and keeping what works.
import { LEVELS, normalizeLevel } from '@logbuddy/checks';
import { ALL_FIELDS, type FormatChoice, readSample } from '@logbuddy/parse';
import { guessTime, hasOffset } from './guess-time.ts';

const FIELDS = ['plainText', 'parseError', 'timestamp', 'level', 'message', 'source', 'logger', '_stream'] as const;

/** An entry of the sample. `fields` are the record's own. */
export type Seen = Partial<Record<(typeof FIELDS)[number], string>> & { fields: Record<string, string> };

export interface Guess {
  format: FormatChoice;
  entries: Seen[];
  /** What the user still has to decide. */
  doubts: string[];
}

export function share<T>(items: T[], holds: (item: T) => unknown): number {
  return items.filter(holds).length / Math.max(items.length, 1);
}

export function guessFormat(bytes: Buffer, file: string, encoding: string | undefined): Guess {
  const read = (format: FormatChoice): Seen[] =>
    readSample(format, bytes, [ALL_FIELDS, ...FIELDS], file).map(({ values: [all, ...values] }) => ({
      ...Object.fromEntries(FIELDS.map((name, i) => [name, values[i]])),
      fields: JSON.parse(all!),
    }));

  const plain: FormatChoice = { logType: 'TEXT', encoding };
  const lines = read(plain);
  // A JSON log may have a key named `log` of its own.
  const isDocker = share(lines, ({ plainText }) => /^\{"log":.*"stream":\s*"std/.test(plainText!)) > 0.5;
  const isCri = share(read({ ...plain, envelope: 'cri' }), ({ _stream }) => _stream) > 0.5;
  const envelope = isDocker ? 'docker' : isCri ? 'cri' : undefined;
  const as = (logType: FormatChoice['logType']): FormatChoice => ({ ...plain, logType, envelope });
  const klog = { ...as('CUSTOM'), ...KLOG, timeZone: machineZone() };
  if (parsed(read(klog)).length > 0.5 * lines.length) return { format: klog, entries: read(klog), doubts: [] };
  const logType = SIGNS.find(([type, fits]) => fits(read(as(type))))?.[0] ?? 'TEXT';

  const format: FormatChoice = as(logType);
  const first = read(format);
  const keyed = ['JSON', 'LOGFMT', 'TABLE'].includes(String(logType));
  const { doubts, ...time } = guessTime(format, first, keyed, read);
  format.defaultFields = { ...time, ...(keyed && guessKeys(first)) };
  if (format.defaultFields.level === JOURNAL_KEY) format.levels = JOURNAL_LEVELS;

  const dated = read(format);
  const written = dated.map((entry) => writtenTime(entry, format)).filter((text) => text !== undefined);
  if (written.length > 0 && !written.every(hasOffset)) format.timeZone = machineZone();
  if (logType === 'TEXT') format.logEntryStartRegex = guessEntryStart(dated);
  return { format, entries: read(format), doubts };
}

const machineZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
const parsed = (entries: Seen[]) => entries.filter(({ parseError }) => parseError === undefined);
const isLevel = (text = '') => /^[a-z]{3,}$/i.test(text) && LEVELS.includes(normalizeLevel(text));

/** MongoDB's severity is a letter, and the journal's is syslog's number. */
const isShortLevel = (key: string, text: string) =>
  key === JOURNAL_KEY ? /^[0-7]$/.test(text) : /^[sl]$/.test(key) && /^(?:[FEWI]|D\d?)$/.test(text);
const JOURNAL_KEY = 'PRIORITY';
const JOURNAL_LEVELS = { 0: 'FATAL', 1: 'FATAL', 2: 'FATAL', 3: 'ERROR', 4: 'WARN', 5: 'INFO', 6: 'INFO', 7: 'DEBUG' };

/** Kubernetes' own components write this. It names no year, and its level is one letter. */
const KLOG = {
  fullLogEntryRegex: String.raw`^(?<level>[IWEF])(?<timestamp>\d{4} [\d:.]{8,15}) +\d+ (?<logger>[^\s\]]+)\] (?<message>.*)$`,
  logEntryStartRegex: String.raw`^[IWEF]\d{4} `,
  defaultFields: { timestampFormat: 'MMdd HH:mm:ss[.S]' },
};

/** How each format shows itself, strictest first. A log may have many lines that are not in it, such as stack traces. */
const SIGNS: [FormatChoice['logType'], (entries: Seen[]) => boolean][] = [
  ['JSON', (entries) => parsed(entries).length > 0.3 * entries.length],
  ['ACCESS', (entries) => parsed(entries).length > 0.5 * entries.length],
  [
    'SYSLOG',
    // Many other logs start with a time and two words, but the first of those is a level, or no name.
    (entries) =>
      share(
        entries,
        ({ level, source = '', logger }) => level || (logger && /^\w[\w.:-]*$/.test(source) && !isLevel(source)),
      ) > 0.7,
  ],
  [
    'LOGFMT',
    (entries) =>
      share(parsed(entries), ({ plainText }) => /^\s*[\w.@-]+=/.test(plainText!)) > 0.8 &&
      parsed(entries).length > 0.3 * entries.length,
  ],
  [
    'TABLE',
    (entries) => {
      const names = (entry: Seen) => Object.keys(entry.fields).filter((name) => !/^_[a-z]+$/.test(name));
      const isName = (name: string) => /^[\p{L}_@#][^:=]{0,50}$/u.test(name) && name.split(' ').length <= 5;
      return share(entries, (entry) => names(entry).length >= 2 && names(entry).every(isName)) > 0.8;
    },
  ],
];

function writtenTime({ fields }: Seen, { defaultFields }: FormatChoice): string | undefined {
  const own = defaultFields?.timestamp;
  const key = Object.keys(fields).find((name) => (own ? name === own : /^(?:@?timestamp|time|ts|t|date)$/i.test(name)));
  return key && fields[key];
}

/** The keys of the level and the message, where they are not among the usual ones. */
function guessKeys(all: Seen[]): { level?: string; message?: string } {
  const entries = parsed(all);
  const keys = [...new Set(entries.flatMap(({ fields }) => Object.keys(fields)))];
  const find = (field: 'level' | 'message', fits: (key: string, value: string) => boolean) => {
    if (share(entries, (entry) => entry[field]) >= 0.5) return undefined;
    // Some loggers leave the level out where it is INFO.
    return keys.find((key) => {
      const values = entries.flatMap(({ fields }) => fields[key] ?? []);
      return share(values, (value) => fits(key, value)) > 0.9;
    });
  };
  return {
    level: find('level', (_, value) => isLevel(value)) ?? find('level', (key, value) => isShortLevel(key, value)),
    message: find('message', (key) => /^(?:@mt?|\w*(?:message|msg)|text|event|body|content|log)$/i.test(key)),
  };
}

/** Where some lines go on from the one before, a pattern for how the dated ones begin. */
function guessEntryStart(entries: Seen[]): string | undefined {
  const dated = entries.filter(({ timestamp }) => timestamp);
  if (dated.length === 0 || dated.length === entries.length) return undefined;
  const start = /^\D{0,12}\d+\D\d+/.exec(dated[0]!.plainText!)?.[0] ?? '';
  const pattern = start.replace(/(\d+)|([a-z]+)|( +)|[\\^$.*+?()[\]{}|]/gi, (sign, digits, letters, blanks) =>
    digits ? '\\d+' : letters ? '[A-Za-z]+' : blanks ? ' +' : `\\${sign}`,
  );
  const regex = new RegExp(`^${pattern}`);
  return start && dated.every(({ plainText }) => regex.test(plainText!)) ? `^${pattern}` : undefined;
}
