// What can be wrong with LogBuddy itself, as a function of what it sees.

import { isDeepStrictEqual } from 'node:util';
import { HEALTH_ALERT, HEALTH_SOURCE } from '@logbuddy/notify';
import type { Severity, SourceHealth } from '@logbuddy/protocol';
import { capabilitiesOf } from '@logbuddy/sources';
import type { BlockedAlert } from '../derived/stream-reader.ts';
import type { Outbox } from '../store/outbox.ts';

const MINUTE = 60_000;
/** Fewer records than this say nothing of the format. */
const LEAST_RECORDS = 5;

export interface Totals {
  read: number;
  parsed: number;
  parseFailures: number;
  droppedGroups: number;
  droppedWaits: number;
  skippedChecks: number;
  unjudged: number;
}

export interface SourceSnapshot extends Pick<SourceHealth, 'state' | 'error' | 'lag' | 'fields'> {
  name: string;
  platform?: string;
  totals: Totals;
  parseFailure?: string;
  /** The part that most recently had late entries. */
  latePart?: string;
  lost?: { reason: string; at: number };
  blocked?: BlockedAlert;
}

/** The state of the rule service at one moment, from which its problems are worked out. */
export interface HealthSnapshot {
  sources: SourceSnapshot[];
  /** LogBuddy is asleep, and the sleep has no end set. */
  asleep: boolean;
  /** Why the last reload failed; empty if it did not. */
  reloadFaults: string[];
  deadLetters: Awaited<ReturnType<Outbox['deadLetters']>>;
  failingEndpoints: { endpoint: string; since: number; reason: string }[];
}

/** Something that may be wrong with LogBuddy. The alert of a problem that is no longer listed is resolved. */
export interface Problem {
  source: string;
  group: { problem: string; endpoint?: string };
  /** Undefined where it is not known, as just after a start: its alert then stays as it is. */
  holds: boolean | undefined;
  /** It raises an alert once it has held for this long. */
  forMillis: number;
  severity: Severity;
  summary: string;
}

/** Keeps each source's totals of the last five minutes. */
export class Health {
  #samples = new Map<string, { at: number; totals: Totals }[]>();

  problems(snapshot: HealthSnapshot, now: number): Problem[] {
    const problems = snapshot.sources.flatMap((source) => [
      ...stateProblems(source),
      levelProblem(source),
      ...this.#inputProblems(source, now),
    ]);
    const summary = 'LogBuddy is asleep with no end set, and ignores every line. Call /api/control-panel/wake';
    problems.push({
      source: HEALTH_SOURCE,
      group: { problem: 'asleep' },
      holds: snapshot.asleep,
      forMillis: 10 * MINUTE,
      severity: 'warning',
      summary,
    });
    return [...problems, reloadProblem(snapshot), ...deliveryProblems(snapshot, now)];
  }

  #inputProblems(source: SourceSnapshot, now: number): Problem[] {
    const { name, platform, totals, parseFailure, latePart, lost, state, lag, blocked } = source;
    const samples = this.#samples.get(name) ?? [];
    if (!isDeepStrictEqual(samples.at(-1)?.totals, totals)) samples.push({ at: now, totals });
    while (samples[1] && samples[1].at <= now - 6 * MINUTE) samples.shift();
    this.#samples.set(name, samples);
    const within = (millis: number) => {
      const start = samples.findLast(({ at }) => at <= now - millis);
      const count = (what: keyof Totals) => totals[what] - (start ?? samples[0]!).totals[what];
      // A window that began before this process did can show a problem, but not its end.
      return { count, isWhole: start !== undefined, verdict: (holds: boolean) => holds || (start ? false : undefined) };
    };
    const [minute, five] = [within(MINUTE), within(5 * MINUTE)];
    const [parsed, failures] = [minute.count('parsed'), minute.count('parseFailures')];
    const isMostlyBad = failures > parsed / 2;
    const of = (problem: string) => ({ source: name, group: { problem }, forMillis: 0, severity: 'warning' as const });
    return [
      {
        ...of('unparseable'),
        // Only lines that can be read show that the format is right again.
        holds: parsed === 0 || (isMostlyBad && minute.count('read') < LEAST_RECORDS) ? undefined : isMostlyBad,
        severity: 'error',
        summary: `Most lines of source "${name}" cannot be parsed${parseFailure ? ` (${parseFailure})` : ''}. Mend its logFormat; "logbuddy parse" shows what it reads`,
      },
      {
        ...of('data-loss'),
        holds: lost !== undefined && now - lost.at < 10 * MINUTE,
        severity: 'error',
        summary: `Source "${name}" has missed records: ${lost?.reason}. ${lossAdvice(platform)}`,
      },
      {
        ...of('late'),
        holds: five.verdict(five.count('unjudged') > 0),
        summary: `Source "${name}" has matches${latePart ? ` from ${latePart}` : ''} that came too late to be judged with the others of their time. Have them delivered sooner, or mend the sender's clock or time zone`,
      },
      {
        ...of('dropped-waits'),
        holds: five.verdict(five.count('droppedWaits') > 0),
        summary: `Source "${name}" may have lost lines, so its open follow_up waits were dropped. Check by hand on the jobs that were under way`,
      },
      {
        ...of('skipped-check'),
        holds: five.verdict(five.count('skippedChecks') > 0),
        summary: `An absence alert of source "${name}" was not judged at its time, as LogBuddy was asleep or down for most of its window. Check that one by hand`,
      },
      {
        ...of('stalled'),
        holds: state === 'running' && lag > 0 && minute.count('read') === 0 && minute.isWhole,
        forMillis: 10_000,
        severity: 'error',
        summary: `Source "${name}" is behind, and has read nothing for a minute. Look at its broker or storage, and at LogBuddy's log`,
      },
      {
        ...of('blocked-alert'),
        // After a start, a source needs five minutes to count as stalled again.
        holds: within(6 * MINUTE).verdict(blocked !== undefined),
        severity: 'error',
        summary: `Alert "${blocked?.alertName}" of source "${name}" cannot fire: it waits for source "${blocked?.waitsFor}", whose clock has stood for five minutes. Get that source read again, and the alert catches up`,
      },
      {
        ...of('dropped-groups'),
        holds: five.verdict(five.count('droppedGroups') > 0),
        summary: `An alert of source "${name}" has more groups than its maxGroups, and drops the idlest. Raise maxGroups, or group by fewer fields`,
      },
    ];
  }
}

/** A listener drops what it has no room for. Every other source loses what expires before it is read. */
function lossAdvice(platform?: string): string {
  return platform && capabilitiesOf(platform).dropsWhenFull
    ? 'Have them sent over a lasting TCP connection, where the sender waits, or give LogBuddy more CPU or a faster disk'
    : 'It goes on from the oldest that is left; keep them for longer, or set failOnDataLoss to stop instead';
}

/** Rules on the level never fire in a log where none is found. */
function levelProblem({ name, fields }: SourceSnapshot): Problem {
  const isUnseen = fields?.unseen.some(({ field }) => field === 'level');
  const sampled = fields?.sampled ?? 0;
  return {
    source: name,
    group: { problem: 'no-level' },
    holds: isUnseen && sampled < LEAST_RECORDS ? undefined : isUnseen,
    // A few lines with no level may be a banner, which the first entries soon follow.
    forMillis: sampled < 4 * LEAST_RECORDS ? MINUTE : 0,
    severity: 'error',
    summary: `Source "${name}" has rules on the level, and none of its entries has one. Set defaultFields.level, levels or levelRules in its logFormat; "logbuddy parse" shows what it reads`,
  };
}

function stateProblems({ name, state, error }: SourceSnapshot): Problem[] {
  const of = (problem: string, forMillis: number) => ({
    source: name,
    group: { problem },
    forMillis,
    severity: 'error' as const,
  });
  const isStarting = state === 'waiting' && !error;
  return [
    {
      ...of('failing', MINUTE),
      holds: state === 'waiting' ? undefined : state === 'failing',
      summary: `Source "${name}" is failing: ${error}. Mend that, and it goes on from where it was`,
    },
    {
      ...of('waiting', 10 * MINUTE),
      holds: isStarting ? undefined : state === 'waiting',
      summary: `Source "${name}" has nothing to read: ${error}. Check its pathInfo, and that the ingest service runs`,
    },
    {
      ...of('stopped', 10 * MINUTE),
      holds: state === 'waiting' ? undefined : state === 'stopped',
      severity: 'warning',
      summary: `Source "${name}" is stopped. Call /control-plane/start-query, or take it out of ds.conf`,
    },
  ];
}

function reloadProblem({ reloadFaults: [first, ...others] }: HealthSnapshot): Problem {
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  return {
    source: HEALTH_SOURCE,
    group: { problem: 'reload-failed' },
    holds: first !== undefined,
    forMillis: 0,
    severity: 'warning',
    summary: `The config was not reloaded, and the old one runs on (${first}${more}). Mend it and reload, since LogBuddy would not start with it`,
  };
}

function deliveryProblems({ deadLetters, failingEndpoints }: HealthSnapshot, now: number): Problem[] {
  const dead = new Map<string, HealthSnapshot['deadLetters'][number]>();
  // A health alert that cannot be delivered must not keep itself firing.
  for (const row of deadLetters.filter(({ alert }) => alert !== HEALTH_ALERT)) {
    const name = `${row.source}\n${row.endpoint}`;
    dead.set(name, { ...row, count: row.count + (dead.get(name)?.count ?? 0) });
  }
  const holding = { holds: true, forMillis: 0, severity: 'error' as const };
  return [
    ...[...dead.values()].map(({ source, endpoint, count, reason }) => ({
      ...holding,
      source,
      group: { problem: 'dead-letters', endpoint },
      summary: `Endpoint "${endpoint}" has ${count === 1 ? 'a dead letter' : `${count} dead letters`} (${reason}). Mend it, then POST /api/v1/deliveries/retry`,
    })),
    ...failingEndpoints
      .filter(({ since }) => now - since >= 10 * MINUTE)
      .map(({ endpoint, reason }) => ({
        ...holding,
        source: HEALTH_SOURCE,
        group: { problem: 'endpoint-failing', endpoint },
        summary: `Endpoint "${endpoint}" has taken nothing for ten minutes${reason && ` (${reason})`}. Its notifications wait; check its address and its service`,
      })),
  ];
}
