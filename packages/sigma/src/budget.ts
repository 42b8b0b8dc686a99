import { RuleFault } from '@logbuddy/rule-files';

/** Both are several times what all of SigmaHQ's rules take together. */
const MAX_FILE_SIZE = 32_000_000;
const MAX_FILE_SECONDS = 5;

/** Reading the processor time is a system call, so it is done at most this often. */
const READ_EVERY_MILLIS = 5;

const cpuSeconds = () => process.cpuUsage().user / 1e6;

/**
 * Bounds what each file's rules may cost, so that none can stall the process. A filter or a correlation repeats other
 * rules' values, and studying one hostile regex can take most of a second.
 */
export class Budget {
  readonly #spent = new Map<string, { size: number; seconds: number }>();
  #lastCharged = cpuSeconds();
  #lastRead = performance.now();

  /** Charges a file for so many characters of values, and for the processor time since the last charge. */
  charge(file: string, size: number): void {
    const spent = this.#spent.get(file) ?? { size: 0, seconds: 0 };
    this.#spent.set(file, spent);
    spent.seconds += this.#takeSeconds();
    spent.size += size;
    if (spent.size > MAX_FILE_SIZE)
      throw new RuleFault("its file's rules are too large together, with their filters and correlations written out");
    if (spent.seconds > MAX_FILE_SECONDS)
      throw new RuleFault(`its file's rules take more than ${MAX_FILE_SECONDS} s to compile`);
  }

  #takeSeconds(): number {
    if (performance.now() - this.#lastRead < READ_EVERY_MILLIS) return 0;
    const before = this.#lastCharged;
    this.#lastCharged = cpuSeconds();
    this.#lastRead = performance.now();
    return this.#lastCharged - before;
  }
}
