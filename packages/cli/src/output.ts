import { once } from 'node:events';
import { printable } from '@logbuddy/base';
import type { Notification } from '@logbuddy/engine';

/** Prints lines of results, with their control characters escaped. Waits for a slow reader. */
export async function print(lines: string[]): Promise<void> {
  if (lines.length > 0) await write(`${lines.map(printable).join('\n')}\n`);
}

/** Prints results that are already safe for a terminal. */
export async function write(text: string): Promise<void> {
  if (text !== '' && !process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints anything that is not a result. */
export function tell(...lines: string[]): void {
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}

export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

const SHOWN_LOGS = 5;

/** A notification for people: one line, and the last of the log lines behind it. */
export function describe({
  timestamp,
  status,
  severity,
  dataSource,
  alertName,
  summary,
  data,
  suppressed,
}: Notification): string[] {
  const logs = data.flatMap((item) => item.logs);
  const held = suppressed > 0 ? ` (and ${suppressed} held back by the cooldown)` : '';
  return [
    `${timestamp} ${status.toUpperCase()} ${dataSource}/${alertName} [${severity}] ${summary}${held}`,
    ...(logs.length > SHOWN_LOGS ? [`    … ${counted(logs.length - SHOWN_LOGS, 'earlier line')}`] : []),
    ...logs.slice(-SHOWN_LOGS).map((line) => `    ${line}`),
  ];
}
