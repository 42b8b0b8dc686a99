import { openSync, statSync, writeFileSync } from 'node:fs';
import { reasonOf, UserError } from '@logbuddy/base';
import type { Reading } from '../read/reading.ts';
import { counted, piecesOf, tell } from '../terminal/output.ts';

/** The file to read. Rather than wait in silence for typing, a call with none on a terminal gets a message. */
export function inputOf(file: string | undefined): string {
  if (file === undefined && process.stdin.isTTY) throw new UserError('name a log to read, or pipe one in');
  return file ?? '-';
}

const EXAMPLE_LENGTH = 200;

/**
 * Prints the totals. A job that also rejects lines which did parse passes their count as `malformed`, and one of them
 * as `example`.
 */
export function tellTotals(reading: Reading, more: string[], malformed?: number, example?: string): void {
  const { read, parsed, parseFailures } = reading.counts;
  const skipped = malformed ?? parseFailures;
  tell([counted(read, 'line'), ...more].join(', '));
  if (skipped === 0) return;
  const among =
    parsed < read && malformed === undefined ? ` among the ${counted(parsed, 'line')} that had to be parsed` : '';
  tell(`skipped ${counted(skipped, 'malformed line')}${among}${exampleOf(reading, example)}`);
}

/** The end of a message on malformed lines. It drops the reader's advice, which names keys of a config. */
export function exampleOf({ examples: { parseFailures, undated = '' } }: Reading, example?: string): string {
  const afterCause = (example: string) => example.slice(example.indexOf(': ') + 2);
  if (parseFailures) return `, such as: ${afterCause(parseFailures)}`;
  if (example !== undefined) return `, such as: ${example.slice(0, EXAMPLE_LENGTH)}`;
  if (undated.startsWith('in the future')) return `, such as one dated in the future: ${afterCause(undated)}`;
  if (undated.startsWith('no timestamp')) return ', such as one with no time';
  return undated.startsWith('unreadable') ? `, such as one dated: ${afterCause(undated)}` : '';
}

export function isSameFile(first: string, second: string): boolean {
  try {
    const [a, b] = [first, second].map((path) => statSync(path === '-' ? '/dev/stdin' : path, { bigint: true }));
    return a!.isFile() && a!.dev === b!.dev && a!.ino === b!.ino;
  } catch {
    return false;
  }
}

/** Opens a file, which stays open until the command ends, and gives a function that writes lines to it. */
export function writerTo(path: string, flag: 'w' | 'a'): (lines: string[]) => void {
  const fd = writing(path, 2, () => openSync(path, flag));
  return (lines) => {
    for (const piece of piecesOf(lines)) writing(path, 1, () => writeFileSync(fd, piece));
  };
}

export function writing<T>(path: string, exitCode: 1 | 2, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${reasonOf(error)}`, exitCode);
  }
}
