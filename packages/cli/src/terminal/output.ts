import { once } from 'node:events';
import { printable } from '@logbuddy/base';

/**
 * The size of one write. A longer string needs fresh memory pages each time, and one of over 512 MB cannot be made at
 * all.
 */
const PIECE_LENGTH = 60_000;

/** These lines, each with its line end, joined into a few texts. */
export function* piecesOf(lines: string[]): Generator<string> {
  for (let from = 0, to = 0; from < lines.length; from = to) {
    for (let length = 0; length < PIECE_LENGTH && to < lines.length; to++) length += lines[to]!.length + 1;
    yield `${lines.slice(from, to).join('\n')}\n`;
  }
}

/** Prints lines of results, with their control characters escaped. Waits for a slow reader. */
export function print(lines: string[]): Promise<void> {
  return write(piecesOf(lines.map(printable)));
}

/** Prints results that are already safe for a terminal. */
export async function write(texts: string | Iterable<string | Buffer>): Promise<void> {
  for (const text of typeof texts === 'string' ? [texts] : texts) {
    if (text.length > 0 && !process.stdout.write(text)) await once(process.stdout, 'drain');
  }
}

/** Prints a diagnostic on standard error. */
export function tell(...lines: string[]): void {
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}

export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}
