// Compiles the rule files of Loki's ruler for one source, to the alerts and pipelines that a config could also spell out.
import { hash } from 'node:crypto';
import { asLiteral, isObject } from '@logbuddy/base';
import type { Pipeline } from '@logbuddy/parse';
import { type ImportedAlert, type ImportedRules, lineFinder, type RuleDocument, RuleFault } from '@logbuddy/rule-files';
import { compileCondition } from './condition.ts';
import { millisOf } from './durations.ts';
import type { LokiSettings } from './settings.ts';
import { inAnnotation, templateOf } from './templates.ts';

type Mapping = Readonly<Record<string, unknown>>;

const SEVERITIES = new Map(
  Object.entries({
    critical: ['critical', 'crit', 'page', 'fatal', 'emergency'],
    warning: ['warning', 'warn', 'medium'],
    info: ['info', 'low', 'none'],
  }).flatMap(([severity, names]) => names.map((name) => [name, severity])),
);
const RULE_KEYS = ['alert', 'expr', 'for', 'keep_firing_for', 'labels', 'annotations'];

/** `takesLabels`: the source's lines can come with stream labels of their own. */
export function compileLoki(documents: RuleDocument[], settings: LokiSettings, takesLabels: boolean): ImportedRules {
  const imported: ImportedRules = { alerts: [], leftOut: [], labels: settings.labels };
  const uses = new Map<string, number>();
  for (const document of documents) {
    const { file, line, value } = document;
    const lineOf = lineFinder(document);
    // Loki's operator has the groups under `spec`.
    const [{ groups }, path] = isObject(value.spec) ? [value.spec, ['spec', 'groups']] : [value, ['groups']];
    if (!Array.isArray(groups)) imported.leftOut.push({ file, line, reason: 'it has no list of "groups"' });
    for (const [g, group] of Array.isArray(groups) ? groups.entries() : []) {
      const rules = isObject(group) ? (group.rules ?? []) : undefined;
      if (!Array.isArray(rules))
        imported.leftOut.push({ file, line: lineOf(...path, g), reason: 'a group has no list of "rules"' });
      for (const [r, rule] of Array.isArray(rules) ? rules.entries() : []) {
        const name = isObject(rule) ? (rule.alert ?? rule.record) : undefined;
        const origin = {
          file,
          line: lineOf(...path, g, 'rules', r),
          rule: typeof name === 'string' ? name : undefined,
        };
        try {
          const compiled = compileRule(rule, group, settings, takesLabels);
          const key = keyOf(compiled.alert, group);
          const count = 1 + (uses.get(key) ?? 0);
          uses.set(key, count);
          imported.alerts.push({ ...origin, key: count === 1 ? key : `${key}.${count}`, ...compiled });
        } catch (error) {
          if (!(error instanceof RuleFault)) throw error;
          imported.leftOut.push({ ...origin, reason: error.message });
        }
      }
    }
  }
  return imported;
}

/** Rules often share a name. As in Loki, a rule keeps its state while its group, name and labels stay the same. */
function keyOf({ alertName, labels }: ImportedAlert['alert'], group: Mapping): string {
  const identity = JSON.stringify([group.name, Object.entries(labels as Mapping).sort()]);
  return `${alertName}-${hash('sha256', identity).slice(0, 8)}`;
}

/** What `read` makes of a key's text. A fault names the key. */
function textAt<T>(mapping: Mapping, key: string, read: (text: string) => T): T | undefined {
  const text = mapping[key] ?? undefined;
  if (text === undefined || text === '') return undefined;
  if (typeof text !== 'string') throw new RuleFault(`${key}: it must be text`);
  try {
    return read(text);
  } catch (error) {
    throw error instanceof RuleFault ? new RuleFault(`${key}: ${error.message}`) : error;
  }
}

function templatesAt(mapping: Mapping, key: string, warn: (message: string) => void): Record<string, string> {
  const texts = mapping[key] || {};
  if (!isObject(texts)) throw new RuleFault(`${key}: it must be keys and values`);
  const pairs = Object.keys(texts).map((name) => {
    const text = textAt(texts, name, String) ?? '';
    try {
      return [name, templateOf(text, inAnnotation)];
    } catch (error) {
      if (!(error instanceof RuleFault)) throw error;
      warn(`${key}.${name} stays as text: ${error.message}`);
      return [name, asLiteral(text)];
    }
  });
  return Object.fromEntries(pairs.filter(([, template]) => template !== ''));
}

function compileRule(
  rule: unknown,
  group: Mapping,
  settings: LokiSettings,
  takesLabels: boolean,
): Pick<ImportedAlert, 'alert' | 'warnings'> & { pipelines: Record<string, Pipeline> } {
  if (!isObject(rule)) throw new RuleFault('a rule must be keys and values');
  if (rule.record) throw new RuleFault('it is a recording rule, and LogBuddy stores no series');
  const alertName = textAt(rule, 'alert', String);
  if (alertName === undefined) throw new RuleFault('it needs "alert"');
  if (/\p{Cc}/u.test(alertName) || alertName === '__proto__') throw new RuleFault('alert: it cannot be used as a name');
  const warnings = new Set<string>();
  const warn = (message: string) => void warnings.add(message);
  for (const key of Object.keys(rule))
    if (!RULE_KEYS.includes(key)) warn(`"${key}" is no key of a rule, and has no effect`);
  if (Number(group.limit) > 0) warn('a group\'s "limit" has no effect: see maxGroups');

  const everyMillis = textAt(group, 'interval', millisOf) || settings.intervalMillis;
  if (everyMillis < 1000) throw new RuleFault('interval: it must be 1s or more');
  const onlyLabels = takesLabels ? undefined : settings.labels;
  const condition = textAt(rule, 'expr', (expr) => compileCondition(expr, { everyMillis, onlyLabels, warn }));
  if (!condition) throw new RuleFault('it needs "expr"');
  const labels = { ...templatesAt(group, 'labels', warn), ...templatesAt(rule, 'labels', warn) };
  const { summary, ...annotations } = templatesAt(rule, 'annotations', warn);
  const alert = {
    ...condition.keys,
    alertName,
    everyMillis,
    forMillis: textAt(rule, 'for', millisOf) ?? 0,
    keepFiringMillis: textAt(rule, 'keep_firing_for', millisOf) ?? 0,
    severity: SEVERITIES.get(labels.severity?.toLowerCase() ?? '') ?? 'error',
    labels,
    ...(summary && { summary }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
  return { alert, pipelines: condition.pipelines, warnings: [...warnings] };
}
