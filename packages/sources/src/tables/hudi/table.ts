import { ifPresent, Unfinished, unsupported } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';
import type { Commit, DataFile, Table } from '../table.ts';
import { byGroup, listFiles, type NamedFile, nameOf, sliceOf } from './layout.ts';
import { type Properties, readProperties } from './properties.ts';
import { SliceReader } from './slice.ts';
import { type Instant, Timeline } from './timeline.ts';

/**
 * A place in the table `name`. Writes up to the time `after` have been read, and `latest` has the times of the last
 * few. In progress is either one `write`, or a snapshot as of the time `through`. That snapshot leaves out the
 * compactions and clusterings in `pending`, which had not completed when it began.
 */
type Cursor = { name: string; after: string; latest?: string[]; write?: string; through?: string; pending?: string[] };

/** How many writes a cursor remembers. With several writers, one may appear after later ones have been read. */
const REMEMBERED = 32;

/** Finds the rows that each write on a Hudi table's timeline added. */
export class HudiTable implements Table<Cursor> {
  #storage: Storage;
  #root: string;
  #timeline: Timeline;
  #properties!: Properties;

  constructor(storage: Storage, root: string) {
    this.#storage = storage;
    this.#root = root;
    this.#timeline = new Timeline(storage);
  }

  async end(): Promise<Cursor> {
    await this.#look(true);
    return this.#past(
      undefined,
      (await this.#settled('')).done.map(({ time }) => time),
    );
  }

  async next(given: Cursor | undefined, thorough: boolean): Promise<Commit<Cursor> | undefined> {
    await this.#look(thorough);
    const cursor = given && this.#isOwn(given) ? given : undefined;
    const { name } = cursor ?? this.#properties;
    const latest = cursor?.latest;
    if (cursor?.through !== undefined) return this.#asOf(cursor);
    const after = cursor?.after ?? '';
    const { done, pending, blocked } = await this.#settled(after);
    const asOfNow = () => this.#asOf({ name, after, latest, through: done.at(-1)?.time ?? after, pending });
    if (!cursor) return asOfNow();

    const first = cursor.write ? this.#timeline.get(cursor.write) : (this.#overtaken(cursor) ?? done[0]);
    const time = cursor.write ?? first?.time;
    if (time === undefined && blocked) throw blocked;
    if (time === undefined) return undefined;
    // The writes that are archived or cleaned away are found by their rows' commit times, in today's files.
    const isPinned = cursor.write !== undefined || time <= after;
    const isNext = first?.path !== undefined && (isPinned || !(await this.#timeline.hasArchivedAfter(after)));
    const files = isNext ? await this.#written(first, time > after ? after : '') : undefined;
    if (!files && !isPinned) return asOfNow();
    const lost = files ? undefined : `the files of write ${time} to ${this.#root} went while they were being read`;
    const behind = this.#behind(time);
    const at = { name, after, latest, write: time };
    return { cursor: at, after: this.#past(cursor, [time]), files: files ?? [], behind, lost };
  }

  /** A table that has been renamed keeps its timeline. */
  #isOwn({ name, after, write, through }: Cursor): boolean {
    const time = write ?? through ?? after;
    return name === this.#properties.name || this.#timeline.isCommitted(time);
  }

  /** The cursor once the writes of these times have been read too. */
  #past(cursor: Cursor | undefined, times: string[]): Cursor {
    const { after = '', latest } = cursor ?? {};
    const all = [...new Set([...(latest ?? [after]), ...times])].sort().slice(-REMEMBERED);
    return { name: this.#properties.name, after: all.at(-1)!, latest: all };
  }

  /** A completed write that the cursor has passed without reading it. */
  #overtaken({ after, latest = [after] }: Cursor): Instant | undefined {
    return this.#timeline.writes.find(
      ({ time, path }) => path && time > latest[0]! && time < after && !latest.includes(time),
    );
  }

  /** The completed writes after a time. It stops at the first write in progress, so that the cursor cannot pass it. */
  async #settled(after: string): Promise<{ done: Instant[]; pending: string[]; blocked?: Unfinished }> {
    const [done, pending] = [[] as Instant[], [] as string[]];
    for (const instant of this.#timeline.writes) {
      const { time, action, path } = instant;
      if (!path && (time <= after || (await this.#timeline.onlyMovesRows(instant)))) pending.push(time);
      else if (time <= after) continue;
      else if (!path) {
        return { done, pending, blocked: new Unfinished(`the ${action} ${time} of ${this.#root} has not completed`) };
      } else {
        try {
          await this.#timeline.read(instant);
        } catch (error) {
          if (error instanceof Unfinished) return { done, pending, blocked: error };
          throw error;
        }
        done.push(instant);
      }
    }
    return { done, pending };
  }

  /** The files of one write; undefined where the cleaner has taken any. */
  async #written(instant: Instant, after: string): Promise<DataFile[] | undefined> {
    const { time } = instant;
    if ((await this.#timeline.read(instant)).isService) return [];
    const files = await this.#namedBy(instant);
    for (const { path } of this.#timeline.cleanedAt > time ? files : []) {
      if (!(await ifPresent(this.#storage.stat(`${this.#root}/${path}`)))) return undefined;
    }
    const reader = new SliceReader(this.#storage, this.#properties, { after, counts: (other) => other === time });
    return [...byGroup(files).values()].flatMap((group) => {
      const logs = group.filter(isLog);
      const slices = group.filter((file) => !isLog(file)).map((base) => sliceOf(this.#root, base, []));
      if (logs.length > 0) slices.push(sliceOf(this.#root, undefined, logs));
      return slices.flatMap((slice) => reader.filesOf(slice));
    });
  }

  async #asOf(cursor: Cursor): Promise<Commit<Cursor>> {
    const { after, through = '', pending = [] } = cursor;
    const timeline = this.#timeline;
    const counts = (time: string) => time <= through && timeline.isCommitted(time) && !pending.includes(time);
    // Adding the files that the timeline names reveals a missing one, and tells a real file from a failed task's copy.
    const files = new Map((await listFiles(this.#storage, this.#root)).map((file) => [file.path, file]));
    const replaced = new Set<string>();
    for (const instant of timeline.writes.filter(({ time }) => counts(time))) {
      for (const group of (await timeline.read(instant)).replaced) replaced.add(group);
      for (const file of await this.#namedBy(instant)) {
        files.set(file.path, { ...file, writes: [...(files.get(file.path)?.writes ?? []), instant.time] });
      }
    }

    const reader = new SliceReader(this.#storage, this.#properties, { after, counts });
    // From version 8 on, a log file is named for its own write, and belongs to the last base file before that write
    // completed.
    const orderOf = ({ time }: NamedFile) =>
      this.#properties.version < 8 ? time : (timeline.get(time)?.completedAt ?? time);
    const rank = ({ time, writes, path }: NamedFile) => `${time} ${writes.length} ${path}`;
    const found = [...byGroup(files.values())].flatMap(([group, all]) => {
      const bases = all.filter((file) => !isLog(file) && counts(file.time));
      const base = bases.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)).at(-1);
      const mayCount = (log: NamedFile) => (this.#properties.version < 8 ? log.time <= through : counts(log.time));
      const logs = all.filter((file) => isLog(file) && mayCount(file) && orderOf(file) >= (base?.time ?? ''));
      if (replaced.has(group) || (logs.length === 0 && (base?.time ?? '') <= after)) return [];
      return reader.filesOf(sliceOf(this.#root, base, logs, orderOf));
    });
    const liveFiles = timeline.cleanedAt > through ? () => this.#liveFiles() : undefined;
    const read = timeline.writes.flatMap(({ time }) => (time > after && counts(time) ? time : []));
    return {
      cursor,
      after: this.#past(cursor, [...read, through]),
      files: found,
      behind: this.#behind(through),
      liveFiles,
    };
  }

  async #liveFiles(): Promise<string[]> {
    return (await this.next(undefined, true))!.files.map(({ name }) => name);
  }

  async #namedBy(instant: Instant): Promise<NamedFile[]> {
    return [...(await this.#timeline.read(instant)).sizes].map(([path, size]) => {
      const file = nameOf(path);
      if (!file) throw unsupported(instant.path!, `a kind of file (${path})`);
      return { ...file, writes: [instant.time], size };
    });
  }

  #behind(time: string): number {
    return this.#timeline.writes.filter((write) => write.time > time).length;
  }

  async #look(thorough: boolean): Promise<void> {
    if (thorough || !this.#properties || this.#timeline.writes.length === 0) {
      this.#properties = await readProperties(this.#storage, this.#root);
    }
    await this.#timeline.refresh(this.#properties.timeline);
  }
}

function isLog({ logVersion }: NamedFile): boolean {
  return logVersion !== undefined;
}
