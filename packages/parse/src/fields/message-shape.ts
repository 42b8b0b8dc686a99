// `_shape`: a text that stays the same for repeats of one error.
import { withoutColours } from './colours.ts';

/** Keys under which structured loggers put a stack trace that is not part of the message. */
export const STACK_KEYS =
  'stack stack_trace stacktrace stackTrace exception exc_info err.stack error.stack error.stack_trace exception.stacktrace'.split(
    ' ',
  );

const LONGEST = 500;
/** A stack trace is searched this far from its start, or from its end in Python's. */
const DEEPEST = 16_384;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
/** What varies between repeats of one error, and what stands in its place. The first that fits at a place wins. */
const MASKS: [source: string, mask: string][] = [
  // An apostrophe inside a word opens nothing.
  [String.raw`"(?:[^"\\]|\\.)*"|\B'[^']*'\B|\x60[^\x60]*\x60`, '<str>'],
  [
    String.raw`\b(?:\d{4}[-/]\d\d[-/]\d\d[T ]|(?:[A-Z][a-z]{2} )?${MONTH} +\d\d? |\d\d[/-]${MONTH}[/-]\d{4}[: ])\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
    '<time>',
  ],
  [String.raw`\b[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b`, '<n>'],
  [String.raw`\b\d{1,3}(?:\.\d{1,3}){3}\b(?::\d+)?|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+`, '<addr>'],
  [
    String.raw`(?<![\w:])(?:(?:[\da-fA-F]{1,4}:){5,7}[\da-fA-F]{1,4}|(?:[\da-fA-F]{1,4}(?::[\da-fA-F]{1,4}){0,6})?::[\da-fA-F]{1,4}(?:[:.][\da-fA-F]{1,4}){0,6})(?![\w:])`,
    '<addr>',
  ],
  // An id may happen to be all digits, or to have none, so ids and numbers share a mask. A unit after a number stays.
  [
    String.raw`(?:\B-)?\b\d+(?:[.,]\d+)*(?=(?:[mnuµ]?s|[kKMGT]i?B)\b)|\b0x[\da-fA-F]+\b|\b[a-f]{6,}\b|(?:\B-)?(?<![A-Za-z\d])[A-Za-z]*\d[A-Za-z\d]*(?:[.,]\d+)*`,
    '<n>',
  ],
];
const VARIABLE = new RegExp(MASKS.map(([source]) => `(${source})`).join('|'), 'g');

/** Words with digits that are names, and not values. */
const NAME = /^(?:v\d|s3|ec2|k8s|(?:http|utf|sha|md|tls|u?int|float|base|ipv|ssh|oauth)\d{1,3})$/i;

function masked(line: string): string {
  return line.replace(VARIABLE, (found, ...groups) =>
    NAME.test(found) ? found : MASKS[groups.findIndex(Boolean)]![1],
  );
}

const CLASS =
  /^[ \t]*(?:Caused by: |Exception in thread "[^"\n]{0,200}" |Unhandled exception\. )?((?:[\w$]+(?:\.|::))*[\w$]*(?:Exception|Error|Throwable))\b/m;
/** Java, .NET, Node and Ruby; then Go, whose frames follow the goroutine's line. */
const FRAME = /^[ \t]+(?:at|from) (.{1,300})|^goroutine .{0,100}\n(.{1,300})\(/m;
const PYTHON_FRAME = /^ +File "([^"\n]{1,300})", line \d+, in (.{1,200})/gm;

/** The exception's class and the frame that threw it, with no line number: that changes with every release. */
function origin(trace: string): string {
  const start = withoutColours(trace.slice(0, DEEPEST));
  const frame = FRAME.exec(start);
  if (frame) {
    const place = (frame[1] ?? frame[2]!).replace(/:(?:line )?\d+/g, '').trim();
    return `${CLASS.exec(start)?.[1] ?? ''} at ${place.replace(/\$\d+|0x[\da-f]+/g, '')}`.trim();
  }
  // Python puts the innermost frame last, and the class after it.
  const end = withoutColours(trace.slice(-DEEPEST));
  const last = [...end.matchAll(PYTHON_FRAME)].at(-1);
  if (!last) return CLASS.exec(start)?.[1] ?? '';
  return `${/^[\w.]+/m.exec(end.slice(last.index))?.[0] ?? ''} at ${last[2]} (${last[1]})`.trim();
}

/** The same text for repeats of one error: the message's first line with its variable parts masked, and its origin. */
export function shapeOfMessage(message: string, stack: string | undefined): string {
  const lineEnd = message.indexOf('\n');
  const first = masked(withoutColours(message.slice(0, Math.min(lineEnd < 0 ? Infinity : lineEnd, 2 * LONGEST))))
    .slice(0, LONGEST)
    .trim();
  const from = (lineEnd >= 0 && origin(message.slice(lineEnd + 1))) || (stack && origin(stack));
  return from ? `${first} | ${from}` : first;
}
