import { gunzipSync } from 'node:zlib';
import type { Storage } from '../storage/storage.ts';
import { ifPresent, NoTable, Unfinished, unsupported } from '../table.ts';

export type Type =
  string | { fields?: Member[]; element?: Type; 'element-id'?: number; key?: Type; value?: Type; 'value-id'?: number };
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
  summary?: { operation?: string; 'total-data-files'?: string };
}

/** A metadata file. The first format may have only `schema` and `partition-spec`. */
export interface Metadata {
  'format-version': number;
  'table-uuid'?: string;
  location: string;
  'current-snapshot-id'?: string | null;
  snapshots?: Snapshot[];
  schema?: { fields: Member[] };
  schemas?: { 'schema-id': number; fields: Member[] }[];
  'current-schema-id'?: number;
  'partition-spec'?: PartitionField[];
  'partition-specs'?: { 'spec-id': number; fields: PartitionField[] }[];
  properties?: Record<string, string>;
}

/** A file system's `v7.metadata.json`, or a catalog's `00007-UUID.metadata.json`. */
const NAME = /^(?:v(\d+)|(\d+)-.+?)(?:\.gz)?\.metadata\.json(?:\.gz)?$/;

function versionOf(name: string): number {
  const [, plain, padded] = NAME.exec(name) ?? [];
  return Number(plain ?? padded ?? -1);
}

/** Follows a table's `metadata` folder. With no catalog to ask, the file with the highest number is the current one. */
export class MetadataFiles {
  #storage: Storage;
  #root: string;
  #folder: string;
  #known: { name: string; stamp: string; metadata: Metadata } | undefined;
  /** Why the newest file is not yet the current one. */
  unfinished: Unfinished | undefined;

  constructor(storage: Storage, root: string) {
    this.#storage = storage;
    this.#root = root;
    this.#folder = `${root}/metadata`;
  }

  async current(thorough: boolean): Promise<Metadata> {
    if (this.#known && !thorough && (await this.#isUnchanged(this.#known))) return this.#known.metadata;
    const names = (await this.#storage.list(this.#folder)).files.filter((name) => NAME.test(name));
    const newest = names.reduce((most, name) => Math.max(most, versionOf(name)), -1);
    if (newest < 0) throw new NoTable(`there is no Iceberg table at ${this.#root}: metadata/ has no metadata file`);
    const withVersion = (version: number) => names.filter((name) => versionOf(name) === version);
    this.unfinished = undefined;
    try {
      return await this.#load(withVersion(newest));
    } catch (error) {
      const before = withVersion(newest - 1);
      if (!(error instanceof Unfinished) || before.length === 0) throw error;
      this.unfinished = error;
      return this.#load(before);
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

  /** Of writers that race for one number, only the catalog knows who won, until the loser clears up or tries again. */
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
    const bytes = await this.#storage.read(path);
    let metadata: Metadata;
    try {
      const text = String(name.includes('.gz') ? gunzipSync(bytes) : bytes);
      metadata = JSON.parse(text.replace(/(snapshot-id"\s*:\s*)(-?\d+)/g, '$1"$2"'));
    } catch {
      throw new Unfinished(`${path} is half written`);
    }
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
