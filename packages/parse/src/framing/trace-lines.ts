// The lines of stack traces, as Java, Python, Go, .NET, Node, PHP, Ruby and Rust print them. Each regex source here is for the
// start of a line, and never reads past that line's end.

import { COLOUR, withoutColours } from '../fields/colours.ts';

const END = String.raw` {0,8}(?![^\r\n])`;
const RUBY_PLACE = String.raw`[^\s:=]{1,300}:\d+:in [\x60']`;

/** What a runtime prints first when nothing has caught an error. */
const CRASH_LINE = [
  'panic: ',
  'fatal error: ',
  'Exception in thread ',
  'Fatal Python error: ',
  '(?:PHP )?Fatal error: ',
  'Unhandled [Ee]xception[.:]',
  String.raw`Stack overflow\.${END}`,
  'FATAL ERROR: .{0,100}Allocation failed',
  String.raw`thread '.{0,200}?' (?:\(\d+\) )?(?:panicked at|has overflowed its stack)`,
  String.raw`${RUBY_PLACE}.{0,200}?': .{0,2000}\([A-Z][\w:]{0,200}\)${END}`,
].join('|');

/** The place of an uncaught error in Node. The source line and a caret follow. */
const NODE_PLACE = String.raw`(?:node:|file:|/|[A-Z]:\\|\[(?:eval|stdin)\])\S{0,300}:\d+${END}`;

/** These begin a trace only if a frame follows: `Error: no such file` may as well be an entry. */
const HEADING_LINE = [
  String.raw`(?:  \+ Exception Group )?(?:Traceback|Stack) \(most recent call last\):`,
  String.raw`(?:Uncaught )?[\w$.\\]{0,200}(?:Exception|Error|Throwable)\w{0,40}(?: \[\w+\]| \(\w+\))?(?::|${END})`,
  String.raw`(?:[a-z_]\w{0,50}\.){2,12}[A-Z][\w$]{0,100}(?::|${END})`,
  NODE_PLACE,
].join('|');

/** A Go function. Its file and line follow, and a logger may print such pairs with no heading. */
const GO_FUNCTION = String.raw`[a-z][\w/-]{0,100}\.[\w./*()-]{1,200}(?:\(.{0,300}\))?${END}`;

const FRAME_LINE = [
  String.raw`[ \t]{1,40}(?:at \S|(?:\| +)?File ".{1,500}", line \d|from ${RUBY_PLACE})`,
  String.raw`\t\S{1,300}\.(?:go|s):\d`,
  String.raw`goroutine \d+ .{0,200}\]:${END}`,
  String.raw`[ \t]{0,8}${RUBY_PLACE}`,
  '[Ss]tack backtrace:',
  // PHP's own, and Monolog's heading for them.
  String.raw`#\d{1,4} (?:\S.{0,500}?\(\d+\): |\[internal function\]: |\{main\})`,
  String.raw`(?:Stack trace:|\[stacktrace\])${END}`,
].join('|');

const FIRST_LINE = `${CRASH_LINE}|${HEADING_LINE}|${GO_FUNCTION}|${FRAME_LINE}`;

const atStart = (source: string) => new RegExp(`^(?:${source})`);

export const LINES = {
  crash: atStart(CRASH_LINE),
  heading: atStart(HEADING_LINE),
  frame: atStart(FRAME_LINE),
  nodePlace: atStart(NODE_PLACE),
  goFunction: atStart(GO_FUNCTION),
  /** Another heading and its frames follow, as part of the same trace. */
  cause:
    /^(?:Caused by:|During handling of the above|The above exception was|\s*---> |Next [\w\\]+: |\[previous exception\] )/,
  /** Part of a trace that has begun, and of nothing else. */
  part: /^(?:\s|\^+$|[}\]]$|"\}[ [\]]*$|--- End of |note: |\[signal |exit status \d|fatal runtime error: |Node\.js v\d)/,
  /** Starts like an entry of a log: with an object, a priority, a pair, a level or a time. */
  entry:
    /^(?:\{"|<\d+>|[\w.]{1,40}=|\W{0,3}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|SEVERE|FATAL)\b|\S.{0,40}?\d:\d\d:\d\d)/,
};

const FIRST_LINE_AT = new RegExp(`(?:${COLOUR}){0,4}(?:${FIRST_LINE})`, 'y');

/** Whether the line at `start` in raw text may be the first of a trace. */
export function mayBeginTrace(text: string, start: number): boolean {
  const first = text.charCodeAt(start);
  // Nearly every entry starts with a digit or a brace, which spares it the regex.
  if (first === 0x7b || (first >= 0x30 && first <= 0x39)) return false;
  FIRST_LINE_AT.lastIndex = start;
  return FIRST_LINE_AT.test(text);
}

/** The header that syslog puts before each line of a program's output. Its groups name the host and the program. */
const SYSLOG_HEADER =
  /<\d{1,3}>1 \S+ (\S+ \S+ \S+) \S+ - ?|(?:<\d{1,3}>)?(?:\S{3} [ \d]\d [\d:]{8}|\d{4}-\S+) (\S+ [^\s:]+): ?/y;

/** A syslog line's header, its sender, and the program's own line, in which rsyslog has written each tab as `#011`. */
export function splitSyslog(line: string): { header: string; sender: string; body: string } | undefined {
  SYSLOG_HEADER.lastIndex = 0;
  const match = SYSLOG_HEADER.exec(line);
  if (!match) return undefined;
  const body = line.slice(match[0].length).replace(/^(?:#011)+/, (tabs) => '\t'.repeat(tabs.length / 4));
  return { header: match[0], sender: match[1] ?? match[2]!, body };
}

/** As `mayBeginTrace`, for what follows the line's syslog header. An empty message may be a trace's blank line. */
export function mayBeginTraceInSyslog(text: string, start: number): boolean {
  SYSLOG_HEADER.lastIndex = start;
  if (!SYSLOG_HEADER.test(text)) return mayBeginTrace(text, start);
  const body = SYSLOG_HEADER.lastIndex;
  return text.charCodeAt(body) <= 32 || text[body] === '#' || mayBeginTrace(text, body);
}

/** Where the trace that is joined to a record begins, at a line feed; -1 where it has none. The text before must be whole. */
export function traceStart(record: string, isWhole?: (text: string) => boolean): number {
  // Each try reads the text before it again.
  let tries = 100;
  for (let at = record.indexOf('\n'); at >= 0 && tries > 0; at = record.indexOf('\n', at + 1)) {
    if (!mayBeginTrace(record, at + 1)) continue;
    while (record[at - 1] === '\n') at--;
    if (!isWhole || isWhole(record.slice(0, at))) return at;
    while (record[at + 1] === '\n') at++;
    tries--;
  }
  return -1;
}

/** The level words of an entry. The first group is for those that report no problem. */
const SEVERITY = /\b(info|debug|trace|notice|warn|warning)\b|err|fatal|crit|severe|exception|fail|:$/i;
/** A traceback starts at the frame that caught the exception. One that nothing caught starts at the program's top level. */
const FROM_TOP = /^(?: {2}\+ Exception Group )?Traceback.*\n.*, in (?:<module>|_run_module_as_main) *(?:\n|$)/;

/**
 * The level of a trace that is an entry of its own; undefined for one that belongs to `entry`, the entry before it.
 * Python prints the same heading whether or not the exception was caught, so its frames and that entry decide.
 */
export function levelOfTrace(written: string, entry: string | undefined): 'ERROR' | 'FATAL' | undefined {
  const trace = withoutColours(written);
  const [heading] = trace.split('\n', 1);
  if (LINES.crash.test(heading!) || LINES.nodePlace.test(heading!) || /^Node\.js v\d/m.test(trace)) return 'FATAL';
  const severity = entry === undefined ? null : SEVERITY.exec(withoutColours(entry.slice(0, 1000), ' '));
  // An entry that already has a trace does not report this one too.
  const isReported = severity !== null && severity[1] === undefined && traceStart(entry!) < 0;
  if (!isReported && FROM_TOP.test(trace.slice(trace.lastIndexOf('\nTraceback') + 1))) return 'FATAL';
  return entry === undefined ? 'ERROR' : undefined;
}
