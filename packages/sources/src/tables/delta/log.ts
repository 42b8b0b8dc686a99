import { damaged, decoding, Unfinished } from '../errors.ts';
import { eachRow, openParquet } from '../parquet/file.ts';
import { locate, type Storage } from '../storage/storage.ts';
import type { DeletionVector } from './deletion-vector.ts';

export interface FileAction {
  path: string;
  partitionValues?: Record<string, string | null>;
  modificationTime?: number;
  dataChange?: boolean;
  stats?: string | null;
  deletionVector?: DeletionVector | null;
}

export interface Metadata {
  id: string;
  format?: { provider?: string };
  schemaString: string;
  partitionColumns?: string[];
  configuration?: Record<string, string>;
}

export interface Protocol {
  minReaderVersion: number;
  readerFeatures?: string[] | null;
}

export interface Action {
  add?: FileAction;
  remove?: FileAction;
  cdc?: FileAction;
  metaData?: Metadata;
  protocol?: Protocol;
  sidecar?: { path: string };
  commitInfo?: {
    operation?: string;
    timestamp?: number;
    isBlindAppend?: boolean;
    operationMetrics?: Record<string, string> | null;
  };
}

/** A commit as it was when it was read. */
export type Seen = { actions: number; time?: number };

/** The table as of one version. */
export interface State {
  metaData?: Metadata;
  protocol?: Protocol;
  /** Absent where only the metadata is wanted. */
  files?: Map<string, FileAction>;
}

export interface Listing {
  /** Versions, rising. */
  commits: number[];
  /** The checkpoints that have all of their parts, newest first. */
  checkpoints: { version: number; names: string[] }[];
  /** -1 where there is no table. */
  newest: number;
}

const CHECKPOINT = /^(\d{20})\.checkpoint(?:\.\d{10}\.(\d{10})|\.[\da-f-]{36})?\.(?:parquet|json)$/;
/** All that is read of a checkpoint's `add`. Its statistics are most of its size. */
const ADD = ['path', 'partitionValues', 'modificationTime', 'deletionVector'];

const padded = (version: number) => String(version).padStart(20, '0');

export function apply(state: State, { add, remove, metaData, protocol }: Action): void {
  if (metaData) state.metaData = metaData;
  if (protocol) state.protocol = protocol;
  // One file may be removed with its old deletion vector and added with a new one, in either order.
  const keyOf = ({ path, deletionVector: vector }: FileAction) =>
    `${decodePath(path)}\0${vector?.pathOrInlineDv ?? ''}\0${vector?.offset ?? ''}`;
  if (remove) state.files?.delete(keyOf(remove));
  if (!add) return;
  const { path, partitionValues, modificationTime, deletionVector } = add;
  state.files?.set(keyOf(add), { path, partitionValues, modificationTime, deletionVector });
}

/** The log names files by URI. */
export function decodePath(uri: string): string {
  return decoding(uri, () => decodeURIComponent(uri));
}

function parseActions(text: string): Action[] {
  if (text.trim() === '') throw new SyntaxError('it is empty');
  return text.split('\n').flatMap((line) => (line.trim() === '' ? [] : JSON.parse(line)));
}

export function infoOf(actions: Action[]): NonNullable<Action['commitInfo']> {
  return actions.find(({ commitInfo }) => commitInfo)?.commitInfo ?? {};
}

/**
 * Whether an append was cut off at a line's end, which leaves valid JSON. Some writers get one count wrong, so both its
 * files and its rows must fall short.
 */
function lacksFiles(actions: Action[]): boolean {
  const { isBlindAppend, operationMetrics: said } = infoOf(actions);
  const adds = actions.flatMap(({ add }) => add ?? []);
  if (!isBlindAppend || !(adds.length < Number(said?.numFiles ?? said?.numAddedFiles))) return false;
  const rows = adds.reduce((sum, { stats }) => sum + Number(/"numRecords":\s*(\d+)/.exec(stats ?? '')?.[1]), 0);
  return rows < Number(said?.numOutputRows);
}

/** Lists and reads the commits and checkpoints in a table's `_delta_log` folder. */
export class DeltaLog {
  readonly folder: string;
  /** The commit that was read last, and its size in bytes. */
  last: { version: number; size: number; seen: Seen } | undefined;
  #storage: Storage;

  constructor(storage: Storage, root: string) {
    this.folder = `${root}/_delta_log`;
    this.#storage = storage;
  }

  pathOf(version: number): string {
    return `${this.folder}/${padded(version)}.json`;
  }

  /** From version `from` on. */
  async list(from = 0): Promise<Listing> {
    const { files } = await this.#storage.list(this.folder, { after: from > 0 ? padded(from) : undefined });
    const commits = files.filter((name) => /^\d{20}\.json$/.test(name)).map((name) => Number.parseInt(name, 10));
    const found = new Map<string, { version: number; names: string[]; parts: number }>();
    for (const name of files) {
      const [, version, parts] = CHECKPOINT.exec(name) ?? [];
      if (!version) continue;
      const key = parts ? version + parts : name;
      if (!found.has(key)) found.set(key, { version: Number(version), names: [], parts: Number(parts ?? 1) });
      found.get(key)!.names.push(name);
    }
    const checkpoints = [...found.values()].filter(({ names, parts }) => names.length === parts).reverse();
    return { commits, checkpoints, newest: Math.max(commits.at(-1) ?? -1, checkpoints[0]?.version ?? -1) };
  }

  /** A commit that does not parse is still being written, unless a later one shows otherwise. */
  async commit(version: number): Promise<Action[]> {
    const path = this.pathOf(version);
    const read = async () => {
      const bytes = await this.#storage.read(path);
      const actions = parseActions(String(bytes));
      if (lacksFiles(actions)) throw new SyntaxError('it has fewer files than it says it added');
      this.last = { version, size: bytes.length, seen: { actions: actions.length, time: infoOf(actions).timestamp } };
      return actions;
    };
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if ((await this.list(version)).newest <= version) throw new Unfinished(`${path} is half written`);
      return read().catch((again) => Promise.reject(damaged(path, again)));
    }
  }

  /**
   * Replays the log from the newest readable checkpoint. A half-written one is passed over, since the commits hold the
   * same facts.
   */
  async stateAt(version: number, { checkpoints }: Listing, withFiles: boolean): Promise<State> {
    let failure: unknown;
    for (const start of [...checkpoints.filter((one) => one.version <= version), { version: -1, names: [] }]) {
      const state: State = { files: withFiles ? new Map() : undefined };
      try {
        for (const name of start.names) await this.#loadCheckpoint(`${this.folder}/${name}`, state);
      } catch (error) {
        failure ??= error;
        continue;
      }
      for (let next = start.version + 1; next <= version; next++) {
        const actions = await this.commit(next).catch((error) => Promise.reject(failure ?? error));
        for (const action of actions) apply(state, action);
      }
      return state;
    }
    throw failure;
  }

  async #loadCheckpoint(path: string, state: State): Promise<void> {
    const sidecars: string[] = [];
    const take = (action: Action) => {
      // A checkpoint's `remove` actions are only tombstones for the vacuum.
      apply(state, { ...action, remove: undefined });
      if (action.sidecar && state.files) sidecars.push(decodePath(action.sidecar.path));
    };
    if (path.endsWith('.json')) {
      const text = String(await this.#storage.read(path));
      decoding(path, () => parseActions(text).forEach(take));
    } else {
      const children = ADD.map((name) => ({ name, storedAs: [name] }));
      const file = await openParquet(this.#storage, path, (own) =>
        own.map((field) => (field.name === 'add' ? { ...field, children } : field)),
      );
      const kinds = ['metaData', 'protocol', ...(state.files ? ['add', 'sidecar'] : [])];
      await eachRow(file, path, kinds, ([metaData, protocol, add, sidecar]) =>
        take({ metaData, protocol, add, sidecar } as unknown as Action),
      );
    }
    for (const name of sidecars) {
      await this.#loadCheckpoint(locate(`${this.folder}/_sidecars`, name), state);
    }
  }
}
