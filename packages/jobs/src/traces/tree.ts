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
  /** Lines that repeat a span of the tree. */
  duplicates: number;
}

function isRepeat(a: Span, b: Span): boolean {
  return a.caller === b.caller && a.start === b.start && a.end === b.end && a.service === b.service;
}

/**
 * Hangs the spans that connect to the root below it, a level at a time. Where several have one id, the calls go to the
 * one nearest the root, so a cycle ends.
 */
export function link(root: Span, spans: Span[]): Shape {
  const byCaller = new Map<string, Span[]>();
  for (const span of spans) if (!byCaller.get(span.caller)?.push(span)) byCaller.set(span.caller, [span]);
  const placed = new Map([[root.id, root]]);
  const shape = { size: 0, depth: 0, duplicates: 0 };
  for (const other of byCaller.get(OUTSIDE) ?? [])
    if (other.id === root.id && isRepeat(other, root)) shape.duplicates++;
  byCaller.delete(OUTSIDE);

  for (let level = [root]; level.length > 0; shape.depth++) {
    const below: Span[] = [];
    for (const parent of level) {
      const calls = placed.get(parent.id) === parent ? byCaller.get(parent.id) : undefined;
      if (!calls) continue;
      const first = below.length;
      for (const call of calls.sort((a, b) => a.startTime - b.startTime)) {
        const namesake = placed.get(call.id);
        if (!namesake) placed.set(call.id, call);
        if (namesake && isRepeat(namesake, call)) shape.duplicates++;
        else below.push(call);
      }
      parent.calls = below.slice(first);
    }
    shape.size += level.length;
    level = below;
  }
  return shape;
}
