// Tries draft rules and alerts on a log, and sends nothing.
import { Bell, iso } from '@logbuddy/base';
import { compileCheck, type Entry } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { Replay } from '@logbuddy/engine';
import { createRedactor } from '@logbuddy/notify';
import { addCounts, type Notification, noCounts } from '@logbuddy/protocol';
import { Reader } from '@logbuddy/reader';
import { loadDraft, type Subject } from './draft.ts';
import { pastedFormat } from './explain.ts';
import { type RecentChunk, sourceOf } from './recent.ts';

const SHOWN = { notifications: 50, lines: 10, characters: 2000 };

export interface Backtest {
  read: number;
  parseFailures: number;
  /** The event times of the first and the newest entry. */
  from?: string;
  to?: string;
  /** Each with its newest matching lines. */
  rules: { name: string; matches: number; logs: string[] }[];
  /** How many notifications there would be, and the newest of them, newest first. */
  total: number;
  notifications: Notification[];
  warnings: string[];
}

export interface BacktestRequest extends Subject {
  draft: string;
  /** `recent` is a list of `RecentChunk`, as JSON. */
  log: { lines: string } | { recent: string };
}

function chunksOf({ log }: BacktestRequest): RecentChunk[] {
  if ('recent' in log) return JSON.parse(log.recent);
  return [{ part: 'lines', bytes: Buffer.from(log.lines).toString('base64'), fields: {} }];
}

/** Replays a log through a draft, with the reader and the engine of the services. Secrets are masked as in delivery. */
export async function backtest(request: BacktestRequest): Promise<Backtest> {
  const { source, rules, warnings } = loadDraft(request.draft, request);
  const { spec, job } = compileSource(source, rules);
  if ('lines' in request.log) job.logFormat = pastedFormat(request.log.lines, job.logFormat);
  job.schedule = { delayAfterStartUpMillis: 0, intervalsMillis: [] };
  const { fields } = job.plan;
  if (!fields.includes('plainText')) fields.push('plainText');
  const lineAt = fields.indexOf('plainText');
  const used = new Map(
    [...spec.counted, ...spec.alerts.flatMap((alert) => alert.rules)].map((rule) => [rule.name, rule]),
  );
  const tried = [...used].map(([name, { check }]) => ({
    name,
    holds: compileCheck(check, fields),
    matches: 0,
    entries: [] as Entry[],
  }));

  const engine = new Replay(spec);
  const counts = noCounts();
  const times = { from: Infinity, to: -Infinity };
  let [total, newest] = [0, [] as Notification[]];
  const take = (notifications: Notification[]) => {
    total += notifications.length;
    newest = newest.concat(notifications).slice(-SHOWN.notifications);
  };
  // With no filter, the counts and times are those of every record.
  const options = { finite: true, bell: new Bell(), plain: true };
  const reader = await Reader.open(sourceOf(chunksOf(request)), job, {}, options);
  const { signal } = new AbortController();
  for (let epoch = await reader.next(signal); epoch; epoch = await reader.next(signal)) {
    addCounts(counts, epoch.counts);
    times.from = Math.min(times.from, epoch.firstTime ?? Infinity);
    times.to = Math.max(times.to, epoch.newestTime ?? -Infinity);
    for (const rule of tried) {
      const matches = epoch.entries.filter((entry) => rule.holds(entry));
      rule.matches += matches.length;
      rule.entries = rule.entries.concat(matches).slice(-SHOWN.lines);
    }
    take(engine.judge(epoch));
  }
  take(engine.finish());

  const redactor = createRedactor(request.app.redact, request.app.redactExcept);
  const valueFields = new Map(spec.alerts.map((alert) => [alert.alertName, (alert as { field?: string }).field]));
  // In a table's row no key stands beside a secret, so the redactor is given each value with its field's name.
  const shownLine = ({ values }: Entry) => {
    const pairs = fields.map((name, at): [string, unknown] => [name, values[at]]);
    return redactor.line(values[lineAt]!, pairs).slice(0, SHOWN.characters).toWellFormed();
  };
  return {
    read: counts.read,
    parseFailures: counts.parseFailures,
    from: iso(times.from),
    to: iso(times.to),
    rules: tried.map(({ name, matches, entries }) => ({ name, matches, logs: entries.map(shownLine) })),
    total,
    notifications: newest.reverse().map((one) => redactor.notification(one, valueFields.get(one.alertName))),
    warnings,
  };
}
