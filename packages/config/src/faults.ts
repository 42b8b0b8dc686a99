import { existsSync } from 'node:fs';
import { type Fault, suggestion, under } from '@logbuddy/base';
import { checkFaults, type Rule } from '@logbuddy/checks';
import { type Alert, alertFaults } from '@logbuddy/engine';
import { deliveryFaults, HEALTH_ALERT, HEALTH_SOURCE, settingsFaults, urlFaults } from '@logbuddy/notify';
import { logFormatFaults } from '@logbuddy/parse';
import { PLATFORMS } from '@logbuddy/sources';
import type { Path } from './document.ts';
import { columnFaults } from './lookups.ts';
import { ruleFilesOf } from './rule-formats.ts';
import { type AppConfig, alertsByName, type SourceConfig } from './schemas.ts';
import { tokenFaults } from './tokens.ts';

// What the schemas cannot say. Only values that fit their schema are looked at, so that one load finds every fault.

/** Whether the value at a path, relative to the one being checked, fits its schema. */
export type Fits = (...path: Path) => boolean;

/** What a source is checked against. */
export interface RestOfConfig {
  dir: string;
  /** Undefined where app.conf has faults of its own. */
  app: AppConfig | undefined;
  /** A rule with faults of its own is undefined. */
  rules: Record<string, Rule | undefined>;
  /** A file could not be read, so it is not known which rules exist. */
  incomplete: boolean;
  /** The alerts that composites name. */
  operands: ReadonlySet<Alert>;
}

export function appFaults(app: AppConfig): Fault[] {
  const faults = [...settingsFaults(app), ...under(['tokens'], tokenFaults(app.tokens))];
  for (const [key, file] of Object.entries(app.tls ?? {})) {
    if (!existsSync(file)) faults.push({ path: ['tls', key], message: `${file} does not exist` });
  }
  faults.push(...urlFaults(app.publicUrl, 'publicUrl'));
  // Its text is never repeated, since it may hold a password. With a socket, the host is empty.
  if (app.store && !(/^postgres(?:ql)?:\/\/[^#]*$/.test(app.store) && isStoreUrl(app.store))) {
    const message =
      'must be a URL such as postgres://user:password@host/database, with any of / ? # % in the password percent-encoded';
    faults.push({ path: ['store'], message });
  }
  return faults;
}

/** An @ after the host is the sign of a password that would be taken for a host or a database, and then shown. */
function isStoreUrl(text: string): boolean {
  const url = text.replace('@/', '@localhost/');
  return URL.canParse(url) && !/@/.test(new URL(url).pathname) && !/^[^@]*\?[^=]*@/.test(url);
}

/** A mistyped name sends an alert down a later route, and nobody notices until it fires. */
export function routeFaults({ routes }: AppConfig, sources: ReadonlyMap<string, SourceConfig>): Fault[] {
  if (routes.length === 0) return [];
  const alerts = [...sources.values()].flatMap((source) => [...alertsByName(source).keys()]);
  const kinds = [
    ['source', 'source', [...sources.keys(), HEALTH_SOURCE]],
    ['alertName', 'alert', [...alerts, HEALTH_ALERT]],
  ] as const;
  // The names of imported alerts are not known yet.
  const hasImports = [...sources.values()].some((source) => ruleFilesOf(source).length > 0);
  return routes.flatMap(({ match }, i) =>
    kinds.slice(0, hasImports ? 1 : 2).flatMap(([key, kind, known]) =>
      (match[key] ?? [])
        .filter((name) => !known.includes(name))
        .map((name) => ({
          path: ['routes', i, 'match', key],
          message: `no ${kind} is named "${name}"${suggestion(name, [...known])}`,
          warning: true,
        })),
    ),
  );
}

function nameFaults(key: string, given: string | undefined, name: string): Fault[] {
  if (/\p{Cc}/u.test(name) || name === '' || name === '__proto__')
    return [{ path: [], message: 'cannot be used as a name' }];
  return given === undefined || given === name ? [] : [{ path: [key], message: `must equal its key, "${name}"` }];
}

export function ruleFaults(name: string, rule: Rule): Fault[] {
  return [...nameFaults('ruleName', rule.ruleName, name), ...under(['check'], checkFaults(rule.check))];
}

export function sourceFaults(name: string, source: SourceConfig, fits: Fits, around: RestOfConfig): Fault[] {
  const faults = nameFaults('name', source.name, name);
  if (!source.pathInfo) faults.push({ path: [], message: 'needs "pathInfo" or "path"' });
  else if (fits('pathInfo')) {
    faults.push(...under(['pathInfo'], PLATFORMS[source.pathInfo.platform]!.prepare(source.pathInfo, around.dir)));
  }
  if (source.logFormat && fits('logFormat')) faults.push(...under(['logFormat'], logFormatFaults(source.logFormat)));
  if (around.incomplete) return faults;
  const known = Object.keys(around.rules);
  for (const [i, rule] of fits('requiredRules') ? source.requiredRules.entries() : []) {
    if (known.includes(rule)) continue;
    faults.push({ path: ['requiredRules', i], message: `no rule is named "${rule}"${suggestion(rule, known)}` });
  }
  for (const { key, shared } of ruleFilesOf(source)) {
    if (!around.app || !fits(key)) continue;
    const alert = { alertEndpoints: [], groupBy: [], labels: {}, ...shared } as Alert;
    const errors = deliveryFaults(name, key, alert, around.app).filter(({ warning }) => !warning);
    faults.push(...under([key], errors));
  }
  const earlier = new Set<string>();
  const keysByName = new Map<string, string>();
  for (const [key, alert] of Object.entries(source.alertData)) {
    if (!fits('alertData', key)) {
      earlier.add(key);
      continue;
    }
    const { alertName = key, groupBy } = alert;
    const found = [...nameFaults('alertName', undefined, key), ...alertFaults(alert, around.rules, earlier)];
    if (groupBy.length === 1 && groupBy[0]!.includes(',')) {
      const message = 'names one field with a comma in it: a list is written [a, b]';
      found.push({ path: ['groupBy'], message, warning: true });
    }
    if (fits('logFormat')) found.push(...columnFaults(alert, around.rules, source.logFormat));
    const namesake = keysByName.get(alertName);
    if (namesake === undefined) keysByName.set(alertName, key);
    else found.push({ path: [], message: `has the same alertName as "${namesake}"` });
    if (around.app && !alert.silent) {
      // An alert that feeds a composite need reach nobody, which is the one warning about the alert as a whole.
      const isExcused = ({ path, warning }: Fault) => warning && path.length === 0 && around.operands.has(alert);
      found.push(...deliveryFaults(name, alertName, alert, around.app).filter((fault) => !isExcused(fault)));
    }
    faults.push(...under(['alertData', key], found));
    earlier.add(key);
  }
  return faults;
}
