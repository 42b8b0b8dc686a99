// The text of the config files that `init` writes.
import { isObject } from '@logbuddy/base';
import type { FirstAlert } from './alert.ts';
import type { Guess } from './guess-format.ts';
import { keysIn, type Place } from './sample.ts';

/** A value as YAML that gives it back unchanged, also after variables are filled in. */
function scalar(text: string): string {
  const literal = text.replaceAll('${', () => '$${');
  if (/^[A-Za-z_/][\w./-]*$/.test(text) && !/^(?:true|false|null)$/i.test(text)) return literal;
  return /\p{Cc}/u.test(text) ? JSON.stringify(literal) : `'${literal.replaceAll("'", "''")}'`;
}

/** An object's keys that have a value. An object with none counts as no value. */
function members(object: object): [string, unknown][] {
  return Object.entries(object).filter(
    ([, value]) => value !== undefined && (!isObject(value) || members(value).length > 0),
  );
}

/** Any value as YAML on one line. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'string' ? scalar(value) : String(value);
  const pairs = members(value).map(([key, item]) => `${scalar(key)}: ${inline(item)}`);
  return `{ ${pairs.join(', ')} }`;
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
const comment = (text: string) => `# ${text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ').slice(0, 300)}`;

/** The comment beside a key of `logFormat`. */
const REASONS: Record<string, string> = {
  preset: '"logbuddy presets NAME" prints it; other keys here override its own',
  envelope: 'what wraps each line',
  timeZone: "the log's times name no zone; this is the zone of the machine that ran init",
  joinTraces: 'a stack trace stays with the entry before it, and a crash is FATAL',
  logEntryStartRegex: 'other lines continue the entry before them',
  extract: 'where each line has its time or level',
  levelRules: 'for lines with no level, or with one that is not known',
  customFields: 'so that gt and lt can compare them',
};

function formatLines({ format, entries, header, doubts }: Guess): string[] {
  return [
    comment(`Its fields: ${(header ?? keysIn(entries)).slice(0, 25).join(', ')}`),
    ...doubts.map((doubt) => comment(`To do: ${doubt}`)),
    ...members(format).map(([key, value]) => `${key}: ${inline(value)}${key in REASONS ? ` # ${REASONS[key]}` : ''}`),
  ];
}

export function sourceFile(name: string, place: Place, guess: Guess, { groupBy }: FirstAlert, endpoint?: string) {
  const each = groupBy.includes('_shape') ? 'kind of error, however its numbers and ids differ' : 'set of these values';
  const alert = [
    `requiredRules: [${name}-errors]`,
    `groupBy: ${inline(groupBy)} # one alert for each ${each}`,
    'timeWindowMillis: 5m',
    'cooldownMillis: 10m # repeats are held back for this long, and counted',
    endpoint ? `alertEndpoints: [${endpoint}]` : '# alertEndpoints: [NAME] # an endpoint of app.conf, or a URL',
  ];
  const source = [
    'pathInfo:',
    '  platform: FILE_TEXT',
    `  location: ${scalar(place.location)} # a file, a folder or a glob`,
    '  options:',
    '    startingOffsets: latest # "up" alerts on new lines only; earliest goes through the old ones first',
    ...(place.isFolder ? ['    recursiveFileLookup: true'] : []),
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

export function ruleFile(name: string, { check, byWords }: FirstAlert): string[] {
  const [[key, value]] = members(check) as [[string, unknown]];
  const lines =
    key === 'all' || key === 'any'
      ? ['check:', `  ${key}:`, ...(value as unknown[]).map((item) => `    - ${inline(item)}`)]
      : [`check: ${inline(check)}${byWords ? ' # this log has no levels' : ''}`];
  return [
    '# What to look for. Try a rule on one line with: logbuddy explain LINE',
    'rules:',
    `  ${name}-errors:`,
    ...indented(indented(lines)),
    '    logTargetCount: 1 # the matches within the window that raise an alert',
  ];
}

export const ENDPOINT = 'on-call';

export const APP_FILE = [
  '# Where alerts go. "logbuddy receiver" listens at this address and prints what it gets.',
  'endpoints:',
  `  ${ENDPOINT}:`,
  '    url: ${LOGBUDDY_WEBHOOK_URL:-http://localhost:9000/webhook}',
  '',
  '  # Endpoints that people read. With groupBy, the firings of one alert within 30 s are one message or page.',
  '  # chat:',
  '  #   type: slack',
  '  #   url: ${SLACK_WEBHOOK_URL}',
  '  #   groupBy: [source, alertName]',
  '  # pager:',
  '  #   type: pagerduty',
  '  #   routingKey: ${PAGERDUTY_ROUTING_KEY}',
  '  #   groupBy: [source, alertName]',
];
