// Tries draft rules and alerts on a log, and sends nothing.
import { iso } from '@logbuddy/base';
import { compileMatcher, type Entry } from '@logbuddy/checks';
import { compileSource } from '@logbuddy/config';
import { type EngineSpec, Replay } from '@logbuddy/engine';
import { createRedactor } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import { loadDraft, type Subject } from './draft.ts';
import { pastedFormat } from './explain.ts';
import { completeFrom } from './period.ts';
import { EVERY_RECORD, epochsOf, type RecentLog } from './recent.ts';
import { fieldsToShow, shownLines } from './shown-lines.ts';

const SHOWN = { notifications: 50, lines: 10 };

export interface Backtest {
  read: number;
  parseFailures: number;
  /** The period that was judged, in event time. */
  from?: string;
  to?: string;
  /** Each with its newest matching lines. */
  rules: { name: string; matches: number; logs: string[] }[];
  /** The names of the alerts that were tried. */
  alerts: string[];
  /** How many notifications there would be, and the newest of them, newest first. */
  total: number;
  notifications: Notification[];
  /** What is wrong with the draft, and why the result may differ from that of a replay. */
  warnings: string[];
  caveats: string[];
}

export interface BacktestRequest extends Subject {
  draft: string;
  /** `recent` is a `RecentLog`, as JSON. The source is known to have had nothing more up to `until`. */
  log: { lines: string; until?: undefined } | { recent: string; until?: number };
}

function logOf({ log }: BacktestRequest): RecentLog {
  if ('recent' in log) return JSON.parse(log.recent);
  return { chunks: [{ part: 'lines', bytes: Buffer.from(log.lines).toString('base64'), fields: {} }] };
}

/** Counts each rule's matches, and keeps the newest. */
function matchesOf({ counted, alerts }: EngineSpec, fields: string[]) {
  const used = new Map([...counted, ...alerts.flatMap(({ rules }) => rules)].map(({ name, check }) => [name, check]));
  const rules = [...used.keys()].map((name) => ({ name, matches: 0, entries: [] as Entry[] }));
  const matcher = compileMatcher([...used.values()], fields);
  function take(entry: Entry): void {
    for (const rule of matcher(entry).map((place) => rules[place]!)) {
      rule.matches++;
      if (rule.entries.push(entry) > SHOWN.lines) rule.entries.shift();
    }
  }
  return { rules, take };
}

/** Replays a log through a draft, with the reader and the engine of the services. Secrets are masked as in delivery. */
export async function backtest(request: BacktestRequest): Promise<Backtest> {
  const { source, rules, warnings } = loadDraft(request.draft, request);
  const { spec, job } = compileSource(source, rules);
  if ('lines' in request.log) job.logFormat = pastedFormat(request.log.lines, job.logFormat);
  const log = logOf(request);
  const start = await completeFrom(log, job);
  // Every record is read, so that the counts and times are those of the period.
  const fields = [...new Set([...job.plan.fields, 'parseError', ...fieldsToShow(job.logFormat)])];
  const plan = { fields, checks: [EVERY_RECORD], ticks: true };
  const errorAt = fields.indexOf('parseError');

  const replay = new Replay(spec);
  const matches = matchesOf(spec, fields);
  const seen = { read: 0, parseFailures: 0, from: Infinity, to: -Infinity };
  let [total, newest] = [0, [] as Notification[]];
  const take = (notifications: Notification[]) => {
    total += notifications.length;
    newest = newest.concat(notifications).slice(-SHOWN.notifications);
  };
  for await (const epoch of epochsOf(log.chunks, { ...job, plan })) {
    const entries = epoch.entries.filter(({ time }) => time >= start);
    if (seen.read + entries.length === 0) continue;
    const firstTime = (epoch.firstTime ?? start) < start ? entries[0]?.time : epoch.firstTime;
    seen.read += entries.length;
    seen.from = Math.min(seen.from, firstTime ?? Infinity);
    seen.to = Math.max(seen.to, epoch.newestTime ?? -Infinity);
    for (const entry of entries) {
      if (entry.values[errorAt] !== undefined) seen.parseFailures++;
      matches.take(entry);
    }
    take(replay.judge({ ...epoch, entries, firstTime }));
  }
  const { until = -Infinity } = request.log;
  const isQuietSince = seen.to > -Infinity && until > seen.to;
  take(replay.finish(isQuietSince ? until : undefined));

  const redactor = createRedactor(request.app.redact, request.app.redactExcept);
  const valueFields = new Map(spec.alerts.map((alert) => [alert.alertName, (alert as { field?: string }).field]));
  return {
    ...seen,
    from: iso(start > -Infinity ? start : seen.from),
    to: iso(isQuietSince ? until : seen.to),
    rules: matches.rules.map(({ entries, ...rule }) => ({ ...rule, logs: shownLines(entries, fields, redactor) })),
    alerts: spec.alerts.map(({ alertName }) => alertName),
    total,
    notifications: newest.reverse().map((one) => redactor.notification(one, valueFields.get(one.alertName))),
    warnings,
    caveats: log.moreFiles ? [`The source has too many files, so ${log.moreFiles} of them are left out.`] : [],
  };
}
