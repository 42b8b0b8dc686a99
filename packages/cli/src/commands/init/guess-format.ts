// Finds the logFormat of a sample by reading it with the real parsers: a preset if one fits, or else a plain type.
import type { Preset } from '@logbuddy/config';
import { keysOf, type LogType, withDefaults } from '@logbuddy/parse';
import { choosePreset } from './choose-preset.ts';
import { guessKeys, guessKeysByName, guessTypes, isLevel } from './guess-keys.ts';
import { guessLetter } from './guess-letter.ts';
import { guessTime, hasOffset } from './guess-time.ts';
import { parsed, type Sample, type SampleEntry, share, type WrittenFormat } from './sample.ts';

export interface Guess {
  format: WrittenFormat;
  preset?: Preset;
  entries: SampleEntry[];
  /** The columns of a table that has only its header so far. */
  header?: string[];
  /** The source reads the logs of many containers. */
  isContainers?: boolean;
  /** What the user still has to decide. */
  doubts: string[];
}

/** `isMany` says that the sample is from a folder or a glob, where the files of further programs may appear. */
export function guessFormat(sample: Sample, encoding: string | undefined, isMany: boolean): Guess {
  const lines = sample.read({ logType: 'TEXT', encoding });
  const header = loneHeader(lines);
  if (header) {
    const format: WrittenFormat = { logType: 'TABLE', encoding, timeZone: machineZone() };
    return { format: { ...format, defaultFields: guessKeysByName(header) }, entries: [], header, doubts: [] };
  }
  const wrapping: WrittenFormat = { encoding, envelope: guessEnvelope(sample, lines, encoding) };
  const isContainers = wrapping.envelope === 'compose' || (isMany && wrapping.envelope !== undefined);
  const presets = sample.byFile().map((one) => choosePreset(one, wrapping));
  const preset = presets.every((each) => each?.name === presets[0]?.name) ? presets[0] : undefined;
  const guess: Omit<Guess, 'entries'> =
    preset && !isContainers
      ? completePreset(sample, preset, wrapping)
      : guessPlainFormat(sample, wrapping, isContainers);
  if (!guess.preset) guess.doubts.push(...ownSourceHints(sample, presets));

  const entries = sample.read(guess.format);
  const isLocal = ({ writtenTime }: SampleEntry) => writtenTime !== undefined && !hasOffset(writtenTime);
  if (guess.preset?.format.timeZone === undefined && entries.some(isLocal)) guess.format.timeZone = machineZone();
  return { ...guess, isContainers, entries: sample.read(guess.format) };
}

const machineZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
const isColumnName = (name: string) => /^[\p{L}_@#][^:=]{0,50}$/u.test(name) && name.split(' ').length <= 5;

/** Some formats leave the time to a key of the vendor's choice, as CEF does. */
function completePreset(sample: Sample, preset: Preset, wrapping: WrittenFormat): Omit<Guess, 'entries'> {
  const format: WrittenFormat = { preset: preset.name, ...wrapping };
  const entries = parsed(sample.read(format));
  if (entries.some(({ timestamp }) => timestamp)) return { format, preset, doubts: [] };
  const { doubts, date, ...defaultFields } = guessTime(entries, true, sample);
  // A layout with no time at all is the program's default, and no setting would help.
  const isFound = entries.some(({ writtenTime }) => writtenTime) || defaultFields.timestamp !== undefined;
  return isFound
    ? { format: { ...format, defaultFields, ...(date && { aliases: { date: [date] } }) }, preset, doubts }
    : { format, preset, doubts: [] };
}

/** The column names of a table that has no rows yet. */
function loneHeader(lines: SampleEntry[]): string[] | undefined {
  if (lines.length !== 1 || lines[0]!.timestamp) return undefined;
  const names = lines[0]!.plainText!.split(/[,;\t|]/).map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
  return names.length >= 2 && names.every(isColumnName) ? names : undefined;
}

function guessEnvelope(sample: Sample, lines: SampleEntry[], encoding: string | undefined): WrittenFormat['envelope'] {
  // An application's own JSON may have a key named `log`, so Docker's is told by `stream` too.
  if (share(lines, ({ plainText }) => /^\{"log":.*"stream":\s*"std/.test(plainText!)) > 0.5) return 'docker';
  if (share(sample.read({ logType: 'TEXT', encoding, envelope: 'cri' }), ({ _stream }) => _stream) > 0.5) return 'cri';
  const hasServicePrefix = ({ plainText }: SampleEntry) => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: Compose colours the prefix
    const service = /^(?:\x1b\[[\d;]*[mK]){0,2}([a-z][\w.-]*) +\|/.exec(plainText!)?.[1];
    return service !== undefined && !isLevel(service);
  };
  return share(lines, hasServicePrefix) > 0.8 ? 'compose' : undefined;
}

/** In a folder of several programs' logs, names the files that a preset would read better. */
function ownSourceHints({ files }: Sample, presets: (Preset | undefined)[]): string[] {
  return [...new Set(presets.flatMap((preset) => preset?.name ?? []))].map((name) => {
    const { path } = files[presets.findIndex((preset) => preset?.name === name)]!;
    return `${path} is read better with the preset ${name}, in a source of its own`;
  });
}

/** How each type shows itself, strictest first. A log may have many lines of another kind, such as stack traces. */
const SIGNS: [LogType, (entries: SampleEntry[]) => boolean][] = [
  ['JSON', (entries) => parsed(entries).length > 0.3 * entries.length],
  ['ACCESS', (entries) => parsed(entries).length > 0.5 * entries.length],
  [
    'SYSLOG',
    // Many other logs also start with a time and two words. There the first word is a level, or is no host's name.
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
      const names = ({ fields }: SampleEntry) => Object.keys(fields).filter((name) => !/^_[a-z]+$/.test(name));
      return share(entries, (entry) => names(entry).length >= 2 && names(entry).every(isColumnName)) > 0.7;
    },
  ],
];

const guessType = (sample: Sample, wrapping: WrittenFormat): LogType =>
  SIGNS.find(([logType, fits]) => fits(sample.read({ ...wrapping, logType })))?.[0] ?? 'TEXT';

/** The types that a source needs, in the order in which to try them. The first is the one whose keys are guessed. */
function guessTypeList(sample: Sample, wrapping: WrittenFormat, isContainers: boolean): LogType[] {
  const found = new Set(sample.byFile().map((one) => guessType(one, wrapping)));
  if (found.size === 1 && found.has('TABLE')) return ['TABLE'];
  // The next container to start may write either.
  if (isContainers) found.add('JSON').add('TEXT');
  // Even a few of these among text would lose their levels.
  for (const logType of found.has('TEXT') ? (['JSON', 'ACCESS'] as const) : []) {
    if (parsed(sample.read({ ...wrapping, logType })).length > 0) found.add(logType);
  }
  // LOGFMT takes any line with a pair in it, and so would misread the text of another program.
  if (found.has('TEXT') || found.has('TABLE')) found.add('TEXT').delete('LOGFMT');
  const types = SIGNS.map(([type]) => type).filter((type) => found.has(type) && type !== 'TABLE');
  if (found.has('TEXT')) return [...types, 'TEXT'];
  const rest = sample.read({ ...wrapping, logType: types, joinTraces: true });
  const isText = ({ parseError, plainText }: SampleEntry) => parseError !== undefined && plainText![0] !== '{';
  return rest.some(isText) ? [...types, 'TEXT'] : types;
}

function guessPlainFormat(sample: Sample, wrapping: WrittenFormat, isContainers: boolean): Omit<Guess, 'entries'> {
  const types = guessTypeList(sample, wrapping, isContainers);
  const withRecords = (logType: LogType) => parsed(sample.read({ ...wrapping, logType })).length > 0;
  const logType = types.find(withRecords) ?? types[0]!;
  const main: WrittenFormat = { logType, ...wrapping };
  const entries = parsed(sample.read(main));
  const keyed = ['JSON', 'LOGFMT', 'TABLE'].includes(logType);
  const { doubts, timestampFormat, place, date, ...timeKey } = guessTime(entries, keyed, sample);
  const keys = Object.entries({ ...timeKey, ...(keyed && guessKeys(entries)) }).filter(([, key]) => key !== undefined);

  const format: WrittenFormat = { ...main, logType: types.length > 1 ? types : logType };
  if (logType !== 'TABLE') format.joinTraces = true;
  format.defaultFields = { ...(types.length === 1 && Object.fromEntries(keys)), timestampFormat };
  const letter = logType === 'TEXT' ? guessLetter(entries) : undefined;
  if (place || letter) format.extract = { plainText: [place, letter?.place].filter((each) => each !== undefined) };
  if (letter) format.levelRules = letter.levelRules;
  if (types.length > 1) {
    // The other types and programs keep these values under the usual keys, which `defaultFields` would rule out.
    const usual = (field: string) => keysOf(field, withDefaults({ logType }));
    format.aliases = Object.fromEntries(keys.map(([field, key]) => [field, [...new Set([key!, ...usual(field)])]]));
  }
  if (date) format.aliases = { ...format.aliases, date: [date] };
  if (logType === 'TEXT' && !isContainers) format.logEntryStartRegex = guessEntryStart(sample.read(format), types);
  // Some loggers leave the level out where it is INFO. Hours of such lines must not look like a log with no levels.
  const levelled = keyed && types.length === 1 ? share(parsed(sample.read(format)), ({ level }) => level) : 0;
  if (levelled > 0 && levelled < 0.5) format.levelRules = [{ level: 'INFO', when: { field: 'level', exists: false } }];
  if (keyed) format.customFields = guessTypes(sample, format, doubts);
  return { format, doubts };
}

/** Where undated lines continue the entry before them, a pattern for how the dated ones begin. */
function guessEntryStart(entries: SampleEntry[], types: LogType[]): string | undefined {
  const dated = entries.filter(({ writtenTime }) => writtenTime);
  const undated = entries.filter(({ writtenTime }) => !writtenTime);
  // A line with a level of its own is an entry, which joining would hide from level rules.
  if (types.length > 1 || dated.length === 0 || undated.length === 0 || undated.some(({ level }) => level)) return;
  const start = /^\D{0,12}\d+\D\d+/.exec(dated[0]!.plainText!)?.[0] ?? '';
  const pattern = start.replace(/(\d+)|([a-z]+)|( +)|[\\^$.*+?()[\]{}|]/gi, (sign, digits, letters, blanks) =>
    digits ? '\\d+' : letters ? '[A-Za-z]+' : blanks ? ' +' : `\\${sign}`,
  );
  const regex = new RegExp(`^${pattern}`);
  return start && dated.every(({ plainText }) => regex.test(plainText!)) ? `^${pattern}` : undefined;
}
