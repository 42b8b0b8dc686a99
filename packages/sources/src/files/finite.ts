import { UserError } from '@logbuddy/base';
import type { Narrow, Source } from '../source.ts';
import { ChunkBuffer, NO_BYTES, wholeLines } from './buffer.ts';
import { cannotRead, Disk, type Location } from './disk.ts';
import { Handle } from './handle.ts';
import { fieldsOf } from './names.ts';
import { PARTIAL_LINE_MILLIS } from './options.ts';

interface Unread {
  handle: Handle;
  fields: Record<string, string>;
  /** Where to stop. */
  size: number;
  /** Where to begin, until the part is announced. */
  start: number;
  /** Undefined until the part is announced. */
  offset: number | undefined;
}

/** Reads the files that are there now, each up to its present end. A part is named by its path. */
export function readOnce(location: Location, narrow?: Narrow): Source {
  const unread = new Map<string, Unread>();
  const buffer = new ChunkBuffer();
  let waiting: string | undefined;
  let lag = 0;

  async function close() {
    for (const { handle } of unread.values()) handle.close();
    unread.clear();
  }

  return {
    partialLineMillis: PARTIAL_LINE_MILLIS,
    close,

    async seek(committed) {
      await close();
      const disk = new Disk();
      const files = disk.match(location);
      for (const error of disk.errors.values()) throw new UserError(error);
      waiting = files.size === 0 ? disk.whyNone(location) : undefined;
      lag = 0;
      for (const found of files.values()) {
        const { path } = found;
        const offset = committed?.get(path) as number | undefined;
        const handle = new Handle(found);
        const part = { handle, fields: fieldsOf(path), size: found.size, start: 0, offset };
        unread.set(path, part);
        if (narrow && !handle.gzip && part.size > 0) {
          const file = { size: part.size, top: await handle.top(part.size), slice: handle.slice.bind(handle) };
          [part.start, part.size] = await narrow(file);
          if (part.start >= part.size) {
            handle.close();
            unread.delete(path);
          }
        }
        lag += handle.gzip ? part.size : part.size - (offset ?? part.start);
      }
      return committed ?? new Map();
    },

    async poll() {
      return { parts: [...unread.keys()], lag: unread.size > 0 ? lag : 0, waiting };
    },

    async read(path, maxBytes) {
      const part = unread.get(path);
      if (!part) return undefined;
      const { handle, fields, size, offset } = part;
      if (offset === undefined) {
        const { start } = part;
        part.offset = start;
        return { bytes: start > 0 ? await handle.top(start) : NO_BYTES, position: start, preamble: start > 0, fields };
      }
      try {
        // Files such as those of /proc have content and no size.
        const left = handle.gzip || size === 0 ? Number.POSITIVE_INFINITY : Math.max(size - offset, 0);
        const target = buffer.take(Math.min(maxBytes, left));
        const length = await handle.read(target, offset);
        // A gzip ends with an empty chunk, so that all that comes before a fault in it is delivered.
        const last = handle.gzip ? length === 0 : length < target.length || length === left;
        const bytes = last || length < target.length ? target.subarray(0, length) : wholeLines(target);
        part.offset = offset + bytes.length;
        lag -= !handle.gzip ? Math.min(bytes.length, size) : last ? size : 0;
        if (last) {
          handle.finish();
          handle.close();
          unread.delete(path);
        }
        return { bytes, position: part.offset, last, fields };
      } catch (error) {
        throw new UserError(cannotRead(path, error));
      }
    },
  };
}
