import { once } from 'node:events';
import { printable } from '@logbuddy/base';
import type { Engine, Notification } from '@logbuddy/engine';

/** Longer text gets fresh pages from the system each time, and a string of over 512 MB cannot be made at all. */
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
export async function write(texts: string | Iterable<string>): Promise<void> {
  let hasRoom = true;
  for (const text of typeof texts === 'string' ? [texts] : texts) if (text !== '') hasRoom = process.stdout.write(text);
  if (!hasRoom) await once(process.stdout, 'drain');
}

/** Prints anything that is not a result. */
export function tell(...lines: string[]): void {
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}

export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

const SHOWN_LOGS = 5;
const SHOWN_ROWS = 20;

function describeRow({ group, ...figures }: NonNullable<Notification['rows']>[number]): string {
  const cells = Object.entries(figures).map(
    ([name, value]) => `${name} ${typeof value === 'number' ? +value.toFixed(4) : '-'}`,
  );
  const where = Object.entries(group).map(([name, value]) => `${name}=${value || '""'}`);
  return `    ${where.length > 0 ? `${where.join(', ')}: ` : ''}${cells.join(', ')}`;
}

/** A notification for people: one line, and the last of the log lines behind it or a report's first rows. */
export function describe({
  timestamp,
  status,
  severity,
  dataSource,
  alertName,
  summary,
  data,
  suppressed,
  rows = [],
}: Notification): string[] {
  const logs = data.flatMap((item) => item.logs);
  const held = suppressed > 0 ? ` (and ${suppressed} held back by the cooldown)` : '';
  return [
    `${timestamp} ${status.toUpperCase()} ${dataSource}/${alertName} [${severity}] ${summary}${held}`,
    ...(logs.length > SHOWN_LOGS ? [`    … ${counted(logs.length - SHOWN_LOGS, 'earlier line')}`] : []),
    ...logs.slice(-SHOWN_LOGS).map((line) => `    ${line}`),
    ...rows.slice(0, SHOWN_ROWS).map(describeRow),
    ...(rows.length > SHOWN_ROWS ? [`    … ${counted(rows.length - SHOWN_ROWS, 'more row')}`] : []),
  ];
}

/** Names the alerts that went past their `maxGroups`, and so may have missed or repeated a notification. */
export function describeDrops(engine: Engine): string[] {
  return Object.entries(engine.stats().alerts)
    .filter(([, { droppedGroups }]) => droppedGroups > 0)
    .map(([key, { droppedGroups }]) => `alert "${key}" dropped ${counted(droppedGroups, 'group')} past its maxGroups`);
}
