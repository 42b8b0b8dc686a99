/** The pause after a scan grows with its system calls, so that many files cost a fixed share of a core. */
const PAUSE = {
  /** Events report every change, so a scan only makes up for those that were missed. */
  watched: { least: 10_000, perCall: 3 },
  /** There are no events, or a decision waits for time to pass. */
  polled: { least: 200, perCall: 0.3 },
  /** A name is known to have come or gone. */
  urgent: { perCall: 0.05 },
};
/** On a slow mount, listing the files takes at most this share of the time. */
const MAX_SHARE_OF_TIME = 0.1;

export interface ScanOutcome {
  calls: number;
  /** How long it took to list the files. */
  millis: number;
  /** Events cover all the folders. */
  watched: boolean;
  /** No part or file waits for time to pass, and nothing failed. */
  settled: boolean;
}

/** Says when a source's next scan is due, and wakes the reader for it. */
export class ScanSchedule {
  urgent = false;
  readonly #wake: () => void;
  #last: ScanOutcome = { calls: 0, millis: 0, watched: false, settled: false };
  #endedAt = 0;
  /** Sources that start together would otherwise always scan together. */
  readonly #jitter = 1 + Math.random() / 2;
  #timer: NodeJS.Timeout | undefined;
  #timerDueAt = 0;

  constructor(wake: () => void) {
    this.#wake = wake;
  }

  begin(): void {
    this.urgent = false;
  }

  end(now: number, outcome: ScanOutcome): void {
    this.#endedAt = now;
    this.#last = outcome;
    if (!outcome.watched) this.wakeIn(this.#pause());
  }

  /** Something has changed that only a scan can make sense of. */
  hurry(): void {
    this.urgent = true;
  }

  /** Something has failed, and the next scan should try it again. */
  unsettle(): void {
    this.#last.settled = false;
  }

  isDue(now: number): boolean {
    const left = this.#endedAt + this.#pause() - now;
    if (left > 0 && (this.urgent || !this.#last.watched)) this.wakeIn(left);
    return left <= 0;
  }

  /** Wakes the reader in so many milliseconds, or sooner. */
  wakeIn(millis: number): void {
    const dueAt = performance.now() + millis;
    if (this.#timer && this.#timerDueAt <= dueAt + 1) return;
    this.close();
    this.#timerDueAt = dueAt;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#wake();
    }, millis + 1).unref();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #pause(): number {
    const { calls, millis, watched, settled } = this.#last;
    if (this.urgent) return calls * PAUSE.urgent.perCall;
    if (watched && settled) return Math.max(PAUSE.watched.least, calls * PAUSE.watched.perCall) * this.#jitter;
    return Math.max(PAUSE.polled.least, calls * PAUSE.polled.perCall, watched ? 0 : millis / MAX_SHARE_OF_TIME);
  }
}
