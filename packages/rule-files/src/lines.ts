// Finds the lines of a document's parts, for a format that has many rules in one document.
import { EVENT_ID, getScalarValue, parseEvents } from 'js-yaml';
import type { RuleDocument } from './documents.ts';

/** A list or a mapping, and those inside it by their index or key. */
interface Part {
  line: number;
  parts: Map<string | number, Part>;
}

/** Gives the line of the list or mapping at a path. Of any other value, or behind an alias, it is that of the one around it. */
export function lineFinder({ line: firstLine, text }: RuleDocument): (...path: (string | number)[]) => number {
  if (text === undefined) return () => firstLine;
  const events = parseEvents(text, {});
  let next = events.findIndex(({ type }) => type === EVENT_ID.MAPPING);
  let line = firstLine;
  let lineEnd = text.indexOf('\n');

  /** Reads the next value's events. */
  const read = (): Part | string | undefined => {
    const event = events[next++]!;
    if (event.type === EVENT_ID.SCALAR) return getScalarValue(text, event);
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return undefined;
    for (; lineEnd >= 0 && lineEnd < event.start; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    const part: Part = { line, parts: new Map() };
    for (let index = 0; events[next]!.type !== EVENT_ID.POP; index++) {
      const key = event.type === EVENT_ID.MAPPING ? String(read()) : index;
      const value = read();
      if (typeof value === 'object') part.parts.set(key, value);
    }
    next++;
    return part;
  };

  const root = read() as Part;
  return (...path) => {
    let part = root;
    for (const step of path) {
      if (!part.parts.has(step)) break;
      part = part.parts.get(step)!;
    }
    return part.line;
  };
}
