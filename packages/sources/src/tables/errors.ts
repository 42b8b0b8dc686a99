import { messageOf } from '@logbuddy/base';

/** A failure whose message already names the file or the feature. */
export class TableError extends Error {}

/** A file is not in the storage. */
export class MissingFile extends TableError {
  constructor(path: string) {
    super(`${path} is missing`);
  }
}

/** There is no table at the location yet. */
export class NoTable extends TableError {}

/** A writer has begun the next commit and not finished it. */
export class Unfinished extends TableError {}

export function unsupported(where: string, feature: string): TableError {
  return new TableError(`${where} uses ${feature}, which LogBuddy cannot read`);
}

/** Gives a decoder's failure the name of the file. */
export function damaged(path: string, error: unknown): TableError {
  return error instanceof TableError ? error : new TableError(`${path} is damaged: ${messageOf(error)}`);
}

export function decoding<T>(path: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw damaged(path, error);
  }
}

/** Undefined where the file is not there. */
export function ifPresent<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error) => (error instanceof MissingFile ? undefined : Promise.reject(error)));
}
