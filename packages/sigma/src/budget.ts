import { RuleFault } from '@logbuddy/rule-files';

/** Both are several times what all of SigmaHQ's rules take together. */
const MAX_FILE_SIZE = 32_000_000;
const MAX_FILE_SECONDS = 5;

const cpuSeconds = () => process.cpuUsage().user / 1e6;

/**
 * Bounds what each file's rules may cost, so that none can stall the process. A filter or a correlation repeats other
 * rules' values, and studying one hostile regex can take most of a second.
 */
export class Budget {
  readonly #spent = new Map<string, { size: number; seconds: number }>();
  #lastCharged = cpuSeconds();

  /** Charges a file for so many characters of values, and for the processor time since the last charge. */
  charge(file: string, size: number): void {
    const spent = this.#spent.get(file) ?? { size: 0, seconds: 0 };
    this.#spent.set(file, spent);
    const now = cpuSeconds();
    spent.seconds += now - this.#lastCharged;
    this.#lastCharged = now;
    spent.size += size;
    if (spent.size > MAX_FILE_SIZE)
      throw new RuleFault("its file's rules are too large together, with their filters and correlations written out");
    if (spent.seconds > MAX_FILE_SECONDS)
      throw new RuleFault(`its file's rules take more than ${MAX_FILE_SECONDS} s to compile`);
  }
}
