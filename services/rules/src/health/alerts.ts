import { fingerprint, HEALTH_ALERT } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import type { Problem } from './problems.ts';

/** Turns problems that last into `logbuddy-health` notifications, and resolves them. */
export class HealthAlerts {
  #since = new Map<string, number>();
  #firing: Map<string, Notification>;
  /** Alerts that may have been sent without being stored. Each gets a resolve, and does not prevent a new firing. */
  #doubtful = new Map<string, Notification>();

  /** `firing` are the alerts that an earlier run left open. For the `doubtful` sources it may have sent an unstored one. */
  constructor(firing: Notification[], doubtful: string[] = [], now = 0) {
    this.#firing = new Map(firing.map((notification) => [notification.key, notification]));
    for (const source of doubtful) {
      const summary = `Source "${source}" is failing: the rule service that sends was without the store for a minute or more`;
      const problem = { source, group: { problem: 'failing' }, severity: 'error', summary } as const;
      if (!this.#firing.has(keyOf(problem))) this.#doubtful.set(keyOf(problem), firingOf(keyOf(problem), problem, now));
    }
  }

  get anyDoubtful(): boolean {
    return this.#doubtful.size > 0;
  }

  get anyFiring(): boolean {
    return this.#firing.size > 0;
  }

  /** The notifications to send now. A firing is returned again, with the same id, until it is passed to `recorded`. */
  judge(problems: Problem[], now: number): Notification[] {
    // A key is a hash, and most problems are those of a source with nothing wrong.
    const alerted = new Set([...this.#firing.values(), ...this.#doubtful.values()].map(({ dataSource }) => dataSource));
    const relevant = problems.filter(({ holds, source }) => holds || alerted.has(source));
    const byKey = new Map(relevant.map((problem) => [keyOf(problem), problem]));
    const news: Notification[] = [];
    for (const key of this.#since.keys()) if (!byKey.get(key)?.holds) this.#since.delete(key);
    for (const [key, problem] of byKey) {
      if (!problem.holds) continue;
      const since = this.#since.get(key) ?? now;
      this.#since.set(key, since);
      if (!this.#firing.has(key) && now - since >= problem.forMillis)
        news.push(firingOf(key, problem, since + problem.forMillis));
    }
    for (const [key, firing] of [...this.#firing, ...this.#doubtful]) {
      if (!byKey.has(key) || byKey.get(key)!.holds === false) news.push(resolveOf(firing, now));
    }
    return news;
  }

  recorded(notifications: Notification[]): void {
    for (const notification of notifications) {
      this.#doubtful.delete(notification.key);
      if (notification.status === 'firing') this.#firing.set(notification.key, notification);
      else this.#firing.delete(notification.key);
    }
  }
}

type Subject = Omit<Problem, 'holds' | 'forMillis'>;

const keyOf = ({ source, group }: Subject) => fingerprint(JSON.stringify([HEALTH_ALERT, source, group]));

function firingOf(key: string, { source, group, severity, summary }: Subject, time: number): Notification {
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
