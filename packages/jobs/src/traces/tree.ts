/** The caller of a root. */
const OUTSIDE = 'null';

/** Spans point at each other, since an array for each trace and each caller would double the collector's work. */
export interface Span {
  line: string;
  id: string;
  caller: string;
  service: string;
  /** As the log has it. */
  start: string;
  end: string;
  startTime: number;
  /** The span of its trace that came before it. */
  earlier: Span | undefined;
  /** Set by `link`: the span's caller, the first span that it calls by start time, and its next sibling. */
  above: Span | undefined;
  below: Span | undefined;
  next: Span | undefined;
}

export function isOutside({ caller }: Span): boolean {
  return caller === OUTSIDE;
}

export interface TreeStats {
  /** Counted in spans, the root included. */
  size: number;
  depth: number;
  /** Lines that repeat a span. */
  duplicates: number;
}

function isRepeat(a: Span, b: Span): boolean {
  return a.caller === b.caller && a.start === b.start && a.end === b.end && a.service === b.service;
}

/**
 * Links each span to its caller. Every span but the root has one caller, so no cycle can be reached from the root.
 * `latest` is a list of spans that includes a root. Where spans share an id, calls go to the root or else the first.
 */
export function link(latest: Span): [root: Span, stats: TreeStats] {
  const spans: Span[] = [];
  const byId = new Map<string, Span>();
  let root = latest;
  for (let span: Span | undefined = latest; span; span = span.earlier) {
    spans.push(span);
    byId.set(span.id, span);
    if (isOutside(span)) root = span;
  }
  byId.set(root.id, root);
  let duplicates = 0;
  // The last to start comes first, so that putting each at the front of its caller's calls leaves those in order.
  for (const span of spans.sort((a, b) => b.startTime - a.startTime)) {
    const first = byId.get(span.id)!;
    const caller = isOutside(span) ? undefined : byId.get(span.caller);
    if (first !== span && isRepeat(first, span)) duplicates++;
    else if (caller) {
      span.above = caller;
      span.next = caller.below;
      caller.below = span;
    }
  }
  return [root, statsOf(root, duplicates)];
}

function statsOf(root: Span, duplicates: number): TreeStats {
  const stats = { size: 0, depth: 0, duplicates };
  let level = 1;
  for (let span: Span | undefined = root; span; ) {
    stats.size++;
    if (level > stats.depth) stats.depth = level;
    if (span.below) {
      span = span.below;
      level++;
      continue;
    }
    for (; span && !span.next; span = span.above) level--;
    span = span?.next;
  }
  return stats;
}
