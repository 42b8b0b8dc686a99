import type { Json, RowPlan } from '@logbuddy/base';
import type { Chunk, Poll, Positions, Source } from '../source.ts';
import { decoding, ifPresent, MissingFile, NoTable, TableError, Unfinished } from './errors.ts';
import { leastAfter, leastsFrom, oldestFirst, type Surveyed, survey, timeBefore } from './order.ts';
import { columnsToLoad, type Piece, scan } from './scan.ts';
import type { Storage } from './storage/storage.ts';
import type { Commit, Table } from './table.ts';

/** A table is one part. Its commits are read in order, and each commit's files oldest first. */
const PART = 'table';
/** How often the check for a new commit lists folders in full. */
const THOROUGH_MILLIS = 30_000;
const LEAST_WAKE_MILLIS = 50;
/** A commit that stays unfinished for this long makes the source unhealthy. */
const UNFINISHED_LIMIT_MILLIS = 10 * 60_000;
/** Footers are fetched this many at a time. */
const SURVEYED_AT_ONCE = 16;
/** Once a row group has given this much, the clock follows its rows, and does not wait for its end. */
const MANY_BYTES = 2 << 20;

/** Rows are counted as the file has them, so a position means the same under any plan. */
type Position = {
  /** Absent before the first commit or snapshot has been chosen. */
  cursor?: Json;
  /** The next row in the cursor's commit. `files` is how many the commit has, and they are ordered by column `by`. */
  within?: { by?: string; files: number; file: string; row: number };
};

export interface TableSettings {
  location: string;
  latest: boolean;
  failOnDataLoss: boolean;
  pollMillis: number;
  finite: boolean;
  /** Tells the reader to poll. */
  wake?(): void;
  /** A monotonic clock. */
  now?: () => number;
}

/** Follows a table of any format: it checks for the next commit, and reads that commit's files as chunks of rows. */
export class TableSource implements Source {
  readonly partialLineMillis = 0;
  #table: Table;
  #storage: Storage;
  #settings: TableSettings;
  #now: () => number;
  #planFor: (columns: readonly string[]) => RowPlan = (columns) => ({ columns: [...columns], asText: false });
  #position: Position = {};
  #announced = false;
  /** The rest of the commit that is being read. */
  #chunks: AsyncGenerator<Chunk, void> | undefined;
  #latest: Chunk | undefined;
  #failure: unknown;
  #state: Omit<Poll, 'parts'> = { lag: 0 };
  #lookAt = 0;
  #wakeTimer: NodeJS.Timeout | undefined;
  #thoroughAt = 0;
  #unfinishedSince: number | undefined;
  /** Outlives a `seek`, so that a retry or a reload does not fetch every footer again. */
  #surveyed: { key: string; files: Map<string, Omit<Surveyed, 'file'>> } | undefined;

  constructor(table: Table, storage: Storage, settings: TableSettings) {
    this.#table = table;
    this.#storage = storage;
    this.#settings = settings;
    this.#now = settings.now ?? (() => performance.now());
  }

  select(planFor: (columns: readonly string[]) => RowPlan): void {
    let last: { key: string; plan: RowPlan } | undefined;
    this.#planFor = (columns) => {
      const key = JSON.stringify(columns);
      if (last?.key !== key) last = { key, plan: planFor(columns) };
      return last.plan;
    };
  }

  async seek(committed: Positions | undefined): Promise<Positions> {
    this.#chunks = this.#latest = this.#failure = undefined;
    this.#lookAt = this.#thoroughAt = 0;
    this.#position = (committed?.get(PART) as Position | undefined) ?? {};
    this.#announced = !committed || committed.has(PART);
    if (!committed && this.#settings.latest) {
      // A table that appears later is read from its beginning.
      const end = this.#table.end().catch((error) => (error instanceof NoTable ? undefined : Promise.reject(error)));
      this.#position = { cursor: await end };
    }
    return new Map(this.#announced ? [[PART, this.#position]] : []);
  }

  async poll(): Promise<Poll> {
    if (this.#failure) throw this.#failure;
    if (!this.#chunks && this.#now() >= this.#lookAt) await this.#look();
    return { parts: this.#chunks ? [PART] : [], lagUnit: 'commits', ...this.#state };
  }

  async read(): Promise<Chunk | undefined> {
    if (!this.#chunks) return undefined;
    if (!this.#announced) {
      this.#announced = true;
      return this.#empty({});
    }
    try {
      const { value: chunk } = await this.#chunks.next();
      this.#latest = chunk!;
      if (chunk!.table!.closesEpoch) this.#chunks = undefined;
      return chunk!;
    } catch (error) {
      if (this.#latest?.table?.closesEpoch !== false) throw error;
      // The rows before the failure are committed first. The next poll then throws it.
      this.#failure = error;
      return this.#empty({ closesEpoch: true, oldestLeft: this.#latest.table.oldestLeft });
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#wakeTimer);
    this.#storage.close();
  }

  async #look(): Promise<void> {
    const now = this.#now();
    const { finite, pollMillis } = this.#settings;
    const thorough = now >= this.#thoroughAt;
    if (thorough) this.#thoroughAt = now + THOROUGH_MILLIS;
    try {
      const commit = await this.#table.next(this.#position.cursor, thorough);
      this.#unfinishedSince = undefined;
      this.#state = { lag: commit ? commit.behind + 1 : 0 };
      this.#chunks = commit && this.#read(commit);
    } catch (error) {
      if (error instanceof Unfinished) {
        this.#unfinishedSince ??= now;
        const overdue = now - this.#unfinishedSince >= UNFINISHED_LIMIT_MILLIS;
        const waiting = this.#position.cursor === undefined ? error.message : undefined;
        this.#state = { lag: 0, unfinished: [PART], waiting, error: overdue ? error.message : undefined };
      } else if (error instanceof NoTable && this.#position.cursor === undefined) {
        this.#state = { lag: 0, waiting: error.message };
      } else throw error;
    }
    if (this.#chunks) return;
    this.#lookAt = finite ? Infinity : now + pollMillis;
    if (!finite) this.#wakeIn(pollMillis);
  }

  /** A table announces nothing, so the reader is woken whenever the next check for a commit is due. */
  #wakeIn(millis: number): void {
    clearTimeout(this.#wakeTimer);
    const wake = () => {
      this.#lookAt = 0;
      this.#settings.wake?.();
    };
    this.#wakeTimer = setTimeout(wake, Math.max(millis, LEAST_WAKE_MILLIS)).unref();
  }

  /** Reports files that a vacuum or a cleaner deleted as lost. A missing file that the table still lists is an error. */
  async *#read(commit: Commit): AsyncGenerator<Chunk, void> {
    try {
      yield* this.#readFiles(commit);
    } catch (error) {
      if (!(error instanceof MissingFile) || !commit.liveFiles) throw error;
      const live = new Set(await commit.liveFiles());
      const gone = new Set<string>();
      for (const { name } of commit.files) {
        if (!live.has(name) && !(await ifPresent(this.#storage.stat(name)))) gone.add(name);
      }
      if (gone.size === 0) throw error;
      const [first] = gone;
      const which = gone.size > 1 ? `${first} and ${gone.size - 1} more were` : `${first} was`;
      const files = commit.files.filter(({ name }) => !gone.has(name));
      yield* this.#read({ ...commit, files, lost: `${which} cleaned from the table unread` });
    }
  }

  async *#readFiles(commit: Commit): AsyncGenerator<Chunk, void> {
    const { cursor, after } = commit;
    const isSame = JSON.stringify(cursor) === JSON.stringify(this.#position.cursor);
    let within = isSame ? this.#position.within : undefined;
    let { lost } = commit;
    if (within && (within.files !== commit.files.length || !commit.files.some(({ name }) => name === within!.file))) {
      lost ??= `files of ${this.#settings.location} were cleaned away while they were being read`;
    }
    if (lost && this.#settings.failOnDataLoss) throw new TableError(`${lost}, and failOnDataLoss is set`);

    const [first] = commit.files;
    const by = within ? within.by : first && this.#planFor((await first.open()).columns).orderBy;
    const files = yield* this.#survey(commit, by);
    const start = within ? files.findIndex(({ file }) => file.name === within!.file) : 0;
    if (start < 0 || !within) within = files[0] && { by, files: files.length, file: files[0].file.name, row: 0 };
    if (lost) {
      this.#position =
        start < 0 || !within ? { cursor: after } : { cursor, within: { ...within, files: files.length } };
      yield { ...this.#empty({ oldestLeft: null }), lost };
    }
    for (let index = start; index >= 0 && index < files.length; index++) {
      yield* this.#readFile(cursor, by, files, index, index === start ? within!.row : 0);
    }
    this.#position = { cursor: after };
    this.#surveyed = undefined;
    yield { ...this.#empty({ closesEpoch: true, skipped: commit.skipped }), last: this.#settings.finite };
  }

  async *#survey({ cursor, files }: Commit, by: string | undefined): AsyncGenerator<Chunk, Surveyed[]> {
    const key = JSON.stringify([cursor, by]);
    if (this.#surveyed?.key !== key) this.#surveyed = { key, files: new Map() };
    const known = this.#surveyed.files;
    const unknown = files.filter(({ name }) => !known.has(name));
    for (let from = 0; from < unknown.length; from += SURVEYED_AT_ONCE) {
      // The reader goes on closing epochs during this wait, so that status stays current and a stop is prompt.
      if (from > 0) yield this.#empty({ oldestLeft: null });
      const found = await Promise.all(unknown.slice(from, from + SURVEYED_AT_ONCE).map((file) => survey(file, by)));
      for (const { file, ...ages } of found) known.set(file.name, ages);
    }
    return oldestFirst(files.map((file) => ({ file, ...known.get(file.name)! })));
  }

  async *#readFile(cursor: Json, by: string | undefined, files: Surveyed[], index: number, start: number) {
    const { file } = files[index]!;
    const { columns, groups } = await file.open();
    const filter = await file.filter?.();
    const plan = this.#planFor(columns);
    const time = by !== undefined && plan.time?.columns[0] === by ? plan.time : undefined;
    for (const [number, group] of groups.entries()) {
      if (group.first + group.size <= start) continue;
      const later = leastAfter(files, index, number);
      let leastFrom = (_row: number) => files[index]!.groups[number] ?? null;
      let sent = 0;
      const cellsOf = await group.load(columnsToLoad(plan, filter));
      const pieces = scan(group, cellsOf, Math.max(0, start - group.first), plan, filter);
      const nextPiece = (): Piece | undefined => decoding(file.name, () => pieces.next().value);
      for (let piece = nextPiece(); piece; piece = nextPiece()) {
        this.#position = { cursor, within: { by, files: files.length, file: file.name, row: group.first + piece.end } };
        const wasFew = sent < MANY_BYTES;
        sent += piece.content.bytes.length;
        if (time && wasFew && sent >= MANY_BYTES) {
          leastFrom = decoding(file.name, () => leastsFrom(cellsOf(by!), piece!.end, group.size));
        }
        const oldestLeft = timeBefore(leastFrom(piece.end), later, time);
        const sifted = plan.time !== undefined;
        yield { ...this.#empty({ omitted: piece.omitted, sifted, oldestLeft }), ...piece.content };
      }
    }
  }

  #empty(table: Chunk['table']): Chunk {
    return { bytes: Buffer.alloc(0), position: this.#position, fields: {}, table: { closesEpoch: false, ...table } };
  }
}
