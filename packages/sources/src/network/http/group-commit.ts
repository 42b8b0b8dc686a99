import { Bell } from '@logbuddy/base';

/** A round waits this long for one more request, and this long in all. */
const [QUIET_MILLIS, LONGEST_MILLIS] = [15, 50];
const NEVER = new AbortController().signal;

/**
 * Gathers requests for one commit, which costs as much as twenty of them. Senders that were answered together come
 * back together, so a round waits for as many requests as were last waiting at once. A lone sender never waits.
 */
export class GroupCommit {
  #now: () => number;
  #bell = new Bell();
  /** How many requests the present round has, and how many of all rounds have no answer yet. */
  #gathered = 0;
  #unanswered = 0;
  #expected = 0;
  #isAnswering = false;
  #firstAt = 0;
  #lastAt = 0;

  constructor(now = () => performance.now()) {
    this.#now = now;
  }

  arrived(): void {
    this.#lastAt = this.#now();
    if (this.#gathered++ === 0) this.#firstAt = this.#lastAt;
    this.#expected = Math.max(this.#expected, ++this.#unanswered);
    this.#isAnswering = false;
    if (this.#gathered >= this.#expected) this.#bell.ring();
  }

  answered(): void {
    if (!this.#isAnswering) this.#expected = this.#unanswered;
    this.#isAnswering = true;
    this.#unanswered--;
  }

  /** How much longer the round may wait; 0 or less where it is complete. */
  get millisLeft(): number {
    if (this.#gathered === 0 || this.#gathered >= this.#expected) return 0;
    return Math.min(this.#lastAt + QUIET_MILLIS, this.#firstAt + LONGEST_MILLIS) - this.#now();
  }

  /** Ends the wait, where no more fits. */
  cutShort(): void {
    this.#gathered = 0;
    this.#bell.ring();
  }

  /** Resolves once the round is complete, and begins the next. */
  async complete(): Promise<void> {
    while (this.millisLeft > 0) await this.#bell.wait(this.millisLeft, NEVER);
    this.#gathered = 0;
  }
}
