import type { Json } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { fingerprint } from '@logbuddy/notify';
import type { Job } from '@logbuddy/protocol';
import { decodeEntries, emptyEpoch, encodeEntries, type SentEpoch, type ShareEpoch } from '@logbuddy/protocol';

/** Positions under these names hold entries and no part's place. No partition has a blank in its name. */
const CURSORS = 'held cursors';
/** The newest time among entries that were judged before their turn. */
export const AHEAD = 'held ahead';
const nameOf = (id: number) => `held ${id}`;

type Positions = Record<string, Json>;

/** One epoch's entries, from `next` on. After them, its `newest` time moves the clock. */
interface Batch {
  id: number;
  /** When it came, or was loaded. */
  at: number;
  entries: Entry[];
  next: number;
  first?: number;
  newest: number;
  /** Its size in the store; 0 until it is there. */
  bytes: number;
}

type SavedBatch = { stream: string; job: string; fields: string[]; columns: string; first?: number; newest: number };

const headOf = ([batch]: Batch[]) => batch!.entries[batch!.next]?.time ?? batch!.newest;
const digestOf = (job: Job | undefined) => fingerprint(`${JSON.stringify(job)}`).slice(0, 12);

function savedIn(positions: Positions): [id: number, batch: SavedBatch][] {
  return Object.entries(positions)
    .flatMap(([name, batch]): [number, SavedBatch][] =>
      /^held \d/.test(name) ? [[+name.slice(5), batch as SavedBatch]] : [],
    )
    .sort(([a], [b]) => a - b);
}

/** The entries that wait for their turn in a merge, in a stream for each reader. They are committed among the positions. */
export class MergeBuffer {
  #job: string;
  #fields: string[];
  /** None is empty. */
  #streams = new Map<string, Batch[]>();
  #lastId = 0;
  #cursors: string;

  /** `fields` are those that the engine reads. */
  constructor(positions: Positions, job: Job | undefined, fields: string[], now: number) {
    this.#job = digestOf(job);
    this.#fields = fields;
    const cursors = (positions[CURSORS] ?? {}) as Record<number, number>;
    this.#cursors = JSON.stringify(cursors);
    for (const [id, { stream, fields: former, columns, first, newest }] of savedIn(positions)) {
      const slots = fields.map((field) => former.indexOf(field));
      const entries = decodeEntries(Buffer.from(columns, 'base64'));
      for (const entry of entries) entry.values = slots.map((slot) => entry.values[slot]);
      this.#push(stream, { id, at: now, entries, next: cursors[id] ?? 0, first, newest, bytes: columns.length });
    }
  }

  get isEmpty(): boolean {
    return this.#streams.size === 0;
  }

  get streams(): string[] {
    return [...this.#streams.keys()];
  }

  of(stream: string): { batches: number; bytes: number; head: number } | undefined {
    const all = this.#streams.get(stream);
    return all && { batches: all.length, bytes: all.reduce((sum, { bytes }) => sum + bytes, 0), head: headOf(all) };
  }

  add(stream: string, { entries, firstTime: first, newestTime }: SentEpoch, at: number): void {
    this.#push(stream, {
      id: this.#lastId + 1,
      at,
      entries: [...entries],
      next: 0,
      first,
      newest: newestTime!,
      bytes: 0,
    });
  }

  /**
   * Gives `epoch` the oldest entries in place of its own, for as long as they are due. `limitFor` gives the time up to
   * which those that came at a moment are, and is asked again whenever a batch has ended.
   */
  release<Epoch extends SentEpoch>(epoch: Epoch, limitFor: (at: number) => number): Epoch {
    const positions = { ...epoch.positions };
    const entries: Entry[] = [];
    let [firstTime, newestTime]: (number | undefined)[] = [];
    const turns = () =>
      [...this.#streams].map(([name, batches]) => ({ name, batches, limit: limitFor(batches[0]!.at) }));
    for (let streams = turns(); streams.length > 0; ) {
      let stream = streams[0]!;
      for (const other of streams) if (headOf(other.batches) < headOf(stream.batches)) stream = other;
      const [time, batch] = [headOf(stream.batches), stream.batches[0]!];
      if (time > stream.limit) break;
      firstTime ??= batch.next === 0 ? (batch.first ?? time) : time;
      newestTime = Math.max(newestTime ?? time, time);
      if (batch.next < batch.entries.length) {
        entries.push(batch.entries[batch.next++]!);
        continue;
      }
      stream.batches.shift();
      if (stream.batches.length === 0) this.#streams.delete(stream.name);
      if (batch.bytes > 0) positions[nameOf(batch.id)] = null;
      streams = turns();
    }
    this.#save(positions);
    return { ...epoch, entries, positions, firstTime, newestTime };
  }

  #push(stream: string, batch: Batch): void {
    this.#streams.set(stream, [...(this.#streams.get(stream) ?? []), batch]);
    this.#lastId = batch.id;
  }

  /** A batch is written once. After that only its cursor moves. */
  #save(positions: Positions): void {
    const cursors: Record<number, number> = {};
    for (const [stream, batches] of this.#streams) {
      const [head, last] = [batches[0]!, batches.at(-1)!];
      if (last.bytes === 0) {
        if (last.next > 0) Object.assign(last, { entries: last.entries.slice(last.next), next: 0, first: undefined });
        const columns = encodeEntries(last.entries).toString('base64');
        const { first, newest } = last;
        positions[nameOf(last.id)] = { stream, job: this.#job, fields: this.#fields, columns, first, newest };
        last.bytes = columns.length;
      }
      if (head.next > 0) cursors[head.id] = head.next;
    }
    if (JSON.stringify(cursors) !== this.#cursors) positions[CURSORS] = cursors;
    this.#cursors = JSON.stringify(cursors);
  }
}

/**
 * What is held and was read for another job than this lacks what a new plan reads. It is an epoch for the engine to
 * judge before it changes. The clock stays, so the slower readers' entries are not late after it.
 */
export function heldForAnother(positions: Positions, job: Job | undefined, fields: string[]): ShareEpoch | undefined {
  if (savedIn(positions).every(([, batch]) => batch.job === digestOf(job))) return undefined;
  const epoch = new MergeBuffer(positions, job, fields, 0).release(emptyEpoch(Date.now()), () => Infinity);
  epoch.positions[AHEAD] = Math.max(epoch.newestTime!, aheadIn(positions) ?? -Infinity);
  return { ...epoch, horizon: 0 };
}

export const aheadIn = (positions: Positions) => positions[AHEAD] as number | undefined;
