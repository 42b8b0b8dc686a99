import { isAvro, readAvro } from '../avro.ts';
import { damaged, ifPresent, TableError, Unfinished, unsupported } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';

/** An action on the timeline. Times are digits that sort as text. */
export interface Instant {
  time: string;
  action: string;
  /** The file that completed it; absent while it is under way. */
  path?: string;
  /** From table version 8 on. */
  completedAt?: string;
}

/** What a completed write did. Paths start at the table's folder. */
export interface Write {
  /** The files that it wrote to, each with its size afterwards. */
  sizes: Map<string, number>;
  /** The file groups that it took out of the table, each as `partition/id`. */
  replaced: string[];
  /** It only moved rows: a compaction or a clustering. */
  isService: boolean;
}

interface Stored {
  partitionToWriteStats?: Record<string, { path?: string | null; fileSizeInBytes?: number | null }[]> | null;
  partitionToReplaceFileIds?: Record<string, string[]> | null;
  operationType?: string | null;
  compacted?: boolean | null;
  extraMetadata?: Record<string, string> | null;
}

const NAME = /^(\d+)(?:_(\d+))?\.([a-z]+)(?:\.(requested|inflight))?$/;
const SERVICES = ['compaction', 'logcompaction', 'clustering'];
const WRITES = ['commit', 'deltacommit', 'replacecommit', ...SERVICES];

/** The active timeline. What is older than its first write has been archived, and was completed. */
export class Timeline {
  /** Oldest first. */
  writes: Instant[] = [];
  /** The time of the newest clean, which may have deleted the files of any write before it. */
  cleanedAt = '';
  #storage: Storage;
  #folder = '';
  #activeFrom = '';
  #byTime = new Map<string, Instant>();
  #read = new Map<string, Write>();

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async refresh(folder: string): Promise<void> {
    const byTime = new Map<string, Instant>();
    const saved = new Set<string>();
    this.cleanedAt = '';
    for (const name of (await this.#storage.list(folder)).files) {
      const [, time, completedAt, action, state] = NAME.exec(name) ?? [];
      if (action === 'savepoint') saved.add(time!);
      if (action === 'clean') this.cleanedAt = time!;
      // A commit under way is named only `TIME.inflight`.
      if (action === 'inflight' && !byTime.has(time!)) byTime.set(time!, { time: time!, action: 'commit' });
      if (!time || !WRITES.includes(action!) || byTime.get(time)?.path) continue;
      byTime.set(time, { time, action: action!, completedAt, path: state ? undefined : `${folder}/${name}` });
    }
    this.#folder = folder;
    this.#byTime = byTime;
    this.writes = [...byTime.values()].sort((a, b) => (a.time < b.time ? -1 : 1));
    // A write with a savepoint may stay while later ones are archived.
    this.#activeFrom = (this.writes.find(({ time }) => !saved.has(time)) ?? this.writes.at(-1))?.time ?? '';
    const paths = new Set(this.writes.map(({ path }) => path));
    for (const path of this.#read.keys()) if (!paths.has(path)) this.#read.delete(path);
  }

  get(time: string): Instant | undefined {
    return this.#byTime.get(time);
  }

  isArchived(time: string): boolean {
    return !this.#byTime.has(time) && time < this.#activeFrom;
  }

  /** Whether writes after this time may have been archived. */
  async hasArchivedAfter(time: string): Promise<boolean> {
    if (time !== '') return time < this.#activeFrom && (this.isArchived(time) || (await this.hasArchivedAfter('')));
    const lists = await Promise.all(
      ['archived', 'history'].map((name) => this.#storage.list(`${this.#folder}/${name}`)),
    );
    return lists.some(({ files }) => files.length > 0);
  }

  isCommitted(time: string): boolean {
    return this.isArchived(time) || this.#byTime.get(time)?.path !== undefined;
  }

  /**
   * Whether an action in progress is a compaction or a clustering, and so adds no rows. Before table version 8, a
   * clustering can be recognised only by its plan.
   */
  async onlyMovesRows({ time, action }: Instant): Promise<boolean> {
    if (action !== 'replacecommit') return SERVICES.includes(action);
    const plan = await ifPresent(this.#storage.read(`${this.#folder}/${time}.replacecommit.requested`));
    try {
      return plan !== undefined && readAvro<Stored>(time, plan)[0]?.operationType === 'CLUSTER';
    } catch {
      return false;
    }
  }

  /** A file that does not parse is still being written, unless a later write has completed. */
  async read({ time, path }: Instant): Promise<Write> {
    const known = this.#read.get(path!);
    if (known) return known;
    const bytes = await this.#storage.read(path!);
    let stored: Stored;
    try {
      stored = isAvro(bytes) ? readAvro<Stored>(path!, bytes)[0]! : JSON.parse(String(bytes));
      if (!stored) throw new TableError(`${path} is damaged: it is cut short`);
    } catch (error) {
      if (this.writes.some((later) => later.time > time && later.path)) throw damaged(path!, error);
      throw new Unfinished(`${path} is half written`);
    }
    if (stored.extraMetadata?.latest_schema) throw unsupported(path!, 'schema on read (hoodie.schema.on.read.enable)');
    const stats = Object.values(stored.partitionToWriteStats ?? {}).flat();
    const write = {
      sizes: new Map(
        stats.flatMap(({ path, fileSizeInBytes }) => (path ? [[path, fileSizeInBytes ?? 0] as const] : [])),
      ),
      replaced: Object.entries(stored.partitionToReplaceFileIds ?? {}).flatMap(([partition, ids]) =>
        ids.map((id) => `${partition}/${id}`),
      ),
      isService: stored.compacted === true || /^(?:COMPACT|LOG_COMPACT|CLUSTER)$/.test(stored.operationType ?? ''),
    };
    this.#read.set(path!, write);
    return write;
  }
}
