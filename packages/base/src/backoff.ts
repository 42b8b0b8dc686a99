/**
 * A back-off counted in calls, for a fast path that may not suit the input. Each failure doubles the number of calls
 * that skip it.
 */
export class Backoff {
  #left = 0;
  #next: number;
  readonly #first: number;
  readonly #longest: number;

  constructor(first: number, longest: number) {
    this.#first = this.#next = first;
    this.#longest = longest;
  }

  /** Whether this call should skip the fast path. */
  shouldSkip(): boolean {
    return this.#left-- > 0;
  }

  failed(): void {
    this.#left = this.#next;
    this.#next = Math.min(2 * this.#next + 1, this.#longest);
  }

  worked(): void {
    this.#next = Math.max(this.#first, Math.floor(this.#next * 0.75));
  }
}
