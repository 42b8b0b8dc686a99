// How the context of a firing is asked for, and how the answers become the notification's `context`.
import { isObject, type Json } from '@logbuddy/base';
import type { Notification } from './notification.ts';

export const MOST_CONTEXT_LINES = 50;

/** Where a plan has this field, the reader gives each entry its `Origin` in it. */
export const ORIGIN = '_logbuddyOrigin';

/** The chunk that an entry was read in, and the entry's place among that chunk's records, from 1. */
export interface Origin {
  part: string;
  file: string | null;
  /** See `chunkEnd`. */
  end: Json;
  length: number;
  ordinal: number;
}

/** Tells a part's chunks apart, by the position after each. For a file it is the offset of the chunk's end. */
export function chunkEnd(position: Json | undefined): Json {
  return isObject(position) && typeof position.offset === 'number' ? position.offset : (position ?? null);
}

/** With an entry's ordinal appended, this is the text of its origin. */
export function originPrefix({ part, file, end, length }: Omit<Origin, 'ordinal'>): string {
  return JSON.stringify([part, file, end, length]);
}

/** Undefined for other text, which an entry that no reader has read may have in that field. */
export function parseOrigin(text = ''): Origin | undefined {
  const split = text.lastIndexOf(']') + 1;
  try {
    const [part, file, end, length] = JSON.parse(text.slice(0, split));
    const isOrigin = typeof part === 'string' && Number.isInteger(length) && length >= 0;
    return isOrigin ? { part, file, end, length, ordinal: Number(text.slice(split)) } : undefined;
  } catch {
    return undefined;
  }
}

/** What one firing asks for. Its text is not masked, so it is never stored or shown. */
export interface ContextRequest {
  /** The deciding line's source, its own time, and its text as a notification cuts it. */
  source: string;
  time: number;
  line: string;
  around?: { origin: Origin; before: number; after: number };
  same?: { field: string; value: string; sources: string[]; withinMillis: number };
}

/** The key of a firing's request. It is a symbol so that no JSON of the notification can hold it. */
export const CONTEXT_REQUEST = Symbol('context request');

export function contextRequestOf(notification: Notification): ContextRequest | undefined {
  return (notification as { [CONTEXT_REQUEST]?: ContextRequest })[CONTEXT_REQUEST];
}

export interface DatedLine {
  source: string;
  time: number;
  text: string;
}

/** What one reader has found for a request. */
export interface FoundContext {
  around?: string[];
  same?: DatedLine[];
}

/** The `most` lines that are nearest to `time`, in time order. Lines of equal time keep their order. */
export function nearestLines(lines: DatedLine[], time: number, most: number): DatedLine[] {
  const sorted = lines.toSorted((a, b) => a.time - b.time);
  let [first, end] = [0, sorted.length];
  while (end - first > most) {
    if (time - sorted[first]!.time >= sorted[end - 1]!.time - time) first++;
    else end--;
  }
  return sorted.slice(first, end);
}

/** Leaves out of `lines` one for each of `shown`, which are lines of `source`. A line that was written twice counts twice. */
function without(lines: DatedLine[], source: string, shown: string[]): DatedLine[] {
  const left = [...shown];
  return lines.filter((line) => {
    const at = line.source === source ? left.indexOf(line.text) : -1;
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

/** The neighbours come first. The request's other lines follow in time order, with a new item wherever the source changes. */
export function contextOf(request: ContextRequest, answers: FoundContext[]): Notification['context'] {
  const around = answers.find((answer) => answer.around)?.around ?? [];
  const runs: NonNullable<Notification['context']> = [];
  const found = answers.flatMap((answer) => answer.same ?? []);
  const same = without(found, request.source, around);
  for (const { source, text } of nearestLines(same, request.time, MOST_CONTEXT_LINES - around.length)) {
    if (runs.at(-1)?.source === source) runs.at(-1)!.logs.push(text);
    else runs.push({ source, logs: [text] });
  }
  if (around.length > 0) runs.unshift({ source: request.source, logs: around });
  return runs.length > 0 ? runs : undefined;
}

/** What the `context` call carries: lists of questions to an ingest service, and lists of its answers. */
export interface ContextQuestion {
  id: number;
  request: ContextRequest;
}

export interface ContextAnswer {
  id: number;
  found: FoundContext;
}
