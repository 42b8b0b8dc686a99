import { readAvro } from '../avro.ts';
import type { Cell } from '../cells.ts';
import { damaged, ifPresent, unsupported } from '../errors.ts';
import { locate, type Storage, standardPath } from '../storage/storage.ts';
import type { Metadata, Snapshot } from './metadata.ts';

export const [DATA, POSITION_DELETES, EQUALITY_DELETES] = [0, 1, 2];
export const DELETED = 2;
/** The field id of the data file's path in position deletes. */
export const FILE_PATH = 2147483546;
const READ_AT_ONCE = 8;
const LIVE = ['added', 'existing'];

/** A data file or a delete file, as a manifest lists it. */
export interface Entry {
  status: number;
  snapshot: string;
  sequence: number;
  content: number;
  /** Where it is now, and what the table's own files call it. */
  path: string;
  named: string;
  format: string;
  spec: number;
  partition: Cell[];
  equalityIds: number[];
  /** The one data file that its deletes are in, where the manifest tells. */
  target: string | undefined;
}

interface Manifest {
  manifest_path: string;
  partition_spec_id?: number;
  sequence_number?: number;
  added_snapshot_id?: number | bigint | null;
}

type Bounds = { key: number; value: string }[] | null;

interface Stored {
  status: number;
  snapshot_id?: number | bigint | null;
  sequence_number?: number | null;
  data_file: {
    content?: number;
    file_path: string;
    file_format: string;
    partition: Record<string, Cell>;
    equality_ids?: number[] | null;
    referenced_data_file?: string | null;
    key_metadata?: string | null;
    lower_bounds?: Bounds;
    upper_bounds?: Bounds;
  };
}

function onlyTarget({ lower_bounds, upper_bounds }: Stored['data_file']): string | undefined {
  const [least, most] = [lower_bounds, upper_bounds].map((all) => all?.find(({ key }) => key === FILE_PATH)?.value);
  return least === most ? least : undefined;
}

/** The metadata of a table that has been moved or copied still names the folder where it was written. */
function relocator(root: string, { location }: Metadata, snapshot: Snapshot): (named: string) => string {
  const written = /^(.+)\/metadata\/[^/]+$/.exec(snapshot['manifest-list'] ?? '')?.[1];
  const homes = [location, written ?? location].map((home) => `${standardPath(home)}/`);
  return (named) => {
    const path = standardPath(named);
    const home = homes.find((home) => path.startsWith(home));
    return home ? `${root}/${path.slice(home.length)}` : locate(root, path);
  };
}

/** The sum of a summary's counts. */
export function countOf({ summary }: Snapshot, ...keys: string[]): number {
  return keys.reduce((sum, key) => sum + Number(summary?.[key] ?? 0), 0);
}

/** How many files of these kinds the manifests are said to have, or `unknown` for each that does not say. */
function filesIn(manifests: Manifest[], kinds: string[], unknown = Number.NaN): number {
  const counts = (manifests as unknown as Record<string, number | null>[]).flatMap((one) =>
    kinds.map((kind) => one[`${kind}_files_count`] ?? one[`${kind}_data_files_count`] ?? unknown),
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

/**
 * Whether a manifest list was cut off between two blocks, which leaves valid Avro. A summary's totals inherit any
 * earlier writer's mistake, so a list that falls short of them is also compared with its parent snapshot's list.
 */
async function isCutShort(all: Manifest[], snapshot: Snapshot, parentList: () => Promise<Manifest[] | undefined>) {
  const live = filesIn(all, LIVE);
  if (!(live < countOf(snapshot, 'total-data-files', 'total-delete-files'))) return false;
  const added = countOf(snapshot, 'added-data-files', 'added-delete-files');
  if (all.length === 0 || live < added) return true;
  const parent = await parentList();
  const removed = countOf(snapshot, 'deleted-data-files', 'removed-delete-files');
  return parent !== undefined && live < filesIn(parent, LIVE) + added - removed;
}

/** The entries of all of a snapshot's manifests or, with `own`, only those that it added or deleted. */
export async function entriesOf(
  storage: Storage,
  root: string,
  metadata: Metadata,
  snapshot: Snapshot,
  own: boolean,
): Promise<Entry[]> {
  const relocate = relocator(root, metadata, snapshot);
  const id = snapshot['snapshot-id'];
  const list = snapshot['manifest-list'] && relocate(snapshot['manifest-list']);
  const all = list
    ? readAvro<Manifest>(list, await storage.read(list))
    : (snapshot.manifests ?? []).map((path): Manifest => ({ manifest_path: path }));
  async function parentList() {
    const named = metadata.snapshots?.find((one) => one['snapshot-id'] === snapshot['parent-snapshot-id']);
    const path = named?.['manifest-list'] && relocate(named['manifest-list']);
    const bytes = path && (await ifPresent(storage.read(path)));
    return bytes ? readAvro<Manifest>(path, bytes) : undefined;
  }
  if (list && (await isCutShort(all, snapshot, parentList))) throw damaged(list, 'it is cut short');
  const manifests = all.filter((manifest) => !own || String(manifest.added_snapshot_id ?? id) === id);

  async function read(manifest: Manifest): Promise<Entry[]> {
    const path = relocate(manifest.manifest_path);
    const stored = readAvro<Stored>(path, await storage.read(path));
    if (stored.length < filesIn([manifest], [...LIVE, 'deleted'], 0)) throw damaged(path, 'it is cut short');
    return stored.map(({ status, snapshot_id, sequence_number, data_file: file }) => {
      if (file.key_metadata) throw unsupported(file.file_path, 'Iceberg encryption');
      return {
        status,
        snapshot: String(snapshot_id ?? manifest.added_snapshot_id),
        sequence: sequence_number ?? manifest.sequence_number ?? 0,
        content: file.content ?? DATA,
        path: relocate(file.file_path),
        named: file.file_path,
        format: file.file_format.toUpperCase(),
        spec: manifest.partition_spec_id ?? 0,
        partition: Object.values(file.partition),
        equalityIds: file.equality_ids ?? [],
        target: file.referenced_data_file ?? onlyTarget(file),
      };
    });
  }

  const entries: Entry[][] = [];
  for (let from = 0; from < manifests.length; from += READ_AT_ONCE) {
    entries.push(...(await Promise.all(manifests.slice(from, from + READ_AT_ONCE).map(read))));
  }
  if (!own) return entries.flat().filter(({ status }) => status !== DELETED);
  // PyIceberg has marked an overwrite's new files as existing, and the deleted ones with the snapshot that added them.
  const mayDelete = (snapshot.summary?.operation ?? 'append') !== 'append';
  return entries.flat().filter((entry) => entry.snapshot === id || (mayDelete && entry.status === DELETED));
}
