import { escapeJson } from '@logbuddy/base';
import type { Span } from './tree.ts';

/** Deeper spans are indented no further, or the text would grow with the square of the depth. */
const DEEPEST_INDENT = 50;

/**
 * The fixed text between a span's values, for one depth of indentation. Joining few pieces is what makes writing quick.
 */
function layoutAt(depth: number, pretty: boolean) {
  const line = (level: number) => (pretty ? `\n${'  '.repeat(2 * depth + level)}` : '');
  const key = (name: string, level = 2) => `${line(level)}"${name}":${pretty ? ' ' : ''}`;
  return {
    head: `{${key('id', 1)}"`,
    root: `",${key('root', 1)}{${key('service')}"`,
    start: `",${key('start')}"`,
    end: `",${key('end')}"`,
    firstCall: `",${key('calls')}[${line(3)}{${key('service', 4)}"`,
    nextCall: `,${line(3)}{${key('service', 4)}"`,
    closeLeaf: `"${line(1)}}`,
    closeCalls: `${line(2)}]${line(1)}}`,
    tail: `${line(0)}}`,
  };
}

const COMPACT = [layoutAt(0, false)];
const PRETTY = Array.from({ length: DEEPEST_INDENT }, (_, depth) => layoutAt(depth, true));

/** A linked trace as JSON that is safe for a terminal. `JSON.stringify` would overflow the stack on a deep one. */
export function traceJson(id: string, root: Span, pretty: boolean): string {
  const layouts = pretty ? PRETTY : COMPACT;
  const deepest = layouts.length - 1;
  const top = layouts[0]!;
  let text = top.head + escapeJson(id) + top.root;
  for (let span = root, depth = 0; ; ) {
    const layout = layouts[Math.min(depth, deepest)]!;
    text = text + escapeJson(span.service) + layout.start + span.start + layout.end + span.end;
    if (span.below) {
      text += layout.firstCall;
      span = span.below;
      depth++;
      continue;
    }
    text += layout.closeLeaf;
    for (; !span.next; span = span.above) {
      if (!span.above) return text + top.tail;
      text += layouts[Math.min(--depth, deepest)]!.closeCalls;
    }
    text += layouts[Math.min(depth - 1, deepest)]!.nextCall;
    span = span.next;
  }
}
