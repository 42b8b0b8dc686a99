// Tries draft rules and alerts on a log, and sends nothing.
import { iso, UserError } from '@logbuddy/base';
import { compileMatcher, type Entry } from '@logbuddy/checks';
import { compileSource, contextSources } from '@logbuddy/config';
import { withContext } from '@logbuddy/context';
import { type EngineSpec, involvedIn, LinkedReplay } from '@logbuddy/engine';
import { createRedactor } from '@logbuddy/notify';
import type { Epoch, Job, Notification } from '@logbuddy/protocol';
import { loadDraft, type Subject } from './draft.ts';
import { pastedFormat } from './explain.ts';
import { maskEntries } from './masked-entries.ts';
import { completeFrom } from './period.ts';
import { allEpochsOf, contextLogOf, EVERY_RECORD, type RecentLog } from './recent.ts';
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

/** Pasted `lines`, or a `RecentLog` as JSON. `until` is the event time up to which the source has had no further record. */
type GivenLog = { lines: string; until?: undefined } | { recent: string; until?: number };

export interface BacktestRequest extends Subject {
  draft: string;
  log: GivenLog;
  /** The logs of the sources that `otherSources` names, by name. */
  otherLogs?: Record<string, GivenLog>;
  /** The draft is matched against the lines as they were written, as it will be once it is in the config. */
  unmasked?: boolean;
}

/** The other sources whose logs a back-test of the draft reads. It can do without one that only gives context. */
export function otherSources(request: Subject & { draft: string }): { name: string; isNeeded: boolean }[] {
  const { source, sources } = loadDraft(request.draft, request);
  const needed = involvedIn([source.name], sources).sources;
  const all = new Set([...needed, ...contextSources([source])]);
  return [...all].slice(1).flatMap((name) => (sources.has(name) ? { name, isNeeded: needed.includes(name) } : []));
}

function logOf(log: GivenLog): RecentLog {
  if ('recent' in log) return JSON.parse(log.recent);
  return { chunks: [{ part: 'lines', bytes: Buffer.from(log.lines).toString('base64'), fields: {} }] };
}

/** A back-test reads every record, so that the counts and times are those of the period. */
function everyRecordOf(job: Job): Job {
  const fields = [...new Set([...job.plan.fields, 'parseError', ...fieldsToShow(job.logFormat)])];
  return { ...job, plan: { fields, checks: [EVERY_RECORD], ticks: true } };
}

/** Counts each rule's matches, and keeps the newest. */
function matchesOf({ counted, alerts, exports = [] }: EngineSpec, fields: string[]) {
  const exported = exports.flatMap(({ rules }) => rules.map(({ rule }) => rule));
  const all = [...counted, ...alerts.flatMap(({ rules }) => rules), ...exported];
  const used = new Map(all.map(({ name, check }) => [name, check]));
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
  const { source, sources, tried, rules, warnings } = loadDraft(request.draft, request);
  const involved = involvedIn([source.name], sources);
  const inputs = involved.sources.map((name) => {
    const given = name === source.name ? request.log : request.otherLogs?.[name];
    if (!given) throw new UserError(`the draft also needs the lines of ${name}`);
    const { spec, job } = compileSource(sources.get(name)!, rules);
    if ('lines' in given) job.logFormat = pastedFormat(given.lines, job.logFormat);
    return { spec, job, log: logOf(given), until: given.until ?? -Infinity };
  });
  const { spec, job, log } = inputs[0]!;
  let start = -Infinity;
  for (const one of inputs) start = Math.max(start, await completeFrom(one.log, one.job, inputs.length === 1));
  const { fields } = everyRecordOf(job).plan;
  const errorAt = fields.indexOf('parseError');

  const redactor = createRedactor(request.app.redact, request.app.redactExcept);
  let masked = 0;
  const replay = new LinkedReplay(inputs, involved.derived);
  const matches = matchesOf(spec, fields);
  const seen = { read: 0, parseFailures: 0, from: Infinity, to: -Infinity };
  let [total, newest] = [0, [] as Notification[]];
  const take = (all: Notification[]) => {
    const notifications = all.filter((one) => one.dataSource === source.name && tried.includes(one.alertName));
    total += notifications.length;
    newest = newest.concat(notifications).slice(-SHOWN.notifications);
  };
  async function* periodOf(input: (typeof inputs)[number]): AsyncGenerator<Epoch> {
    const isOwn = input.spec === spec;
    let hasBegun = false;
    const reading = everyRecordOf(input.job);
    const epochs = await allEpochsOf(input.log.chunks, reading);
    const all = epochs.flatMap(({ entries }) => entries);
    if (!request.unmasked) masked += maskEntries(all, reading.plan.fields, redactor);
    for (const epoch of epochs) {
      const entries = epoch.entries.filter(({ time }) => time >= start);
      hasBegun ||= entries.length > 0;
      if (!hasBegun) continue;
      const firstTime = (epoch.firstTime ?? start) < start ? entries[0]?.time : epoch.firstTime;
      seen.read += entries.length;
      seen.from = Math.min(seen.from, firstTime ?? Infinity);
      seen.to = Math.max(seen.to, epoch.newestTime ?? -Infinity);
      for (const entry of isOwn ? entries : []) {
        if (entry.values[errorAt] !== undefined) seen.parseFailures++;
        matches.take(entry);
      }
      yield { ...epoch, entries, firstTime };
    }
  }
  await replay.judgeAll(new Map(inputs.map((input) => [input.spec.source, periodOf(input)])), take);
  const until = Math.min(...inputs.map((input) => input.until));
  const isQuietSince = seen.to > -Infinity && until > seen.to;
  take(replay.finish(isQuietSince ? until : undefined));

  newest = await withContext(newest, (name) => {
    const input = inputs.find((one) => one.spec.source === name);
    if (input) return contextLogOf(input.log.chunks, input.job);
    const [given, other] = [request.otherLogs?.[name], sources.get(name)];
    return given && other && contextLogOf(logOf(given).chunks, other);
  });

  const caveats = [
    log.moreFiles && `The source has too many files, so ${log.moreFiles} of them are left out.`,
    masked &&
      `Secrets were masked in ${masked} of the records before the draft was tried. Only an admin's draft sees them.`,
  ];
  const valueFields = new Map(spec.alerts.map((alert) => [alert.alertName, (alert as { field?: string }).field]));
  return {
    ...seen,
    from: iso(start > -Infinity ? start : seen.from),
    to: iso(isQuietSince ? until : seen.to),
    rules: matches.rules.map(({ entries, ...rule }) => ({ ...rule, logs: shownLines(entries, fields, redactor) })),
    alerts: tried,
    total,
    notifications: newest.reverse().map((one) => redactor.notification(one, valueFields.get(one.alertName))),
    warnings,
    caveats: caveats.flatMap((text) => text || []),
  };
}
