/** The caller of a root. */
const OUTSIDE = 'null';

/** A hash of a span id, so that most comparisons of ids touch no text. */
export function hashOf(id: string): number {
  const { length } = id;
  return (id.charCodeAt(length - 1) + 31 * id.charCodeAt(length >> 1) + 961 * id.charCodeAt(0) + (length << 16)) | 0;
}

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
  idHash: number;
  callerHash: number;
  /** The span of its trace that came before it. */
  earlier: Span | undefined;
  /** Set by `link`: the span's caller, the first span that it calls by start time, and its next sibling. */
  above: Span | undefined;
  below: Span | undefined;
  next: Span | undefined;
}

const OUTSIDE_HASH = hashOf(OUTSIDE);

export function isOutside({ caller, callerHash }: Span): boolean {
  return callerHash === OUTSIDE_HASH && caller === OUTSIDE;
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

/** Up to this many spans, plain loops are quicker than a Map and a sort. */
const FEW = 24;

/**
 * Links each span to its caller. Every span but the root has one caller, so no cycle can be reached from the root.
 * `latest` is a list of `count` spans that includes a root. Where spans share an id, calls go to the root or else the first.
 */
export function link(latest: Span, count: number): [root: Span, stats: TreeStats] {
  let root = latest;
  for (let span: Span | undefined = latest; span; span = span.earlier) if (isOutside(span)) root = span;
  let duplicates = 0;
  if (count <= FEW) {
    for (let span: Span | undefined = latest; span; span = span.earlier) {
      const first = firstWith(span.id, span.idHash, root, span.earlier);
      if (first && first !== span && isRepeat(first, span)) duplicates++;
      else insertCall(span, firstWith(span.caller, span.callerHash, root, latest));
    }
  } else {
    const spans: Span[] = [];
    for (let span: Span | undefined = latest; span; span = span.earlier) spans.push(span);
    const byId = new Map(spans.map((span) => [span.id, span])).set(root.id, root);
    // Visiting the spans in this order lets each be inserted at the front of its caller's list.
    for (const span of spans.sort((a, b) => b.startTime - a.startTime)) {
      const first = byId.get(span.id)!;
      if (first !== span && isRepeat(first, span)) duplicates++;
      else insertCall(span, byId.get(span.caller));
    }
  }
  return [root, statsOf(root, duplicates)];
}

function firstWith(id: string, hash: number, root: Span, latest: Span | undefined): Span | undefined {
  if (root.idHash === hash && root.id === id) return root;
  let first: Span | undefined;
  for (let span = latest; span; span = span.earlier) if (span.idHash === hash && span.id === id) first = span;
  return first;
}

/** Inserts a span among its caller's calls, which are sorted by start time. */
function insertCall(span: Span, caller: Span | undefined): void {
  if (!caller || isOutside(span)) return;
  let before: Span | undefined;
  let after = caller.below;
  for (; after && after.startTime < span.startTime; after = after.next) before = after;
  span.above = caller;
  span.next = after;
  if (before) before.next = span;
  else caller.below = span;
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
