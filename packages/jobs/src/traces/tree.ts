export interface Span {
  trace: string;
  id: string;
  caller: string;
  service: string;
  /** As written. */
  start: string;
  end: string;
  startTime: number;
  endTime: number;
  /** By start time, once its trace is linked. Undefined in a leaf. */
  calls: Span[] | undefined;
}

/** The caller of a root. */
export const OUTSIDE = 'null';

export interface Shape {
  /** In spans, the root included. */
  size: number;
  depth: number;
  /** Lines that repeat a span. */
  duplicates: number;
}

function isRepeat(a: Span, b: Span): boolean {
  return a.caller === b.caller && a.start === b.start && a.end === b.end && a.service === b.service;
}

/** Up to this many spans, plain loops are quicker than a Map or a sort. */
const FEW = 16;

/** Finds the first span with an id. */
function finderIn(spans: Span[]): (id: string) => Span | undefined {
  if (spans.length <= FEW) return (id) => spans.find((span) => span.id === id);
  const byId = new Map(spans.toReversed().map((span) => [span.id, span]));
  return (id) => byId.get(id);
}

/** Hangs each span below its caller. The root has none and the others have one, so no cycle is reached from it. */
export function link(root: Span, spans: Span[]): Shape {
  const find = finderIn([root, ...spans]);
  const shape = { size: 0, depth: 0, duplicates: 0 };
  for (const span of spans) {
    const first = find(span.id)!;
    if (first !== span && isRepeat(first, span)) shape.duplicates++;
    else if (span.caller !== OUTSIDE) addCall(find(span.caller), span);
  }
  for (let level = [root]; level.length > 0; shape.depth++) {
    const below: Span[] = [];
    for (const { calls } of level) {
      if (!calls) continue;
      if (calls.length > FEW) calls.sort((a, b) => a.startTime - b.startTime);
      for (const call of calls) below.push(call);
    }
    shape.size += level.length;
    level = below;
  }
  return shape;
}

function addCall(caller: Span | undefined, call: Span): void {
  if (!caller) return;
  const { calls } = caller;
  if (!calls) {
    caller.calls = [call];
    return;
  }
  // A short list is kept in order.
  let at = calls.push(call) - 1;
  for (; at > 0 && calls.length <= FEW && calls[at - 1]!.startTime > call.startTime; at--) calls[at] = calls[at - 1]!;
  calls[at] = call;
}
