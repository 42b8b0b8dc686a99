import type { Engine } from '@logbuddy/engine';
import type { Notification } from '@logbuddy/protocol';
import { counted } from './output.ts';

const SHOWN_LOGS = 5;
const SHOWN_ROWS = 20;

function describeRow({ group, ...figures }: NonNullable<Notification['rows']>[number]): string {
  const cells = Object.entries(figures).map(
    ([name, value]) => `${name} ${typeof value === 'number' ? +value.toFixed(4) : '-'}`,
  );
  const where = Object.entries(group).map(([name, value]) => `${name}=${value || '""'}`);
  return `    ${where.length > 0 ? `${where.join(', ')}: ` : ''}${cells.join(', ')}`;
}

/** A notification for people: one line, the last of the log lines behind it and their context, or a report's first rows. */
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
  context = [],
}: Notification): string[] {
  const logs = data.flatMap((item) => item.logs);
  const held = suppressed > 0 ? ` (and ${suppressed} held back by the cooldown)` : '';
  return [
    `${timestamp} ${status.toUpperCase()} ${dataSource}/${alertName} [${severity}] ${summary}${held}`,
    ...(logs.length > SHOWN_LOGS ? [`    … ${counted(logs.length - SHOWN_LOGS, 'earlier line')}`] : []),
    ...logs.slice(-SHOWN_LOGS).map((line) => `    ${line}`),
    ...context.flatMap(({ source, logs }) => [`  context from ${source}:`, ...logs.map((line) => `    ${line}`)]),
    ...rows.slice(0, SHOWN_ROWS).map(describeRow),
    ...(rows.length > SHOWN_ROWS ? [`    … ${counted(rows.length - SHOWN_ROWS, 'more row')}`] : []),
  ];
}

/** Names the alerts that went past their `maxGroups` or could not judge late matches, and so may have missed or repeated a notification. */
export function describeDrops(engine: Pick<Engine, 'stats'>): string[] {
  return Object.entries(engine.stats().alerts).flatMap(([key, { droppedGroups, unjudged }]) => [
    ...(droppedGroups > 0 ? [`alert "${key}" dropped ${counted(droppedGroups, 'group')} past its maxGroups`] : []),
    ...(unjudged > 0 ? [`alert "${key}" could not judge ${counted(unjudged, 'late line')}: sort the log by time`] : []),
  ]);
}
