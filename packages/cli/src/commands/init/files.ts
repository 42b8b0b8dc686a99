// The text of the config files that `init` writes.
import type { Guess } from './guess-format.ts';

/** A value as YAML that gives it back unchanged, also after variables are filled in. */
function scalar(text: string): string {
  const literal = text.replaceAll('${', () => '$${');
  if (/^[A-Za-z/][\w./-]*$/.test(text) && !/^(?:true|false|null)$/i.test(text)) return literal;
  return /\p{Cc}/u.test(text) ? JSON.stringify(literal) : `'${literal.replaceAll("'", "''")}'`;
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
const comment = (text: string) => `# ${text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ').slice(0, 300)}`;

function formatLines({ format, entries, doubts }: Guess): string[] {
  const setting = (key: string, value: string | undefined, why = '') =>
    value === undefined ? [] : [`${key}: ${scalar(value)}${why && ` # ${why}`}`];
  const mapped = Object.entries(format.defaultFields ?? {}).flatMap(([key, value]) => setting(key, value));
  const names = new Set(entries.flatMap(({ fields }) => Object.keys(fields)));
  return [
    comment(`Its fields: ${[...names].slice(0, 25).join(', ')}`),
    ...doubts.map((doubt) => comment(`To do: ${doubt}`)),
    ...setting('logType', String(format.logType)),
    ...setting('fullLogEntryRegex', format.fullLogEntryRegex as string | undefined),
    ...setting('encoding', format.encoding),
    ...setting('envelope', format.envelope as string | undefined, 'the container runtime wraps each line'),
    ...setting(
      'timeZone',
      format.timeZone,
      "the log's times name no zone; this is the zone of the machine that ran init",
    ),
    ...setting(
      'logEntryStartRegex',
      format.logEntryStartRegex,
      'other lines, such as a stack trace, continue an entry',
    ),
    ...(format.levels ? [`levels: ${JSON.stringify(format.levels)}`] : []),
    ...(mapped.length > 0 ? ['defaultFields:', ...indented(mapped)] : []),
  ];
}

export function sourceFile(name: string, path: string, guess: Guess, endpoint: string | undefined): string[] {
  const alert = [
    `requiredRules: [${name}-errors]`,
    guess.format.logType === 'ACCESS'
      ? 'groupBy: [status] # one alert for each status'
      : 'groupBy: [_shape] # one alert for each kind of error, however its numbers and ids differ',
    'timeWindowMillis: 5m',
    'cooldownMillis: 10m # repeats are held back for this long, and counted',
    endpoint ? `alertEndpoints: [${endpoint}]` : '# alertEndpoints: [NAME] # an endpoint of app.conf, or a URL',
  ];
  const source = [
    'pathInfo:',
    '  platform: FILE_TEXT',
    `  location: ${scalar(path)} # a file, a folder or a glob`,
    '  options:',
    '    startingOffsets: latest # "up" alerts on new lines only; earliest goes through the old ones first',
    'logFormat:',
    ...indented(formatLines(guess)),
    'alertData:',
    '  errors:',
    ...indented(indented(alert)),
  ];
  return [
    '# What to read, and when to raise an alert.',
    'dataSources:',
    `  ${scalar(name)}:`,
    ...indented(indented(source)),
  ];
}

export function ruleFile(name: string, { entries }: Guess): string[] {
  const check = entries.some(({ level }) => level)
    ? '{ minLevel: ERROR }'
    : `{ field: ${entries.some(({ message }) => message) ? 'message' : 'plainText'}, contains: [error, fail, fatal, panic], ignoreCase: true } # this log has no levels`;
  return [
    '# What to look for. Try a rule on one line with: logbuddy explain LINE',
    'rules:',
    `  ${name}-errors:`,
    `    check: ${check}`,
    '    logTargetCount: 1 # the matches within the window that raise an alert',
  ];
}

export const ENDPOINT = 'on-call';

export const APP_FILE = [
  '# Where alerts go. "logbuddy receiver" listens at this address and prints what it gets.',
  'endpoints:',
  `  ${ENDPOINT}:`,
  '    url: ${LOGBUDDY_WEBHOOK_URL:-http://localhost:9000/webhook}',
];
