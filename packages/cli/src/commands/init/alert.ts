// The one alert that `init` writes, and what it can tell about whether that alert will ever fire.
import { type Check, LEVELS } from '@logbuddy/checks';
import type { Guess } from './guess-format.ts';
import { valuesOf } from './guess-keys.ts';
import { keysIn, type SampleEntry, share } from './sample.ts';

export interface FirstAlert {
  check: Check;
  groupBy: string[];
  /** The check rests on words alone, since the log has no level or status that LogBuddy can read. */
  byWords: boolean;
}

const ERRORS: Check = { minLevel: 'ERROR' };
/** A word is none in a name (`error.html`, `error-page`, `/api/error`, `-Werror`), nor in `failed=0` or `error=nil`. */
const FAILURE_WORDS =
  String.raw`(?i)(?:error(?<!-werror)|exception|\b(?:fail|failed|failure|fatal|panic))\b(?<!/[a-z]{4,9})(?!\.\w|-[a-z]|=(?:0|nil|null)\b)` +
  // The system's words for a failure. Each one slows the raw-text filter, so they are few.
  '|segfault|segmentation fault|core dumped|killed by signal|out of memory|connection refused';
const STATUS_KEY = /(?:status|status.?code|response.?code)$/i;
/** What comes before the status in a request that is logged as text: `"GET / HTTP/1.1" ` or only `GET / `, and any colour. */
const REQUEST = String.raw`(?:HTTP/[\d.]+"?|(?:\b|\[0m)(?:GET|POST|PUT|PATCH|DELETE) /\S*) (?:\x1b\[\d+m)?`;
const ANY_REQUEST = String.raw`${REQUEST}[1-5]\d\d\b`;

const hasKnownLevel = ({ level }: SampleEntry) => LEVELS.includes(level!);

/** The key that holds each request's HTTP status. */
function statusKey(entries: SampleEntry[]): string | undefined {
  const holdsStatuses = (key: string) => valuesOf(entries, key).every((text) => /^(?:[1-5]\d\d|0)$/.test(text));
  const isSuccess = (text: string) => /^[23]\d\d$/.test(text);
  const keys = keysIn(entries).filter((key) => STATUS_KEY.test(key) && holdsStatuses(key));
  return keys.find((key) => valuesOf(entries, key).some((text) => isSuccess(text) || text >= '400'));
}

export function chooseAlert({ preset, format, entries, header, isContainers }: Guess): FirstAlert {
  const containers = isContainers ? [...(format.envelope === 'cri' ? ['_namespace'] : []), '_container'] : [];
  const alert = (check: Check, groupBy = ['_shape'], byWords = false) => ({
    check,
    groupBy: [...containers, ...groupBy],
    byWords,
  });
  if (preset) return alert(preset.failure, preset.groupBy);
  if (format.logType === 'ACCESS') return alert(ERRORS, ['status']);

  const hasMessage = header ? format.defaultFields?.message : entries.some(({ message }) => message);
  const failureWords: Check = { field: hasMessage ? 'message' : 'plainText', matches: FAILURE_WORDS };
  const isText = [format.logType].flat().some((type) => type === 'TEXT' || type === 'SYSLOG');
  const request = new RegExp(ANY_REQUEST);
  const isAccessLine = ({ fields }: SampleEntry) => fields.status !== undefined;
  const hasRequests =
    isText && entries.some((entry) => !isAccessLine(entry) && request.test(entry.plainText!.slice(0, 1000)));
  // A request's status says whether it failed, and a word in its address does not.
  const words: Check = hasRequests
    ? { all: [failureWords, { not: { field: 'plainText', matches: ANY_REQUEST } }] }
    : failureWords;
  const status = statusKey(entries);
  const serverErrors: Check[] = [
    ...(status ? [{ field: status, gte: 500 }] : []),
    ...(hasRequests ? [{ field: 'plainText', matches: String.raw`${REQUEST}5\d\d\b` }] : []),
  ];
  if (!(header ? format.defaultFields?.level : entries.some(hasKnownLevel))) {
    if (hasRequests) return alert({ any: [...serverErrors, words] });
    return status ? alert(serverErrors[0]!, [status]) : alert(words, undefined, true);
  }
  // In free text a few level words prove little. With keys, a line that has no level is usually INFO.
  const isMostlyUnlevelled = ['TEXT', 'SYSLOG'].includes(String(format.logType)) && share(entries, hasKnownLevel) < 0.5;
  const unlevelled: Check[] = isMostlyUnlevelled ? [{ all: [words, { field: 'level', exists: false }] }] : [];
  // Request loggers such as pino-http log a 5xx at INFO.
  const any = [ERRORS, ...serverErrors, ...unlevelled];
  return alert(any.length > 1 ? { any } : ERRORS);
}

/** Why the alert may never fire, or may miss failures. */
export function alertWarnings({ entries, header }: Guess, { byWords }: FirstAlert, matches: number): string[] {
  const unknown = [...new Set(entries.flatMap((entry) => (entry.level && !hasKnownLevel(entry) ? entry.level : [])))];
  const warnings: string[] = [];
  if (unknown.length > 0) {
    const some = unknown.slice(0, 5).map((level) => level.slice(0, 20));
    warnings.push(
      `the alert cannot match the levels ${some.join(', ')}: say what they mean in logFormat.levels, such as { ${some[0]}: ERROR }`,
    );
  }
  if (header)
    warnings.push('the table has no rows yet, so its columns were chosen by name: try "logbuddy parse" later');
  if (byWords && matches === 0) {
    warnings.push(
      'this log has no levels and none of the usual words for a failure, so the alert may never match: write a check for its failures',
    );
  }
  return warnings;
}
