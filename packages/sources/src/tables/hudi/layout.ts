import { groupBy } from '@logbuddy/base';
import type { Storage } from '../storage/storage.ts';
import type { Slice } from './slice.ts';

/** A base file or a log file, by what its name tells. */
export interface NamedFile {
  /** Relative to the table's folder. */
  path: string;
  partition: string;
  /** `partition/id`. */
  group: string;
  /** The time of its write. Before table version 8, a log file has its base file's time. */
  time: string;
  /** Only a log file has one. */
  logVersion?: number;
  /** The writes that the timeline says it holds. */
  writes: string[];
  /** The timeline says that it has at least so many bytes. */
  size?: number;
}

const BASE = /^(?<id>[^.].*)_[\d-]+_(?<time>\d+)\.(?:parquet|orc|hfile|lance)$/;
const LOG = /^\.(?<id>.+)_(?<time>\d+)\.log\.(?<version>\d+)(?:_[\d-]+)?$/;
const LISTED_AT_ONCE = 16;

export function nameOf(path: string): NamedFile | undefined {
  const slash = path.lastIndexOf('/');
  const [partition, name] = [path.slice(0, Math.max(0, slash)), path.slice(slash + 1)];
  const { id, time, version } = (BASE.exec(name) ?? LOG.exec(name))?.groups ?? {};
  if (!time) return undefined;
  return {
    path,
    partition,
    group: `${partition}/${id}`,
    time,
    logVersion: version ? Number(version) : undefined,
    writes: [],
  };
}

/** Every base file and log file, committed or not. */
export async function listFiles(storage: Storage, root: string): Promise<NamedFile[]> {
  const found: NamedFile[] = [];
  for (const waiting = ['']; waiting.length > 0; ) {
    const lists = waiting.splice(-LISTED_AT_ONCE).map(async (prefix) => {
      const { files, folders } = await storage.list(`${root}/${prefix}`.slice(0, -1));
      for (const name of folders) if (!name.startsWith('.hoodie')) waiting.push(`${prefix}${name}/`);
      for (const file of files.flatMap((name) => nameOf(prefix + name) ?? [])) found.push(file);
    });
    await Promise.all(lists);
  }
  return found;
}

/** Files of one group as a slice. `orderOf` gives the time that places a log file. */
export function sliceOf(
  root: string,
  base: NamedFile | undefined,
  logs: NamedFile[],
  orderOf = (log: NamedFile) => log.time,
): Slice {
  const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));
  const sorted = logs.toSorted(
    (a, b) => compare(orderOf(a), orderOf(b)) || a.logVersion! - b.logVersion! || compare(a.path, b.path),
  );
  return {
    partition: (base ?? logs[0]!).partition,
    base: base && `${root}/${base.path}`,
    logs: sorted.map(({ path, writes, size }) => ({ path: `${root}/${path}`, writes, size })),
  };
}

export function byGroup(files: Iterable<NamedFile>): Map<string, NamedFile[]> {
  return new Map([...groupBy(files, ({ group }) => group)].sort(([a], [b]) => (a < b ? -1 : 1)));
}
