/** A back-off in turns, for a fast path that may not suit the input: each failure doubles the turns that it sits out. */
export class Backoff {
  #left = 0;
  #next: number;
  readonly #first: number;
  readonly #longest: number;

  constructor(first: number, longest: number) {
    this.#first = this.#next = first;
    this.#longest = longest;
  }

  /** Whether this turn is one to sit out. */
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
