import { hash } from 'node:crypto';
import { detach, groupBy, iso } from '@logbuddy/base';
import { CONTEXT_REQUEST, type Notification } from '@logbuddy/protocol';
import { requestOf } from './context.ts';
import { groupOf } from './group-key.ts';
import type { Match } from './match.ts';
import { shownLine } from './sample.ts';
import type { AlertSpec } from './types/common.ts';
import type { Finding } from './types/type.ts';
import { describeGroup, oneLine, render, templatesOf } from './wording.ts';

export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/** The `key` that all notifications of one group of one alert share. */
export function notificationKeyOf(source: string, alert: AlertSpec, group: Notification['group']): string {
  return digest(source, alert.key, group);
}

/** Returns a function that finds which of these alerts a notification is of. Some may share a name. */
export function alertFinder(alerts: AlertSpec[]): (notification: Notification) => AlertSpec | undefined {
  const byName = groupBy(alerts, ({ alertName }) => alertName);
  return ({ alertName, dataSource, group, key }) =>
    byName
      .get(alertName)
      ?.find((alert, _, all) => all.length === 1 || notificationKeyOf(dataSource, alert, group) === key);
}

/** What is taken off a finding's times, to give those that its lines have. */
export function offsetOf({ offset, newest }: Finding, skew: number): number {
  return offset ?? (newest ? (newest.offset ?? 0) : skew);
}

/** A finding as a notification, still without its `id`. It shares no memory with the epoch's batch. */
export function compose(
  source: string,
  alert: AlertSpec,
  status: Notification['status'],
  key: string,
  suppressed: number,
  finding: Finding,
  skew: number,
): Notification {
  const { time, summary, retired, evidence, newest, details } = finding;
  const { backfill = newest?.backfill } = finding;
  const offset = offsetOf(finding, skew);
  const group = status === 'report' ? {} : groupOf(key, alert.groupBy);
  const where = describeGroup(group);
  const notification: Notification = {
    id: '',
    key: notificationKeyOf(source, alert, group),
    status,
    type: alert.type,
    alertName: alert.alertName,
    dataSource: source,
    severity: alert.severity,
    summary: where ? `${summary} (${where})` : summary,
    labels: {},
    group,
    timestamp: iso(time - offset)!,
    suppressed,
    data: evidence.map(({ rule, time, count, samples }) => ({
      ruleName: rule,
      timestamp: iso(time - offset)!,
      count,
      logs: alert.includeLogs ? samples.flatMap((one) => (one?.line === undefined ? [] : shownLine(one.line))) : [],
    })),
    ...details,
  };
  if (backfill) notification.backfill = true;
  if (alert.context && status === 'firing') {
    // A `count` gives the match that completed it. Any other type's deciding line is one of its first rule.
    const rule = alert.rules[(newest as Partial<Match> | undefined)?.rules?.[0] ?? 0];
    const samples = [newest, ...evidence.flatMap((item) => item.samples)];
    const request = requestOf(rule?.source ?? source, { sources: [source], ...alert.context }, samples);
    if (request) Object.assign(notification, { [CONTEXT_REQUEST]: request });
  }
  const count = evidence.reduce((sum, item) => sum + item.count, 0);
  const fill = (template: string) =>
    template.includes('{{')
      ? detach(render(template, Object.assign({ count, fields: newest?.fields }, notification)))
      : template;
  const fillEach = (templates: AlertSpec['labels']) => {
    const texts = { ...templates } as Record<string, string>;
    for (const name in texts) texts[name] = fill(String(texts[name]));
    return texts;
  };
  notification.labels = fillEach(alert.labels);
  if (alert.summary !== undefined) {
    const text = fill(oneLine(alert.summary));
    notification.summary = retired ? `${text} (${summary})` : text;
  }
  if (alert.annotations) notification.annotations = fillEach(alert.annotations);
  const filled = templatesOf({ labels: alert.labels, annotations: alert.annotations }).map(([path]) => path.join('.'));
  if (filled.length > 0) notification.filled = filled;
  notification.summary = detach(notification.summary);
  return notification;
}
