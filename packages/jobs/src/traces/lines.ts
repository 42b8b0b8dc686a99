import { utcReader } from '../job.ts';
import { markOf, type Span } from './tree.ts';

const TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const GAP = String.raw`[ \t]+`;
export const LINE = [
  `^[ \\t]*(?<start>${TIME})`,
  `(?<end>${TIME})`,
  String.raw`(?<trace>\S+)`,
  String.raw`(?<service>\S+)`,
  String.raw`(?<caller>[^\s>]+)->(?<span>[^\s>]+)[ \t]*$`,
].join(GAP);

/** In the order of a match of `LINE`. */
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
    callerMark: markOf(values[5]!),
    idMark: markOf(values[6]!),
    earlier: undefined,
    above: undefined,
    below: undefined,
    next: undefined,
  };
}

/**
 * The lines of `latest` and the spans before it, as one string. Spans that wait are kept so, since each would be ten
 * objects for the collector, and pin its whole batch.
 */
export function freeze(latest: Span): string {
  const lines: string[] = [];
  for (let span: Span | undefined = latest; span; span = span.earlier) lines.push(span.line);
  lines.push('');
  return lines.join('\n');
}

const FROZEN = new RegExp(LINE.replace(/\?<\w+>/g, ''));

/** Puts the frozen spans before `latest` and those that it leads to, and gives the latest of all. */
export function thaw(frozen: string, latest: Span | undefined): Span {
  let first = latest;
  let last = latest;
  while (last?.earlier) last = last.earlier;
  for (const line of frozen.slice(0, -1).split('\n')) {
    const span = spanOf(FROZEN.exec(line)!);
    if (last) last.earlier = span;
    first ??= span;
    last = span;
  }
  return first!;
}
