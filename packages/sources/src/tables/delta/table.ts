import { ifPresent, MissingFile, NoTable, Unfinished } from '../errors.ts';
import { where, without } from '../filters.ts';
import { openParquet } from '../parquet/file.ts';
import { locate, type Storage } from '../storage/storage.ts';
import type { Commit, DataFile, Table } from '../table.ts';
import { readDeletionVector } from './deletion-vector.ts';
import {
  type Action,
  apply,
  DeltaLog,
  decodePath,
  type FileAction,
  infoOf,
  type Listing,
  type Seen,
  type State,
} from './log.ts';
import { schemaOf, undescribed } from './schema.ts';

/**
 * A place in the table `id`: the rows that `version` added or, with `snapshot`, all rows as of that version. `span`
 * limits it to some of the commit's actions. While `version` is awaited, `seen` describes the commit before it, which
 * shows whether that commit has grown or been replaced.
 */
type Cursor = { id: string; version: number; snapshot?: true; span?: [from: number, to: number]; seen?: Seen };

const CHANGE_TYPE = '_change_type';

function changes(actions: Action[], kind: 'add' | 'remove'): FileAction[] {
  return actions.flatMap((action) => action[kind] ?? []).filter(({ dataChange }) => dataChange !== false);
}

/**
 * Whether a commit deletes or rewrites rows. Its `remove` actions do not always show that: a restore may have none, and
 * they may not be written yet.
 */
function isRewrite(actions: Action[]): boolean {
  const { operation = '', operationMetrics } = infoOf(actions);
  const isKnown = /^(?:RESTORE|UPDATE|DELETE)$/.test(operation) || Number(operationMetrics?.numTargetFilesRemoved) > 0;
  return changes(actions, 'remove').length > 0 || (isKnown && changes(actions, 'add').length > 0);
}

/** Finds the rows that each commit in a Delta table's log added. */
export class DeltaTable implements Table<Cursor> {
  #storage: Storage;
  #root: string;
  #log: DeltaLog;
  #startingVersion: number | undefined;
  /** The table as of the last commit that was read. It is valid while that commit's file has this stamp. */
  #known: { version: number; state: State; stamp?: string; actions?: number } | undefined;
  #newest = -1;

  constructor(storage: Storage, root: string, startingVersion?: number) {
    this.#storage = storage;
    this.#root = root;
    this.#log = new DeltaLog(storage, root);
    this.#startingVersion = startingVersion;
  }

  async end(): Promise<Cursor> {
    const { version, state } = await this.#current(await this.#list(), false);
    return this.#pass(version, state);
  }

  async next(cursor: Cursor | undefined, thorough: boolean): Promise<Commit<Cursor> | undefined> {
    const known = this.#known;
    if (cursor && !cursor.snapshot && known?.version === cursor.version - 1 && known.state.metaData?.id === cursor.id) {
      const [stamp, actions] = await Promise.all([
        this.#stampOf(known.version),
        ifPresent(this.#log.commit(cursor.version)),
      ]);
      if (stamp === known.stamp && !(cursor.seen && cursor.seen.actions < known.actions!)) {
        if (thorough) this.#newest = (await this.#log.list(known.version)).newest;
        if (actions) return this.#added(cursor.version, known.state, actions, cursor.span);
        if (this.#newest === known.version) return undefined;
      }
    }
    return this.#find(cursor, await this.#list());
  }

  /** Finds the next commit by listing the log: at a start, or when the log has changed unexpectedly. */
  async #find(cursor: Cursor | undefined, listing: Listing): Promise<Commit<Cursor> | undefined> {
    const current = await this.#current(listing, false);
    const { id } = current.state.metaData!;
    // A different id means that another table has replaced the cursor's.
    const place = cursor?.id === id ? await this.#confirm(cursor, listing) : undefined;
    const version = cursor ? place?.version : this.#startingVersion;
    if (version === undefined) return this.#snapshot(await this.#current(listing, true));
    if (version > listing.newest) {
      if (cursor) await this.#pass(current.version, current.state);
      return undefined;
    }

    // A version can be read if the log reaches back from it to a checkpoint or to the beginning.
    const first = listing.commits[0] ?? listing.newest + 1;
    const oldest = first === 0 ? 0 : listing.checkpoints.findLast((one) => one.version >= first - 1)?.version;
    if (oldest === undefined) throw new MissingFile(this.#log.pathOf(first - 1));
    if (cursor?.snapshot && version >= oldest) {
      return this.#snapshot({ version, state: await this.#log.stateAt(version, listing, true) });
    }
    if (cursor?.snapshot || version < first) {
      const lost = `version ${version} of ${this.#root} has been cleaned from its log`;
      const after = { id, version: Math.max(first, version + 1) };
      return { cursor: cursor ?? { id, version }, after, files: [], behind: this.#newest - after.version + 1, lost };
    }
    const state = await this.#log.stateAt(Math.max(version, oldest), listing, false);
    return this.#added(version, state, await this.#log.commit(version), place?.span);
  }

  /** Moves a cursor back where the commit before it has grown, or the log has been restored and written anew. */
  async #confirm(cursor: Cursor, { newest, commits }: Listing): Promise<Cursor> {
    const { id, seen } = cursor;
    let version = Math.min(cursor.version, newest + 1);
    while (seen && commits.includes(version - 1)) {
      const actions = await this.#log.commit(version - 1);
      if (!(infoOf(actions).timestamp! > seen.time!)) {
        const hasGrown = version === cursor.version && actions.length > seen.actions;
        if (hasGrown) return { id, version: version - 1, span: [seen.actions, actions.length] };
        break;
      }
      version--;
    }
    if (version > newest && cursor.version > version) throw new MissingFile(this.#log.pathOf(version));
    return version === cursor.version ? cursor : { id, version };
  }

  async #snapshot({ version, state }: { version: number; state: State }): Promise<Commit<Cursor>> {
    const files = this.#filesOf([...state.files!.values()], state);
    const { id } = state.metaData!;
    const after = await this.#pass(version, state);
    const behind = this.#newest - version;
    return { cursor: { id, version, snapshot: true }, after, files, behind, liveFiles: () => this.#liveFiles() };
  }

  async #added(version: number, before: State, all: Action[], given?: Cursor['span']): Promise<Commit<Cursor>> {
    const span = given ?? [0, all.length];
    const actions = all.slice(...span);
    const state = { ...before };
    for (const action of all) apply(state, action);
    const { operation } = infoOf(all);
    const feed = actions.flatMap(({ cdc }) => cdc ?? []);
    const rewrites = isRewrite(all);
    const files = rewrites ? this.#filesOf(feed, state, true) : this.#filesOf(changes(actions, 'add'), state);
    const { id } = state.metaData!;
    const after = await this.#pass(version, state, span[1]);
    this.#newest = Math.max(this.#newest, version);
    const isCounted = isRewrite(all.slice(0, span[0]));
    const named = `version ${version}${operation ? ` (${operation})` : ''}`;
    return {
      cursor: { id, version, span },
      after,
      files,
      // A table never lists its change feed's files, so they count as live until a later commit exists.
      liveFiles: async () => {
        const live = await this.#liveFiles();
        return this.#newest > version ? live : files.map(({ name }) => name);
      },
      behind: this.#newest - version,
      skipped: rewrites && !isCounted && !all.some(({ cdc }) => cdc) ? `${named} deleted or rewrote rows` : undefined,
    };
  }

  /** Of a change data feed, only the inserted rows count. */
  #filesOf(actions: FileAction[], state: State, isFeed = false): DataFile[] {
    const [storage, root] = [this.#storage, this.#root];
    const fieldsFor = schemaOf(state, root);
    const more = isFeed ? [{ name: CHANGE_TYPE, storedAs: [CHANGE_TYPE], hidden: true }] : [];
    // A checkpoint lists files in another order than the commits did.
    actions.sort((a, b) => (a.modificationTime ?? 0) - (b.modificationTime ?? 0) || (a.path < b.path ? -1 : 1));
    return actions.map((action) => {
      const name = locate(root, decodePath(action.path));
      const { deletionVector } = action;
      return {
        name,
        open: () => openParquet(storage, name, [...fieldsFor(action), ...more]),
        async filter() {
          if (isFeed) return where(CHANGE_TYPE, (type) => type === 'insert');
          return deletionVector ? without(await readDeletionVector(storage, root, name, deletionVector)) : undefined;
        },
      };
    });
  }

  /** The newest version that is completely written. */
  async #current(listing: Listing, withFiles: boolean): Promise<{ version: number; state: State }> {
    const at = async (version: number) => ({ version, state: await this.#log.stateAt(version, listing, withFiles) });
    const current = await at(listing.newest).catch((error) =>
      error instanceof Unfinished && listing.newest > 0 ? at(listing.newest - 1) : Promise.reject(error),
    );
    if (!current.state.metaData) throw undescribed(this.#root);
    return current;
  }

  async #list(): Promise<Listing> {
    const listing = await this.#log.list();
    if (listing.newest < 0) throw new NoTable(`there is no Delta table at ${this.#root}: _delta_log has no commit`);
    this.#newest = listing.newest;
    return listing;
  }

  async #liveFiles(): Promise<string[]> {
    const { state } = await this.#current(await this.#list(), true);
    return [...state.files!.values()].map(({ path }) => locate(this.#root, decodePath(path)));
  }

  /** Remembers a version that has just been read, and gives the cursor past it. `actions` is how many were read. */
  async #pass(version: number, { metaData, protocol }: State, actions?: number): Promise<Cursor> {
    const last = this.#log.last?.version === version ? this.#log.last : undefined;
    const seen = last && { ...last.seen, actions: actions ?? last.seen.actions };
    const now = await ifPresent(this.#storage.stat(this.#log.pathOf(version)));
    const hasMore = last && (now?.size !== last.size || seen!.actions < last.seen.actions);
    this.#known = hasMore
      ? undefined
      : { version, state: { metaData, protocol }, stamp: now?.stamp, actions: seen?.actions };
    return { id: metaData!.id, version: version + 1, seen };
  }

  async #stampOf(version: number): Promise<string | undefined> {
    return (await ifPresent(this.#storage.stat(this.#log.pathOf(version))))?.stamp;
  }
}
