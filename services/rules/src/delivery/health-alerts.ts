import type { Notification } from '@logbuddy/engine';
import { fingerprint, HEALTH_ALERT } from '@logbuddy/notify';
import type { Problem } from './health.ts';

/** Turns problems that last into `logbuddy-health` notifications, and resolves them. */
export class HealthAlerts {
  #since = new Map<string, number>();
  #firing: Map<string, Notification>;

  /** `firing` are those that an earlier run left. */
  constructor(firing: Notification[]) {
    this.#firing = new Map(firing.map((notification) => [notification.key, notification]));
  }

  get anyFiring(): boolean {
    return this.#firing.size > 0;
  }

  /** What is to be sent now. Until `recorded` is told of a firing, it comes again, under the same id. */
  judge(problems: Problem[], now: number): Notification[] {
    const byKey = new Map(
      problems.map((problem) => [fingerprint(JSON.stringify([HEALTH_ALERT, problem.source, problem.group])), problem]),
    );
    const news: Notification[] = [];
    for (const key of this.#since.keys()) if (!byKey.get(key)?.holds) this.#since.delete(key);
    for (const [key, problem] of byKey) {
      if (!problem.holds) continue;
      const since = this.#since.get(key) ?? now;
      this.#since.set(key, since);
      if (!this.#firing.has(key) && now - since >= problem.forMillis)
        news.push(firingOf(key, problem, since + problem.forMillis));
    }
    for (const [key, firing] of this.#firing) {
      if (!byKey.has(key) || byKey.get(key)!.holds === false) news.push(resolveOf(firing, now));
    }
    return news;
  }

  recorded(notifications: Notification[]): void {
    for (const notification of notifications) {
      if (notification.status === 'firing') this.#firing.set(notification.key, notification);
      else this.#firing.delete(notification.key);
    }
  }
}

function firingOf(key: string, { source, group, severity, summary }: Problem, time: number): Notification {
  return {
    id: fingerprint(`${key} ${time}`),
    key,
    status: 'firing',
    type: 'health',
    alertName: HEALTH_ALERT,
    dataSource: source,
    severity,
    summary,
    labels: {},
    group,
    timestamp: new Date(time).toISOString(),
    suppressed: 0,
    data: [],
  };
}

function resolveOf({ silenced, ...firing }: Notification & { silenced?: true }, now: number): Notification {
  const summary = `Over: ${firing.summary.split('. ')[0]}`;
  return {
    ...firing,
    id: fingerprint(`resolved ${firing.id}`),
    status: 'resolved',
    summary,
    timestamp: new Date(now).toISOString(),
  };
}
