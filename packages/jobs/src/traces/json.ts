import { printable } from '@logbuddy/base';
import type { Span } from './tree.ts';

/** Deeper lines are indented no further, or the text would grow with the square of the depth. */
const BREAKS = Array.from({ length: 100 }, (_, level) => `\n${'  '.repeat(level)}`);
const NEEDS_CARE = /[^ !#-[\]-~]/;

function quoted(text: string): string {
  return NEEDS_CARE.test(text) ? printable(JSON.stringify(text)) : `"${text}"`;
}

/** A linked trace as JSON that is safe for a terminal. `JSON.stringify` would overflow the stack on a deep one. */
export function traceJson(root: Span, pretty: boolean): string {
  const colon = pretty ? ': ' : ':';
  const line = (level: number) => (pretty ? BREAKS[Math.min(level, BREAKS.length - 1)]! : '');
  let text = `{${line(1)}"id"${colon}${quoted(root.trace)},${line(1)}"root"${colon}`;
  // For each open list of calls, its owner and how many of them are written.
  const parents: Span[] = [];
  const written: number[] = [];
  for (let span = root; ; ) {
    const inner = line(2 * parents.length + 2);
    text += `{${inner}"service"${colon}${quoted(span.service)},${inner}"start"${colon}"${span.start}",${inner}"end"${colon}"${span.end}"`;
    if (span.calls) {
      text += `,${inner}"calls"${colon}[`;
      parents.push(span);
      written.push(0);
    } else {
      text += `${line(2 * parents.length + 1)}}`;
      while (parents.length > 0 && written.at(-1) === parents.at(-1)!.calls!.length) {
        text += `${line(2 * parents.length)}]${line(2 * parents.length - 1)}}`;
        parents.pop();
        written.pop();
      }
      if (parents.length === 0) return `${text}${line(0)}}`;
      text += ',';
    }
    text += line(2 * parents.length + 1);
    span = parents.at(-1)!.calls![written[written.length - 1]!++]!;
  }
}
