/** A query that cannot be compiled. Its message starts with the column. */
export class QueryError extends Error {
  /** Counted in characters, from 1. */
  readonly column: number;

  constructor(column: number, cause: string) {
    super(`column ${column}: ${cause}`);
    this.column = column;
  }
}

const SPACE = /\s*/y;

/** Reads a query's text from left to right. Every pattern given to it must be sticky. */
export class Scanner {
  readonly #text: string;
  at = 0;

  constructor(text: string) {
    this.#text = text;
    this.take(SPACE);
  }

  get isAtEnd(): boolean {
    return this.at === this.#text.length;
  }

  sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.#text);
  }

  /** Moves past a match, and past the space after it. */
  take(pattern: RegExp): RegExpExecArray | null {
    const found = this.sees(pattern);
    if (!found) return null;
    this.at += found[0].length;
    this.at += this.sees(SPACE)![0].length;
    return found;
  }

  fail(cause: string, at = this.at): never {
    throw new QueryError([...this.#text.slice(0, at)].length + 1, cause);
  }
}
