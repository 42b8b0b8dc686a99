import { constants, createReadStream, open, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip } from 'node:zlib';
import { UserError } from '@logbuddy/base';
import type { Source, SourceContext } from '../source.ts';
import { NO_BYTES } from './buffer.ts';
import { cannotRead } from './disk.ts';
import { isGzip } from './names.ts';
import { PARTIAL_LINE_MILLIS } from './open.ts';

async function openStream(path: string): Promise<Readable> {
  if (path === '-' || path === '/dev/stdin') return process.stdin;
  if (!statSync(path).isFIFO()) return createReadStream(path);
  // A socket waits in the event loop. A file stream would wait in a thread, which keeps the process from exiting.
  const fd = await promisify(open)(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, readable: true, writable: false });
}

/** Standard input, a pipe or a device: one part that can be read only once. */
export async function readPipe(path: string, { wake, finite }: SourceContext): Promise<Source> {
  const raw = await openStream(path);
  const stream = isGzip(path) ? pipeline(raw, createGunzip(), () => {}) : raw;
  const fields = { _file: path };
  let held: Buffer = NO_BYTES;
  let offset: number | undefined;
  let ended = false;
  let done = false;
  let failure: unknown;
  let resume = () => {};

  const notify = () => {
    resume();
    wake();
  };
  stream.on('readable', notify);
  stream.on('end', () => {
    ended = true;
    notify();
  });
  stream.on('error', (error) => {
    failure = error;
    notify();
  });
  /** Whether a read would have something to say. */
  const ready = () => {
    if (held.length === 0) held = stream.read() ?? NO_BYTES;
    return held.length > 0 || ended || failure !== undefined || offset === undefined;
  };

  return {
    partialLineMillis: PARTIAL_LINE_MILLIS,
    seek: async () => new Map(),
    poll: async () => ({ parts: !done && (finite || ready()) ? [path] : [], lag: held.length }),
    wouldWait: () => finite && !ready(),

    async read(_, maxBytes) {
      if (done) return undefined;
      if (offset === undefined) {
        offset = 0;
        return { bytes: NO_BYTES, position: 0, fields };
      }
      while (!ready()) {
        if (!finite) return undefined;
        await new Promise<void>((resolve) => {
          resume = resolve;
        });
      }
      const bytes = held.subarray(0, maxBytes);
      held = held.subarray(bytes.length);
      offset += bytes.length;
      if (bytes.length === 0 && failure) throw new UserError(cannotRead(path, failure));
      done = bytes.length === 0;
      return { bytes, position: offset, last: done, fields };
    },

    async close() {
      stream.destroy();
    },
  };
}
