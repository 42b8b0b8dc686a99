import { alertsByName, type Config } from '@logbuddy/config';
import type { Alert } from '@logbuddy/engine';
import {
  type Endpoint,
  HEALTH_ALERT,
  MASK,
  matchingRoutes,
  type Routed,
  resolveEndpoint,
  routedOf,
} from '@logbuddy/notify';

/** One config's endpoints, and which of them a notification is for. */
export class Directory {
  readonly endpoints = new Map<string, Endpoint>();
  #config: Config;
  #ids = new Map<string, string>();
  #alerts = new Map<string, Map<string, Alert>>();

  constructor(config: Config) {
    const { app, sources } = config;
    this.#config = config;
    for (const source of sources.values()) this.#alerts.set(source.name, alertsByName(source));
    const references = [
      Object.keys(app.endpoints),
      app.healthEndpoints,
      ...app.routes.map((route) => route.endpoints),
      ...[...sources.values()].flatMap(({ alertData }) =>
        Object.values(alertData).map((alert) => alert.alertEndpoints),
      ),
    ];
    for (const reference of new Set(references.flat())) {
      const endpoint = resolveEndpoint(reference, app)!;
      this.#ids.set(reference, endpoint.id);
      this.endpoints.set(endpoint.id, endpoint);
    }
  }

  alertOf({ dataSource, alertName }: Pick<Routed, 'dataSource' | 'alertName'>): Alert | undefined {
    return this.#alerts.get(dataSource)?.get(alertName);
  }

  /** What routes see of a stored notification. Labels are the config's own text, so a masked one is read there again. */
  routedOfStored(stored: Routed): Routed {
    const own = this.alertOf(stored)?.labels;
    const labels = Object.entries(stored.labels).map(([name, shown]) => [
      name,
      shown.includes(MASK) ? String(own?.[name] ?? shown) : shown,
    ]);
    return { ...stored, labels: Object.fromEntries(labels), masked: true };
  }

  /** Endpoint ids. */
  route(subject: Routed): string[] {
    const references = subject.alertName === HEALTH_ALERT ? this.#forHealth(subject) : this.#forAlert(subject);
    return [...new Set(references)].map((reference) => this.#ids.get(reference)!);
  }

  #forAlert(subject: Routed): string[] {
    const own = this.alertOf(subject)?.alertEndpoints ?? [];
    return own.length > 0 ? own : matchingRoutes(this.#config.app.routes, subject).flatMap((route) => route.endpoints);
  }

  #forHealth(subject: Routed): string[] {
    const { healthEndpoints, routes } = this.#config.app;
    if (healthEndpoints.length > 0) return healthEndpoints;
    const taken = matchingRoutes(routes, subject);
    if (taken.length > 0) return taken.flatMap((route) => route.endpoints);
    const affected = [...this.#alerts].filter(
      ([source]) => source === subject.dataSource || !this.#alerts.has(subject.dataSource),
    );
    return affected.flatMap(([dataSource, alerts]) =>
      [...alerts].flatMap(([alertName, alert]) => this.#forAlert(routedOf(dataSource, alertName, alert))),
    );
  }
}
