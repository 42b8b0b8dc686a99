import { detachKey } from '@logbuddy/base';

const MOST = 1024;
const LONGEST = 256;
/** Where texts do not repeat, so many are worked out afresh before results are kept again. */
const PAUSE = 64 * MOST;

/**
 * A cache of what was worked out from recent texts. Most fields repeat a few values, such as a program's path. For a field
 * that does not, the cache turns itself off for a while, since it would only add to the cost.
 */
export class RecentResults<T> {
  readonly #results = new Map<string, T>();
  #hits = 0;
  #pauseLeft = 0;

  get(text: string): T | undefined {
    if (this.#pauseLeft > 0 || text.length > LONGEST) return undefined;
    const result = this.#results.get(text);
    if (result !== undefined) this.#hits++;
    return result;
  }

  /** For a text that `get` has not found. Returns `result`. */
  set(text: string, result: T): T {
    if (this.#pauseLeft > 0) this.#pauseLeft--;
    else if (text.length <= LONGEST && this.#results.set(detachKey(text), result).size === MOST) {
      if (this.#hits < 2 * MOST) this.#pauseLeft = PAUSE;
      this.#results.clear();
      this.#hits = 0;
    }
    return result;
  }
}
