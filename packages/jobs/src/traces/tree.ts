/** The caller of a root. */
const OUTSIDE = 'null';

/** Equal for equal ids, and seldom for others. Comparing two of these touches no text. */
export function markOf(id: string): number {
  const { length } = id;
  return (id.charCodeAt(length - 1) + 31 * id.charCodeAt(length >> 1) + 961 * id.charCodeAt(0) + (length << 16)) | 0;
}

/** Spans point at each other, since an array for each trace and each caller would double the collector's work. */
export interface Span {
  line: string;
  id: string;
  caller: string;
  service: string;
  /** As written. */
  start: string;
  end: string;
  startTime: number;
  idMark: number;
  callerMark: number;
  /** The span of its trace that came before it. */
  earlier: Span | undefined;
  /** Once its trace is linked: its caller, its first call by start time, and its caller's next call. */
  above: Span | undefined;
  below: Span | undefined;
  next: Span | undefined;
}

const OUTSIDE_MARK = markOf(OUTSIDE);

export function isOutside({ caller, callerMark }: Span): boolean {
  return callerMark === OUTSIDE_MARK && caller === OUTSIDE;
}

export interface TreeStats {
  /** In spans, the root included. */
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
 * Hangs each span below its caller. The root has none and the others have one, so no cycle is reached from it.
 * `latest` leads to `count` spans, with a root among them. Of those that share an id, the root or the first gets its calls.
 */
export function link(latest: Span, count: number): [root: Span, stats: TreeStats] {
  let root = latest;
  for (let span: Span | undefined = latest; span; span = span.earlier) if (isOutside(span)) root = span;
  let duplicates = 0;
  if (count <= FEW) {
    for (let span: Span | undefined = latest; span; span = span.earlier) {
      const first = firstWith(span.id, span.idMark, root, span.earlier);
      if (first && first !== span && isRepeat(first, span)) duplicates++;
      else hang(span, firstWith(span.caller, span.callerMark, root, latest));
    }
  } else {
    const spans: Span[] = [];
    for (let span: Span | undefined = latest; span; span = span.earlier) spans.push(span);
    const byId = new Map(spans.map((span) => [span.id, span])).set(root.id, root);
    // In this order each call goes to the front of its list.
    for (const span of spans.sort((a, b) => b.startTime - a.startTime)) {
      const first = byId.get(span.id)!;
      if (first !== span && isRepeat(first, span)) duplicates++;
      else hang(span, byId.get(span.caller));
    }
  }
  return [root, statsOf(root, duplicates)];
}

function firstWith(id: string, mark: number, root: Span, latest: Span | undefined): Span | undefined {
  if (root.idMark === mark && root.id === id) return root;
  let first: Span | undefined;
  for (let span = latest; span; span = span.earlier) if (span.idMark === mark && span.id === id) first = span;
  return first;
}

/** Puts a span ahead of the calls that start no sooner. */
function hang(span: Span, caller: Span | undefined): void {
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
