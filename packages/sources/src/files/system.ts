// The system calls that the file source makes. They are synchronous: on cached pages that takes a fraction of the CPU
// time of a trip through the thread pool. On a mount that can hang, `remote.ts` puts a time limit on them.
import fs, { type Stats } from 'node:fs';

export type Entry = Pick<fs.Dirent, 'name' | 'isFile' | 'isDirectory'>;

export interface FileSystem {
  /** Another machine or program serves it. Its calls may hang, and it does not report others' writes as events. */
  readonly remote: boolean;
  stat(path: string): Stats | undefined;
  fstat(fd: number): Stats;
  /** The device and inode of a path or descriptor, for numbers that a double would round. */
  exactInode(file: string | number): { dev: bigint; ino: bigint };
  list(path: string): Entry[];
  realPath(path: string): string;
  open(path: string): number;
  read(fd: number, target: Buffer, position: number): number;
  close(fd: number): void;
}

/** Without O_NONBLOCK, opening a FIFO that has just taken a file's name would hang. */
export const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK;
export const UNDEFINED_IF_MISSING = { throwIfNoEntry: false };

/**
 * Each read of a file that has grown would have Linux journal a new access time, which is a third of the read's cost.
 * Only the file's owner and root may turn that off.
 */
function openLocal(path: string): number {
  try {
    return fs.openSync(path, OPEN_FLAGS | (fs.constants.O_NOATIME ?? 0));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    return fs.openSync(path, OPEN_FLAGS);
  }
}

export const LOCAL: FileSystem = {
  remote: false,
  stat: (path) => fs.statSync(path, UNDEFINED_IF_MISSING),
  fstat: (fd) => fs.fstatSync(fd),
  exactInode: (file) =>
    typeof file === 'number' ? fs.fstatSync(file, { bigint: true }) : fs.statSync(file, { bigint: true }),
  list: (path) => fs.readdirSync(path, { withFileTypes: true }),
  realPath: (path) => fs.realpathSync.native(path),
  open: openLocal,
  read: (fd, target, position) => fs.readSync(fd, target, 0, target.length, position),
  close: (fd) => fs.closeSync(fd),
};
