import type { Json } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { decodeEntries, encodeEntries, type SentEpoch } from '@logbuddy/protocol';

/** A reader that is this far ahead waits. */
const ROOM = { batches: 64, bytes: 4 << 20 };
/**
 * An epoch that comes after such a pause may have been closed before it, and so may the next few. They do not show
 * that their reader is at the end now.
 */
const PAUSE_MILLIS = 1000;
const DOUBTED = { epochs: 4, millis: 750 };

/** Positions under these names hold entries and no part's place. No partition has a blank in its name. */
const CURSORS = 'held cursors';
const nameOf = (id: number) => `held ${id}`;
export const isHeld = (name: string) => name.startsWith('held ');

/** One epoch's entries, from `next` on. After them, its `newest` time moves the clock. */
interface Batch {
  id: number;
  entries: Entry[];
  next: number;
  first?: number;
  newest: number;
  backlog: boolean;
  /** Its size in the store; 0 until it is there. */
  bytes: number;
}

interface Stream {
  /** The id of the first batch that it could have had, and its share. */
  name: string;
  batches: Batch[];
}

interface Tributary extends Stream {
  /** What it sends next is no older than this, but for the source's own disorder. */
  frontier: number;
  /** It was at its end after the batches up to this id had come. */
  clearTo: number;
  heardAt: number;
  /** Since then it has been behind and has read nothing, as when it cannot reach a broker. */
  stuckSince?: number;
  doubt?: { epochs: number; until: number };
  behind: boolean;
  idleMillis: number;
}

type SavedBatch = { stream: string; fields: string[]; columns: string; newest: number; backlog: boolean };

const headOf = ({ batches: [batch] }: Stream) => batch!.entries[batch!.next]?.time ?? batch!.newest;

/**
 * Merges by time the epochs of readers that share a source, as one reader merges its parts. An entry is held until each
 * other reader has read past its time, or has been at its end since. What is held is committed among the positions.
 */
export class Confluence {
  #fields: string[];
  #tributaries: Tributary[] = [];
  /** What earlier readers left. */
  #leftovers: Stream[] = [];
  #lastId = 0;
  #cursors = '{}';

  /** `fields` are those of today's plan. */
  constructor(positions: Record<string, Json>, fields: string[]) {
    this.#fields = fields;
    const cursors = (positions[CURSORS] ?? {}) as Record<number, number>;
    this.#cursors = JSON.stringify(cursors);
    const ids = Object.keys(positions).flatMap((name) =>
      isHeld(name) && name !== CURSORS ? Number(name.slice(5)) : [],
    );
    const streams = new Map<string, Stream>();
    for (const id of ids.sort((a, b) => a - b)) {
      const { stream: name, fields: former, columns, ...rest } = positions[nameOf(id)] as SavedBatch;
      const slots = fields.map((field) => former.indexOf(field));
      const entries = decodeEntries(Buffer.from(columns, 'base64'));
      for (const entry of entries) entry.values = slots.map((slot) => entry.values[slot]);
      if (!streams.has(name)) streams.set(name, { name, batches: [] });
      streams.get(name)!.batches.push({ ...rest, id, entries, next: cursors[id] ?? 0, bytes: columns.length });
      this.#lastId = id;
    }
    this.#leftovers = [...streams.values()];
  }

  /** Every reader is at its end, so what is held is only moments old. */
  get isLive(): boolean {
    return this.#tributaries.every(({ behind }) => !behind);
  }

  get isEmpty(): boolean {
    return this.#streams().length === 0;
  }

  /** The source has so many readers now, and all start from the committed positions. */
  regroup(count: number, now: number): void {
    this.#leftovers = this.#streams();
    this.#tributaries = Array.from({ length: count }, (_, index) => ({
      ...{ name: `${this.#lastId + 1}/${index}`, batches: [], frontier: -Infinity, clearTo: 0 },
      ...{ heardAt: now, behind: true, idleMillis: 0 },
    }));
  }

  hasRoom(index: number): boolean {
    const batches = this.#tributaries[index]?.batches ?? [];
    return batches.length < ROOM.batches && batches.reduce((sum, { bytes }) => sum + bytes, 0) < ROOM.bytes;
  }

  /** The readers that have held the others up for `millis` without a word. */
  stalled(now: number, millis: number): number[] {
    const all = this.#tributaries;
    const works = all.some(({ heardAt }, index) => now - heardAt < 2 * PAUSE_MILLIS || !this.hasRoom(index));
    return all.flatMap((one, index) => (works && one.batches.length === 0 && now - one.heardAt > millis ? index : []));
  }

  /** The readers that have waited for their brokers for `millis`, while another has not. */
  stuck(millis: number): number[] {
    const all = this.#tributaries;
    if (all.every(({ stuckSince }) => stuckSince !== undefined)) return [];
    return all.flatMap(({ heardAt, stuckSince = heardAt }, index) => (heardAt - stuckSince > millis ? index : []));
  }

  /** Returns the epoch to commit. If that fails, this object is ahead of the store and must be dropped. */
  add(index: number, epoch: SentEpoch, now: number): SentEpoch {
    const all = this.#tributaries;
    if (all.length === 1 && this.isEmpty) return epoch;
    const own = all[index]!;
    const entries = [...epoch.entries];
    const { firstTime: first, newestTime: newest, reach } = epoch;
    own.behind = !(epoch.drained ?? reach !== 'behind');
    if (newest !== undefined) {
      own.batches.push({ id: ++this.#lastId, entries, next: 0, first, newest, backlog: own.behind, bytes: 0 });
      own.frontier = newest;
    }
    if (now - own.heardAt > PAUSE_MILLIS) own.doubt ??= { epochs: DOUBTED.epochs, until: now + DOUBTED.millis };
    if (own.doubt && --own.doubt.epochs < 0 && now >= own.doubt.until) own.doubt = undefined;
    if (!own.doubt && !own.behind) own.clearTo = this.#lastId;
    own.heardAt = now;
    own.stuckSince = own.behind && epoch.counts.read === 0 ? (own.stuckSince ?? now) : undefined;

    if (epoch.counts.read > 0) for (const other of all) other.idleMillis = 0;
    own.idleMillis += epoch.idleMillis;
    const merged = this.release(epoch, false);
    merged.idleMillis = this.isEmpty ? Math.min(...all.map(({ idleMillis }) => idleMillis)) : 0;
    for (const other of all) other.idleMillis -= merged.idleMillis;
    return merged;
  }

  /** Gives `epoch` the entries that are due, or `all` that are held, in place of its own. */
  release(epoch: SentEpoch, all: boolean): SentEpoch {
    const positions = { ...epoch.positions };
    const entries: Entry[] = [];
    const merged: SentEpoch = { ...epoch, entries, positions, firstTime: undefined, newestTime: undefined };
    const wasBehind = !this.isLive || this.#streams().some(({ batches }) => batches.some(({ backlog }) => backlog));
    let streams = this.#streams();
    let silent = this.#tributaries.filter(({ batches }) => batches.length === 0);
    while (streams.length > 0) {
      let stream = streams[0]!;
      for (const other of streams) if (headOf(other) < headOf(stream)) stream = other;
      const [time, batch] = [headOf(stream), stream.batches[0]!];
      if (!all && silent.some(({ frontier, clearTo }) => frontier < time && clearTo < batch.id)) break;
      merged.firstTime ??= batch.next === 0 ? (batch.first ?? time) : time;
      merged.newestTime = Math.max(merged.newestTime ?? time, time);
      if (batch.next < batch.entries.length) {
        entries.push(batch.entries[batch.next++]!);
        continue;
      }
      stream.batches.shift();
      if (batch.bytes > 0) positions[nameOf(batch.id)] = null;
      streams = this.#streams();
      silent = this.#tributaries.filter(({ batches }) => batches.length === 0);
    }
    if (wasBehind) merged.reach = 'behind';
    else if (merged.reach !== 'behind') merged.reach = merged.firstTime === undefined ? 'still' : 'end';
    this.#save(positions);
    return merged;
  }

  /** Those that hold something, oldest first. */
  #streams(): Stream[] {
    return [...this.#leftovers, ...this.#tributaries].filter(({ batches }) => batches.length > 0);
  }

  /** A batch is written once. After that only its cursor moves. */
  #save(positions: Record<string, Json>): void {
    const cursors: Record<number, number> = {};
    for (const { name, batches } of this.#streams()) {
      const [head, last] = [batches[0]!, batches.at(-1)!];
      if (last.bytes === 0) {
        if (last.next > 0) Object.assign(last, { entries: last.entries.slice(last.next), next: 0, first: undefined });
        const columns = encodeEntries(last.entries).toString('base64');
        const { newest, backlog } = last;
        positions[nameOf(last.id)] = { stream: name, fields: this.#fields, columns, newest, backlog };
        last.bytes = columns.length;
      }
      if (head.next > 0) cursors[head.id] = head.next;
    }
    if (JSON.stringify(cursors) !== this.#cursors) positions[CURSORS] = cursors;
    this.#cursors = JSON.stringify(cursors);
  }
}
