import { expect } from 'vitest';
import { test } from '../../../tests/support/index.ts';
import { loadConfig } from '../src/index.ts';

const error = { requiredRules: [{ check: { level: 'ERROR' } }], timeWindowMillis: '1m' };
const composite = (keys) => ({ source: 'api', type: 'composite', ...keys });

function load(lab, alerts, own = {}) {
  const names = ['web-1', 'web-2', 'api'];
  const sourceOf = (name) => [name, { path: 'a.log', logFormat: { logType: 'JSON' }, alertData: own[name] }];
  lab.write('conf.d/a.yaml', JSON.stringify({ dataSources: Object.fromEntries(names.map(sourceOf)), alerts }, null, 1));
  return loadConfig(lab.dir, { env: {}, sends: true });
}

const keysOf = ({ sources }) => [...sources.values()].map(({ alertData }) => Object.keys(alertData).join());

test('each source that an alert names gets one copy of it', ({ lab }) => {
  const config = load(lab, { a: { ...error, source: ['web-*', 'web-1'] }, b: { ...error, source: '*' } });
  expect(keysOf(config)).toEqual(['a,b', 'a,b', 'b']);
  expect(config.sources.get('web-1').alertData.a).not.toBe(config.sources.get('web-2').alertData.a);
});

test("an alert is turned off everywhere, or on one source, and a source's own word stands", ({ lab }) => {
  const alerts = { a: { ...error, source: '*' }, b: { ...error, source: '*', enabled: false } };
  const own = { 'web-2': { a: { enabled: false } }, api: { b: { enabled: true } } };
  expect(keysOf(load(lab, alerts, own))).toEqual(['a', '', 'b,a']);
});

test('an alert that is turned off inhibits nothing, and is no fault', ({ lab }) => {
  const alerts = { a: { ...error, source: 'api', inhibitedBy: 'b' }, b: { ...error, source: 'api', enabled: false } };
  expect(keysOf(load(lab, alerts))).toEqual(['', '', 'a']);
});

test('an alert that feeds a composite need reach nobody', ({ lab }) => {
  const { warnings } = load(lab, { a: { ...error, source: 'web-1' }, c: composite({ all: ['web-1/a'] }) });
  expect(warnings).toEqual([expect.stringContaining('alerts.c: reaches nobody')]);
});

test("a composite's template that names an entry's field gets a warning", ({ lab }) => {
  const { warnings } = load(lab, {
    a: { ...error, source: 'api' },
    c: composite({ all: ['a'], summary: '{{fields.x}}' }),
  });
  expect(warnings).toContainEqual(expect.stringContaining('a composite has no entry'));
});

const elsewhere = (source, more) => ({
  source: 'api',
  requiredRules: [{ check: { level: 'ERROR' }, source }],
  ...more,
});

test.for([
  [{ b: { ...error, source: ['api', 'wbe-*'] } }, /alerts.b.source: no source is named "wbe-\*"/],
  [{ b: { ...error, source: [] } }, /alerts.b: needs "source"/],
  [{ b: elsewhere('web1') }, /b.requiredRules.0.source: no source is named "web1".*"web-1"/],
  [{ b: elsewhere('web-1', { type: 'absence', timeWindowMillis: '1m' }) }, /only a count or follow_up/],
  [
    { b: elsewhere('web-1'), c: { source: 'api', requiredRules: [{ alert: 'b' }] } },
    /join the others with a composite/,
  ],
  [{ c: composite({ none: ['a'] }) }, /needs an alert under "all" or "any"/],
  [{ c: composite({ all: ['a'], ...error }) }, /takes no rules/],
  [{ c: composite({ all: ['a', 'aa'] }) }, /c.all.1: no alert is named "aa"/],
  [{ c: composite({ all: ['a'], source: 'web-1' }) }, /no alert is named "a" here: write "api\/a"/],
  [{ b: { ...error, source: 'api', enabled: false }, c: composite({ any: ['b'] }) }, /"b" is turned off/],
  [{ b: elsewhere('api'), c: composite({ all: ['b'] }) }, /"b" never resolves, so it needs "timeWindowMillis"/],
  [{ b: { source: 'api', type: 'report', timeWindowMillis: '1m' }, c: composite({ all: ['b'] }) }, /is a report/],
  [{ b: composite({ all: ['c'] }), c: composite({ all: ['a'], none: ['b'] }) }, /depend on itself, by way of "b"/],
  [{ c: composite({ all: ['a'], groupBy: ['route'] }) }, /c.groupBy: one of the alerts .* must have all of these/],
])('%j is a fault', ([alerts, fault], { lab }) => {
  expect(() => load(lab, { a: { ...error, source: 'api' }, ...alerts })).toThrow(fault);
});
