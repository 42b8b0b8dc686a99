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
