import { formatDuration, printable } from '@logbuddy/base';
import type { Poll } from '@logbuddy/sources';
import { counted } from './output.ts';

const REFRESH_MILLIS = 500;

export type Lag = Pick<Poll, 'lag' | 'lagUnit'>;

export function describeLag({ lag, lagUnit }: Lag): string {
  if (lagUnit === undefined) return `${Math.ceil(lag / 1e6)} MB`;
  if (lagUnit === 'millis') return `${formatDuration(Math.ceil(lag / 1000) * 1000)} of the stream`;
  return counted(lag, lagUnit.slice(0, -1));
}

/** A progress line on a terminal, for work that takes long. Clear it before anything else is printed. */
export class Progress {
  #shownAt = performance.now();
  #text = '';

  show(describe: () => string): void {
    if (!process.stderr.isTTY) return;
    if (performance.now() - this.#shownAt >= REFRESH_MILLIS) {
      this.#shownAt = performance.now();
      // A line that wraps could not be cleared.
      this.#text = printable(describe()).slice(0, (process.stderr.columns || 80) - 1);
    }
    process.stderr.write(this.#text);
  }

  clear(): void {
    if (this.#text) process.stderr.write('\r\x1b[K');
  }
}
