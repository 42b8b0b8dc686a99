import { on } from 'node:events';
import { statSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { UserError } from '@logbuddy/base';
import type { Job } from '@logbuddy/protocol';
import { decodeEntries, type ReadEpoch } from '@logbuddy/protocol';
import type { ByteRange, Narrow } from '@logbuddy/sources';
import { openFiles } from '@logbuddy/sources/files';
import type { Reading } from './reading.ts';

/**
 * A thread's answer: an error, or epochs with their entries `packed`, which pass between threads far quicker than
 * objects.
 */
export type Answer = ReadEpoch[] | string;

/** Each thread is at most two slices ahead of the output, which bounds memory. */
const SLICE_BYTES = 16 << 20;
const AHEAD = 2;

/** The range to read, where the file is one that can be read at any place. */
async function rangeOf(file: string, narrow: Narrow | undefined): Promise<ByteRange | undefined> {
  let range: ByteRange | undefined;
  const note: Narrow = async (found) => {
    range = (await narrow?.(found)) ?? [0, found.size];
    return range;
  };
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) {
    const source = await openFiles([file], { finite: true, wake() {}, narrow: note });
    await source.seek(new Map());
    await source.close();
  }
  return range;
}

/**
 * Reads slices of a file on several threads, and yields the same epochs in the same order as `reading` would. Records
 * must be single lines.
 */
export async function* epochsOnThreads(
  reading: Reading,
  file: string,
  job: Job,
  narrow: Narrow | undefined,
  threads: number,
): AsyncGenerator<ReadEpoch> {
  const [start, end] = (await rangeOf(file, narrow)) ?? [0, 0];
  const slices = Math.ceil((end - start) / SLICE_BYTES);
  if (slices < 2) return yield* reading.epochs([file]);

  const script = new URL('slice-reader.js', import.meta.url);
  const workers = Array.from(
    { length: Math.min(threads, slices) },
    () => new Worker(script, { workerData: { file, job } }),
  );
  const answers = workers.map((worker) => on(worker, 'message'));
  const ask = (slice: number) => {
    const from = start + slice * SLICE_BYTES;
    if (slice < slices) workers[slice % workers.length]!.postMessage([from, Math.min(from + SLICE_BYTES, end)]);
  };
  try {
    for (let slice = 0; slice < AHEAD * workers.length; slice++) ask(slice);
    for (let slice = 0; slice < slices; slice++) {
      const [answer] = (await answers[slice % workers.length]!.next()).value as [Answer];
      if (typeof answer === 'string') throw new UserError(answer, 1);
      ask(slice + AHEAD * workers.length);
      for (const { packed = [], ...epoch } of answer) {
        // A Buffer arrives as a plain Uint8Array.
        const entries = packed.flatMap((bytes) =>
          decodeEntries(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
        );
        yield* reading.tally({ ...epoch, entries }, { lag: end - start - (slice + 1) * SLICE_BYTES });
      }
    }
  } finally {
    reading.progress.clear();
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
