import { gunzipSync } from 'node:zlib';
import { groupBy } from '@logbuddy/base';
import { ifPresent, NoTable, TableError, Unfinished, unsupported } from '../errors.ts';
import type { Storage } from '../storage/storage.ts';

export type Type = string | { fields?: Member[]; element?: Type; key?: Type; value?: Type };
export type Member = { id: number; name: string; type: Type };
export type PartitionField = { name: string; transform: string; 'source-id': number };

export interface Snapshot {
  /** Ids have 64 bits, and so are kept as text. */
  'snapshot-id': string;
  'parent-snapshot-id'?: string | null;
  'sequence-number'?: number;
  'timestamp-ms': number;
  'manifest-list'?: string;
  manifests?: string[];
  /** Its `operation`, and counts. */
  summary?: Record<string, string>;
}

/** A metadata file. In version 1 of the format it may have only `schema` and `partition-spec`. */
export interface Metadata {
  'format-version': number;
  'table-uuid'?: string;
  location: string;
  'last-updated-ms'?: number;
  'current-snapshot-id'?: string | null;
  snapshots?: Snapshot[];
  schema?: { fields: Member[] };
  schemas?: { 'schema-id': number; fields: Member[] }[];
  'current-schema-id'?: number;
  'partition-spec'?: PartitionField[];
  'partition-specs'?: { 'spec-id': number; fields: PartitionField[] }[];
  properties?: Record<string, string>;
}

/** The table that a metadata file describes, and when the file was written. */
type Owner = { id?: string; time: number };

/** A file system's `v7.metadata.json`, or a catalog's `00007-UUID.metadata.json`. */
const NAME = /^(?:v(\d+)|(\d+)-.+?)(?:\.gz)?\.metadata\.json(?:\.gz)?$/;

function versionOf(name: string): number {
  const [, plain, padded] = NAME.exec(name) ?? [];
  return Number(plain ?? padded ?? -1);
}

function unlessUnfinished(error: unknown): undefined {
  if (!(error instanceof Unfinished)) throw error;
}

/** Follows a table's `metadata` folder. With no catalog to ask, the file with the highest number is the current one. */
export class MetadataFiles {
  #storage: Storage;
  #root: string;
  #folder: string;
  #known: { name: string; stamp: string; metadata: Metadata } | undefined;
  /** The table id and time of each file that had to be read to tell two tables apart. */
  #owners = new Map<string, Owner>();
  /** Why the newest file is not yet the current one. */
  unfinished: Unfinished | undefined;

  constructor(storage: Storage, root: string) {
    this.#storage = storage;
    this.#root = root;
    this.#folder = `${root}/metadata`;
  }

  async current(thorough: boolean): Promise<Metadata> {
    this.unfinished = undefined;
    if (this.#known && !thorough && (await this.#isUnchanged(this.#known))) return this.#known.metadata;
    const all = (await this.#storage.list(this.#folder)).files.filter((name) => NAME.test(name));
    const names = await this.#ofNewestTable(all);
    const newest = names.reduce((most, name) => Math.max(most, versionOf(name)), -1);
    if (newest < 0) throw new NoTable(`there is no Iceberg table at ${this.#root}: metadata/ has no metadata file`);
    const withVersion = (version: number) => names.filter((name) => versionOf(name) === version);
    try {
      return await this.#load(withVersion(newest));
    } catch (error) {
      const before = withVersion(newest - 1);
      if (!(error instanceof Unfinished) || before.length === 0) throw error;
      this.unfinished = error;
      return this.#load(before);
    }
  }

  /**
   * A dropped table leaves its files, and a new table in the same folder numbers its own from 0 again. Where the folder
   * holds several tables, this gives the latest files of the one that was written last. Otherwise it gives all names.
   */
  async #ofNewestTable(names: string[]): Promise<string[]> {
    const byVersion = groupBy(names, versionOf);
    // Where more files have the number n than n + 1, one of them is the last of its table.
    const lasts = [...byVersion].flatMap(([at, own]) => (own.length > (byVersion.get(at + 1)?.length ?? 0) ? own : []));
    if (this.#known && names.includes(this.#known.name) && lasts.length > 1) lasts.push(this.#known.name);
    if (lasts.length < 2) return names;
    const [known, owners] = [this.#owners, new Map<string, Owner>()];
    const learn = async (name: string) => {
      const read = () => this.#parse(name).then((it) => ({ id: it['table-uuid'], time: it['last-updated-ms'] ?? 0 }));
      const owner = owners.get(name) ?? known.get(name) ?? (await read().catch(unlessUnfinished));
      return owner && owners.set(name, owner);
    };
    for (const name of lasts) {
      if (!(await learn(name))) for (const before of byVersion.get(versionOf(name) - 1) ?? []) await learn(before);
      else if (versionOf(name) === 0) this.#refuseNessie(name, owners);
    }
    this.#owners = owners;
    const [newest, ...others] = [...owners.values()].sort((a, b) => b.time - a.time);
    if (others.every(({ id }) => id === newest!.id)) return names;
    return [...owners].flatMap(([name, { id }]) => (id === newest!.id ? name : []));
  }

  /**
   * Nessie's catalog numbers every metadata file 0, and keeps those of all its branches in one folder. So the newest may
   * belong to any branch, and only the catalog knows which is current.
   */
  #refuseNessie(name: string, owners: Map<string, Owner>): void {
    const { id, time } = owners.get(name)!;
    const isRepeated = [...owners].some(([other, its]) => versionOf(other) === 0 && its.id === id && its.time !== time);
    if (id === undefined || !isRepeated) return;
    throw new TableError(
      `${this.#folder} has several versions of one table that are all numbered 00000, as Nessie's catalog writes them. ` +
        'Only that catalog knows which is current, so LogBuddy cannot follow this table',
    );
  }

  async #parse(name: string): Promise<Metadata> {
    const path = `${this.#folder}/${name}`;
    const bytes = await this.#storage.read(path);
    try {
      const text = String(name.includes('.gz') ? gunzipSync(bytes) : bytes);
      return JSON.parse(text.replace(/(snapshot-id"\s*:\s*)(-?\d+)/g, '$1"$2"'));
    } catch {
      throw new Unfinished(`${path} is half written`);
    }
  }

  async #isUnchanged({ name, stamp }: { name: string; stamp: string }): Promise<boolean> {
    const next = String(versionOf(name) + 1);
    const prefix = name[0] === 'v' ? `v${next}.` : `${next.padStart(name.indexOf('-'), '0')}-`;
    const [now, { files }] = await Promise.all([
      ifPresent(this.#storage.stat(`${this.#folder}/${name}`)),
      this.#storage.list(this.#folder, { prefix }),
    ]);
    return now?.stamp === stamp && files.length === 0;
  }

  /** Where writers raced for one number, only the catalog knows who won. So this waits until one file is left. */
  async #load(rivals: string[]): Promise<Metadata> {
    let name = rivals[0];
    if (rivals.length > 1) {
      const hint = await ifPresent(this.#storage.read(`${this.#folder}/version-hint.text`));
      name = rivals.find((rival) => hint && rival.startsWith(`${String(hint).trim()}.`));
    }
    if (!name) throw new Unfinished(`${this.#folder} has ${rivals.join(' and ')}, and only one can be committed`);
    const path = `${this.#folder}/${name}`;
    const { stamp } = await this.#storage.stat(path);
    if (this.#known?.name === name && this.#known.stamp === stamp) return this.#known.metadata;
    const metadata = await this.#parse(name);
    const format = metadata['format-version'];
    if (format !== 1 && format !== 2) throw unsupported(path, `Iceberg format version ${format}`);
    this.#known = { name, stamp, metadata };
    return metadata;
  }
}

/** The current snapshot and those of its ancestors that have not expired, oldest first. */
export function historyOf(metadata: Metadata): Snapshot[] {
  const byId = new Map(metadata.snapshots?.map((snapshot) => [snapshot['snapshot-id'], snapshot]));
  const history: Snapshot[] = [];
  for (let id = metadata['current-snapshot-id']; id && byId.has(id); id = history.at(-1)!['parent-snapshot-id']) {
    history.push(byId.get(id)!);
    byId.delete(id);
  }
  return history.reverse();
}
