import { unsupported } from '../errors.ts';

/** Where a table's files are. Paths are absolute: `/folder/file` or `s3://bucket/key`. */
export interface Storage {
  /** All of a file, or the bytes from `start` up to `end`. Throws `MissingFile`. */
  read(path: string, range?: [start: number, end: number]): Promise<Buffer>;
  /** `stamp` changes when the file is written again. Throws `MissingFile`. */
  stat(path: string): Promise<{ size: number; stamp: string }>;
  /** Names in a folder, sorted; none where it does not exist. */
  list(folder: string, only?: { prefix?: string; after?: string }): Promise<{ files: string[]; folders: string[] }>;
  close(): void;
}

export interface S3Options {
  endpointUrl?: string;
  region?: string;
}

export function isS3(path: string): boolean {
  return path.startsWith('s3://');
}

export function hasScheme(path: string): boolean {
  return /^[a-z][a-z\d+.-]*:\//i.test(path);
}

/** One spelling for the several that Hadoop has for each place. */
export function standardPath(path: string): string {
  return path
    .replace(/^s3[an]?:\/\//i, 's3://')
    .replace(/^file:(\/\/)?(?=\/)/, '')
    .replace(/(?<=[^/:])\/+$/, '');
}

/** A path that the metadata of the table at `root` names. A table is either all local or all in S3. */
export function locate(root: string, named: string): string {
  const path = standardPath(named);
  if (!hasScheme(path) && !path.startsWith('/')) return `${root}/${path}`;
  if (isS3(root) ? isS3(path) : !hasScheme(path)) return path;
  throw unsupported(root, `a file in another store (${named})`);
}
