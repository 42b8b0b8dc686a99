import { openParquet } from '../parquet/file.ts';
import { locate, type Storage } from '../storage/storage.ts';
import {
  type Commit,
  type DataFile,
  ifPresent,
  MissingFile,
  NoTable,
  type Table,
  Unfinished,
  where,
  without,
} from '../table.ts';
import { readDeletionVector } from './deletion-vector.ts';
import { type Action, apply, DeltaLog, decodePath, type FileAction, type Listing, type State } from './log.ts';
import { schemaOf } from './schema.ts';

/** The rows that `version` of table `id` added or, with `snapshot`, all that it has. */
type Cursor = { id: string; version: number; snapshot?: true };

const CHANGE_TYPE = '_change_type';

export class DeltaTable implements Table<Cursor> {
  #storage: Storage;
  #root: string;
  #log: DeltaLog;
  #startingVersion: number | undefined;
  /** The table as of the last commit that was read, good while that commit's file has this stamp. */
  #known: { version: number; state: State; stamp: string | undefined } | undefined;
  #newest = -1;

  constructor(storage: Storage, root: string, startingVersion?: number) {
    this.#storage = storage;
    this.#root = root;
    this.#log = new DeltaLog(storage, root);
    this.#startingVersion = startingVersion;
  }

  async end(): Promise<Cursor> {
    const { version, state } = await this.#current(await this.#list(), false);
    return { id: state.metaData!.id, version: version + 1 };
  }

  async next(cursor: Cursor | undefined, thorough: boolean): Promise<Commit<Cursor> | undefined> {
    const known = this.#known;
    if (cursor && !cursor.snapshot && known?.version === cursor.version - 1 && known.state.metaData?.id === cursor.id) {
      const [stamp, actions] = await Promise.all([
        this.#stampOf(known.version),
        ifPresent(this.#log.commit(cursor.version)),
      ]);
      if (stamp === known.stamp) {
        if (thorough) this.#newest = (await this.#log.list(known.version)).newest;
        if (actions) return this.#added(cursor.version, known.state, actions);
        if (this.#newest === known.version) return undefined;
      }
    }
    return this.#find(cursor, await this.#list());
  }

  /** Goes by the listing alone: at a start, or where the log is not as it was. */
  async #find(cursor: Cursor | undefined, listing: Listing): Promise<Commit<Cursor> | undefined> {
    const current = await this.#current(listing, false);
    const { id } = current.state.metaData!;
    // Another table has taken the place of the one that the cursor is in.
    const isNew = cursor && (cursor.id !== id || cursor.version > listing.newest + 1);
    const version = isNew ? undefined : (cursor?.version ?? this.#startingVersion);
    if (version === undefined) return this.#snapshot(await this.#current(listing, true));
    if (version > listing.newest) {
      if (cursor) await this.#remember(current.version, current.state);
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
    return this.#added(version, state, await this.#log.commit(version));
  }

  async #snapshot({ version, state }: { version: number; state: State }): Promise<Commit<Cursor>> {
    const files = this.#filesOf([...state.files!.values()], state);
    const { id } = state.metaData!;
    await this.#remember(version, state);
    const behind = this.#newest - version;
    return { cursor: { id, version, snapshot: true }, after: { id, version: version + 1 }, files, behind };
  }

  async #added(version: number, before: State, actions: Action[]): Promise<Commit<Cursor>> {
    const state = { ...before };
    for (const action of actions) apply(state, action);
    const changes = (kind: 'add' | 'remove') =>
      actions.flatMap((action) => action[kind] ?? []).filter(({ dataChange }) => dataChange !== false);
    const operation = actions.find(({ commitInfo }) => commitInfo)?.commitInfo?.operation;
    const feed = actions.flatMap(({ cdc }) => cdc ?? []);
    // A restore may only add files, but their rows are old.
    const rewrites = changes('remove').length > 0 || operation === 'RESTORE';
    const files = rewrites ? this.#filesOf(feed, state, true) : this.#filesOf(changes('add'), state);
    const { id } = state.metaData!;
    await this.#remember(version, state);
    this.#newest = Math.max(this.#newest, version);
    const named = `version ${version}${operation ? ` (${operation})` : ''}`;
    return {
      cursor: { id, version },
      after: { id, version: version + 1 },
      files,
      behind: this.#newest - version,
      skipped: rewrites && feed.length === 0 ? `${named} deleted or rewrote rows` : undefined,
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

  /** The newest version that is whole. */
  async #current(listing: Listing, withFiles: boolean): Promise<{ version: number; state: State }> {
    const at = async (version: number) => ({ version, state: await this.#log.stateAt(version, listing, withFiles) });
    const current = await at(listing.newest).catch((error) =>
      error instanceof Unfinished && listing.newest > 0 ? at(listing.newest - 1) : Promise.reject(error),
    );
    if (!current.state.metaData) schemaOf(current.state, this.#root);
    return current;
  }

  async #list(): Promise<Listing> {
    const listing = await this.#log.list();
    if (listing.newest < 0) throw new NoTable(`there is no Delta table at ${this.#root}: _delta_log has no commit`);
    this.#newest = listing.newest;
    return listing;
  }

  async #remember(version: number, { metaData, protocol }: State): Promise<void> {
    this.#known = { version, state: { metaData, protocol }, stamp: await this.#stampOf(version) };
  }

  async #stampOf(version: number): Promise<string | undefined> {
    return (await ifPresent(this.#storage.stat(this.#log.pathOf(version))))?.stamp;
  }
}
