import { getSystemErrorMap } from 'node:util';
import { distance } from 'fastest-levenshtein';

/** A failure that the user can mend. It is printed as its message alone, with no stack trace. */
export class UserError extends Error {
  /** 1 for a failed run, 2 for a wrong call or config. */
  readonly exitCode: 1 | 2;

  constructor(message: string, exitCode: 1 | 2 = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Something wrong in a config, at `path` below the value that was checked. */
export interface Fault {
  path: (string | number)[];
  message: string;
  /** A warning is shown, and the config still loads. */
  warning?: boolean;
}

export function under(path: Fault['path'], faults: Fault[]): Fault[] {
  return faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** Why a call on a file failed, without the call's name and the path. */
export function reasonOf(error: unknown): string {
  const { errno, syscall } = error as NodeJS.ErrnoException;
  return (syscall && getSystemErrorMap().get(errno!)?.[1]) || messageOf(error);
}

/** The known name that was most likely meant: the same one inside an object, or one a few letters off. */
export function nearestName(typed: string, known: string[]): string | undefined {
  const lastPart = (name: string) => name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  const distances = known.map((name) =>
    Math.min(distance(typed.toLowerCase(), name.toLowerCase()), distance(lastPart(typed), lastPart(name)) + 0.5),
  );
  const least = Math.min(...distances);
  return least <= Math.max(1, lastPart(typed).length / 2) ? known[distances.indexOf(least)] : undefined;
}

/** The known name nearest to a mistyped one, as the end of a message. */
export function suggestion(typed: string, known: string[]): string {
  const distances = known.map((name) => distance(typed.toLowerCase(), name.toLowerCase()));
  const nearest = known[distances.indexOf(Math.min(...distances))];
  return nearest === undefined ? '' : `; the nearest is "${nearest}"`;
}
