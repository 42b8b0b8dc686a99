import { formatDuration, printable } from '@logbuddy/base';
import { Engine } from '@logbuddy/engine';
import { type TrafficSettings, trafficFormat, trafficJob } from '@logbuddy/jobs/traffic';
import type { Notification } from '@logbuddy/protocol';
import { Reading } from '../read/reading.ts';
import { counted, print, tell, write } from '../terminal/output.ts';
import { inputOf, tellTotals } from './common.ts';

type Options = TrafficSettings & { json?: boolean; follow?: boolean };

/** In a backlog, requests gather up to these limits before they are judged, since a larger batch aggregates better. */
const GATHER = { entries: 1000, millis: 50 };
const WIDEST_SECTION = 40;
const COLOURS = { firing: '\x1b[1;31m', resolved: '\x1b[1;32m' };

const second = (iso: string) => iso.replace('.000', '');
const rate = (value: number) => `${Number(value.toFixed(2))}/s`;

function size(bytes: number): string {
  const step = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** step).toFixed(step > 0 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][step]}`;
}

function table({ from, total, rows, partial, late }: Required<Notification>, { every }: Options): string {
  const names = rows.map(({ group }) => printable(group.section || '-'));
  const width = names.reduce((widest, { length }) => Math.max(widest, Math.min(length, WIDEST_SECTION)), 12);
  const line = (name: string, hits: unknown, errors: unknown, bytes: string) =>
    `  ${name.padEnd(width)} ${String(hits).padStart(8)} ${String(errors).padStart(8)} ${bytes.padStart(10)}\n`;
  const pace = partial ? ' so far' : `, ${rate((total * 1000) / every)}`;
  const behind = late > 0 ? ` (and ${late} too late for an earlier table)` : '';
  return [
    `${second(from)} +${formatDuration(every)}  ${counted(total, 'request')}${pace}${behind}\n`,
    line('section', 'hits', 'errors', 'bytes'),
    ...rows.map(({ count, errors, bytes }, i) => line(names[i]!, count, errors, size(bytes as number))),
  ].join('');
}

function describe(notification: Notification, options: Options): string {
  const { status, timestamp, value } = notification;
  if (status === 'report') return table(notification as Required<Notification>, options);
  const [title, side] = status === 'firing' ? ['HIGH TRAFFIC', 'above'] : ['RECOVERED', 'no longer above'];
  const line = `${second(timestamp)} ${title}: ${rate(Number(value))} over ${formatDuration(options.window)}, ${side} ${options.threshold}/s`;
  return process.stdout.hasColors?.() ? `${COLOURS[status]}${line}\x1b[0m\n` : `${line}\n`;
}

export async function traffic(options: Options, [file]: string[]): Promise<void> {
  const { spec, job, aggregator } = trafficJob(options);
  const engine = new Engine(spec);
  const reading = new Reading(job, options.follow, {
    formatOf: (head, final) => trafficFormat(head, final, options.encoding),
    dense: true,
    encodingFlag: true,
  });
  let alerts = 0;
  const show = (notifications: Notification[]) => {
    alerts += notifications.filter(({ status }) => status === 'firing').length;
    if (options.json) return print(notifications.map((notification) => JSON.stringify(notification)));
    return write(notifications.map((notification) => describe(notification, options)).join(''));
  };
  let timer: NodeJS.Timeout | undefined;
  function judge(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    reading.progress.clear();
    const { entries, step } = aggregator.take();
    return show(engine.judge(entries, step));
  }
  try {
    for await (const epoch of reading.epochs([inputOf(file)])) {
      aggregator.add(epoch, options.follow);
      if (epoch.caughtUpAt !== undefined || aggregator.size >= GATHER.entries) await judge();
      else timer ??= setTimeout(judge, GATHER.millis);
    }
  } finally {
    await judge();
  }
  await show(engine.finish());
  const { late } = engine.stats();
  const { requests, example } = aggregator;
  const malformed = reading.counts.read - requests;
  tellTotals(
    reading,
    [counted(alerts, 'alert'), ...(late > 0 ? [`${late} over 10s out of order`] : [])],
    malformed,
    example,
  );
  if (requests === 0 && malformed > 0) {
    tell('found no request: the log must be an access log, or a CSV with the columns date, request, status and bytes');
  }
}
