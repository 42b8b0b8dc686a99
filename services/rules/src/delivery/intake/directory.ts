import { isDeepStrictEqual } from 'node:util';
import { type AlertsBySource, alertsBySource, type Config, type Inhibitor, inhibitorsNamed } from '@logbuddy/config';
import type { Alert, Escalation } from '@logbuddy/engine';
import {
  type Endpoint,
  HEALTH_ALERT,
  MASK,
  type Message,
  matchingRoutes,
  type Route,
  type Routed,
  resolveEndpoint,
  routedOf,
} from '@logbuddy/notify';
import type { Subject } from './subject.ts';

type Named = Pick<Routed, 'dataSource' | 'alertName'> & Partial<Pick<Routed, 'labels'>>;
/** A route, or an alert's own endpoints in the form of one. */
type Target = Pick<Route, 'endpoints' | 'escalate'>;

const referencesIn = ({ endpoints, escalate = [] }: Target) => [
  ...endpoints,
  ...escalate.flatMap((one) => one.endpoints),
];

/** Whether a notification of this alert can have these labels, which may be masked. */
function mayHaveLabels({ labels: own }: Alert, labels: Routed['labels']): boolean {
  const fits = ([name, written]: [string, unknown]) =>
    Object.hasOwn(labels, name) &&
    (labels[name] === String(written) || String(written).includes('{{') || labels[name]!.includes(MASK));
  return Object.keys(own).length === Object.keys(labels).length && Object.entries(own).every(fits);
}

/** Answers from one config where a notification goes, where it escalates to, and what inhibits it. */
export class Directory {
  /** By id. */
  readonly endpoints = new Map<string, Endpoint>();
  readonly publicUrl: string | undefined;
  /** Whether any alert or route has `escalate`. */
  readonly escalates: boolean;
  /** Whether any route tells firings from resolves. */
  readonly routesByStatus: boolean;
  #app: Config['app'];
  /** The endpoint's id for each name or URL in the config. */
  #ids = new Map<string, string>();
  #alerts: AlertsBySource;
  #inhibitors = new Map<Alert, Inhibitor[]>();

  constructor({ app, sources }: Config) {
    this.#app = app;
    this.#alerts = alertsBySource(sources);
    const targets: Target[] = [...app.routes];
    for (const [source, , alert] of this.#everyAlert()) {
      targets.push({ endpoints: alert.alertEndpoints, escalate: alert.escalate });
      const inhibitors = alert.inhibitedBy?.flatMap((reference) => inhibitorsNamed(reference, source, this.#alerts));
      if (inhibitors) this.#inhibitors.set(alert, inhibitors);
    }
    this.publicUrl = app.publicUrl;
    this.escalates = targets.some(({ escalate }) => escalate?.length);
    this.routesByStatus = app.routes.some(({ match }) => match.status);
    for (const reference of new Set([
      ...Object.keys(app.endpoints),
      ...app.healthEndpoints,
      ...targets.flatMap(referencesIn),
    ])) {
      const endpoint = resolveEndpoint(reference, app)!;
      this.#ids.set(reference, endpoint.id);
      this.endpoints.set(endpoint.id, endpoint);
    }
  }

  /** Of several alerts with one name, the first that the labels fit, or else the first. */
  alertOf(named: Named): Alert | undefined {
    const all = this.#namesakes(named);
    return (all.length > 1 && all.find((alert) => mayHaveLabels(alert, named.labels ?? {}))) || all[0];
  }

  /** False for an alert that a reload has removed. */
  knows(named: Named): boolean {
    return named.alertName === HEALTH_ALERT || this.alertOf(named) !== undefined;
  }

  inhibitorsOf(named: Named): Inhibitor[] | undefined {
    return this.#inhibitors.size > 0 ? this.#inhibitors.get(this.alertOf(named)!) : undefined;
  }

  /** The subject of a stored message. A masked label gets its value back from the config, unless it is a template there. */
  subjectOfStored(message: Message, at: number, hashes?: Subject['hashes']): Subject {
    const { dataSource, alertName, severity, group, status } = message;
    const own = this.alertOf(message)?.labels;
    const labels = Object.fromEntries(
      Object.entries(message.labels).map(([name, shown]) => [
        name,
        shown.includes(MASK) && !String(own?.[name]).includes('{{') ? String(own?.[name] ?? shown) : shown,
      ]),
    );
    return { dataSource, alertName, severity, labels, group, shown: message, status, at, hashes, masked: true };
  }

  /** The ids of the endpoints that are to get it. */
  route(subject: Routed): string[] {
    return this.#idsOf(this.#targetsOf(subject).flatMap(({ endpoints }) => endpoints));
  }

  /** The ids of the endpoints that may get it at any time, with any status, or by escalation. */
  mayReach(subject: Routed): string[] {
    return this.#idsOf(this.#targetsOf({ ...subject, at: undefined, status: undefined }).flatMap(referencesIn));
  }

  /** Its alert's `escalate` or, failing that, those of its routes. They have endpoint ids, and the earliest is first. */
  escalationsOf(subject: Routed): Escalation[] {
    if (!this.escalates) return [];
    const all = this.#targetsOf(subject).flatMap(({ escalate = [] }) => escalate);
    return [...new Set(all.map(({ afterMillis }) => afterMillis))]
      .sort((a, b) => a - b)
      .map((afterMillis) => ({
        afterMillis,
        endpoints: this.#idsOf(all.flatMap((one) => (one.afterMillis === afterMillis ? one.endpoints : []))),
      }));
  }

  /** False where an alert's deliveries to an endpoint certainly belong there, so that none of them need be read. */
  mayBeMisaddressed(endpoint: string, named: Named): boolean {
    if (!this.endpoints.has(endpoint) || named.alertName === HEALTH_ALERT) return true;
    return this.#namesakes(named).some(
      (alert) =>
        (alert.alertEndpoints.length === 0 && this.#app.routes.some(({ match }) => match.group)) ||
        !this.mayReach(routedOf(named.dataSource, named.alertName, alert)).includes(endpoint),
    );
  }

  /** Whether a delivery that was addressed under `earlier` may now belong to another endpoint. */
  reroutes(earlier: Directory): boolean {
    if ([...earlier.endpoints.keys()].some((id) => !this.endpoints.has(id))) return true;
    const [app, before] = [this.#app, earlier.#app];
    if (!isDeepStrictEqual([app.routes, app.healthEndpoints], [before.routes, before.healthEndpoints])) return true;
    return this.#everyAlert().some(([dataSource, alertName, alert]) => {
      const routed = routedOf(dataSource, alertName, alert);
      const old = earlier.alertOf(routed);
      const reached = old ? this.mayReach(routed) : [];
      return old && earlier.mayReach(routedOf(dataSource, alertName, old)).some((id) => !reached.includes(id));
    });
  }

  #namesakes({ dataSource, alertName }: Named): Alert[] {
    return this.#alerts.get(dataSource)?.get(alertName) ?? [];
  }

  #everyAlert(): [source: string, alertName: string, alert: Alert][] {
    return [...this.#alerts].flatMap(([source, alerts]) =>
      [...alerts].flatMap(([name, all]) => all.map((alert): [string, string, Alert] => [source, name, alert])),
    );
  }

  #idsOf(references: string[]): string[] {
    return (references.length > 1 ? [...new Set(references)] : references).map(
      (reference) => this.#ids.get(reference)!,
    );
  }

  #targetsOf(subject: Routed): Target[] {
    return subject.alertName === HEALTH_ALERT ? this.#forHealth(subject) : this.#forAlert(subject);
  }

  #forAlert(subject: Routed): Target[] {
    const { alertEndpoints = [], escalate } = this.alertOf(subject) ?? {};
    if (alertEndpoints.length > 0) return [{ endpoints: alertEndpoints, escalate }];
    const routes = matchingRoutes(this.#app.routes, subject);
    return escalate ? [{ endpoints: routes.flatMap(({ endpoints }) => endpoints), escalate }] : routes;
  }

  /** With no endpoints or route of its own, a health alert goes wherever the affected sources' alerts go. */
  #forHealth(subject: Routed): Target[] {
    const { healthEndpoints, routes } = this.#app;
    if (healthEndpoints.length > 0) return [{ endpoints: healthEndpoints }];
    const taken = matchingRoutes(routes, subject);
    if (taken.length > 0) return taken;
    const { dataSource, at, status } = subject;
    return this.#everyAlert()
      .filter(([source]) => source === dataSource || !this.#alerts.has(dataSource))
      .flatMap((named) => this.#forAlert({ ...routedOf(...named), at, status }))
      .map(({ endpoints }) => ({ endpoints }));
  }
}
