import { utcReader } from '../job.ts';
import type { Span } from './tree.ts';

const TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const GAP = String.raw`[ \t]+`;
export const LINE = [
  `^[ \\t]*(?<start>${TIME})`,
  `(?<end>${TIME})`,
  String.raw`(?<trace>\S+)`,
  String.raw`(?<service>\S+)`,
  String.raw`(?<caller>[^\s>]+)->(?<span>[^\s>]+)[ \t]*$`,
].join(GAP);

/** The fields of a span, in the order of the groups of `LINE`. */
export const FIELDS = ['plainText', 'start', 'end', 'trace', 'service', 'caller', 'span'];
export const TRACE = FIELDS.indexOf('trace');

export const readTime = utcReader();

/** `values` are those of `FIELDS`. */
export function spanOf(values: readonly (string | undefined)[]): Span {
  return {
    line: values[0]!,
    start: values[1]!,
    end: values[2]!,
    service: values[4]!,
    caller: values[5]!,
    id: values[6]!,
    startTime: readTime(values[1]!),
    earlier: undefined,
    above: undefined,
    below: undefined,
    next: undefined,
  };
}

/**
 * The list of spans `latest` as one string, a line for each. Waiting spans are kept as text, because as objects each
 * would be ten for the garbage collector to trace, and would keep its whole batch in memory.
 */
export function serialize(latest: Span): string {
  const lines: string[] = [];
  for (let span: Span | undefined = latest; span; span = span.earlier) lines.push(span.line);
  lines.push('');
  return lines.join('\n');
}

const SERIALIZED = new RegExp(LINE.replace(/\?<\w+>/g, ''));

/**
 * Parses the serialized spans, and links them in before the oldest span of the list `latest`. Returns the newest span
 * of all.
 */
export function deserialize(serialized: string, latest: Span | undefined): Span {
  let first = latest;
  let last = latest;
  while (last?.earlier) last = last.earlier;
  for (const line of serialized.slice(0, -1).split('\n')) {
    const span = spanOf(SERIALIZED.exec(line)!);
    if (last) last.earlier = span;
    first ??= span;
    last = span;
  }
  return first!;
}
