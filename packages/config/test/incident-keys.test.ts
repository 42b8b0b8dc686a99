import { expect, test } from 'vitest';
import { alertsBySource, inhibitorsNamed, loadTree } from '../src/index.ts';

const URL = 'http://127.0.0.1:1/';

/** `sources` gives each source's alerts. */
function load(sources, app = {}) {
  const alertOf = ([name, keys]) => [name, { requiredRules: [{ check: { level: 'ERROR' } }], ...keys }];
  const sourceOf = ([name, alerts]) => [
    name,
    {
      path: 'a.log',
      logFormat: { logType: 'JSON' },
      alertData: Object.fromEntries(Object.entries(alerts).map(alertOf)),
    },
  ];
  const dataSources = Object.fromEntries(Object.entries(sources).map(sourceOf));
  const loaded = loadTree({ app, ds: { dataSources }, rule: { rules: {} } }, '/tmp', { env: {}, sends: true });
  const faults = loaded.faults.filter(({ warning }) => !warning);
  return { ...loaded, faults: faults.map(({ path, message }) => `${path.join('.')}: ${message}`) };
}

test("an inhibitor is the source's own alert, another source's by its full name, or any of that name", () => {
  const { sources, faults } = load({ web: { down: {} }, db: { down: {} }, cron: { late: { inhibitedBy: 'down' } } });
  const named = (name, own) => inhibitorsNamed(name, own, alertsBySource(sources)).map(({ source }) => source);
  expect(faults).toEqual([]);
  expect([named('down', 'web'), named('db/down', 'web'), named('down', 'cron')]).toEqual([
    ['web'],
    ['db'],
    ['web', 'db'],
  ]);
});

test.each([
  [{ a: { inhibitedBy: 'dwon' }, down: {} }, /a.inhibitedBy.0: no alert is named "dwon".*"down"/],
  [{ a: { inhibitedBy: 'a' } }, /inhibit itself/],
  [{ a: { inhibitedBy: 'b' }, b: { inhibitedBy: 'c' }, c: { inhibitedBy: 's/a' } }, /inhibit itself, by way of "b"/],
  [{ a: { groupBy: 'dc', inhibitedBy: [{ alert: 'b', equal: 'dc' }] }, b: {} }, /"dc", which is in neither .* of "b"/],
  [{ a: { inhibitedBy: 'b' }, b: { type: 'report', timeWindowMillis: '1m' } }, /is a report/],
  [{ a: { escalate: [{ afterMillis: '5m', endpoints: 'nobody' }] } }, /escalate.0.endpoints.0: "nobody" is neither/],
])('the alerts %j are refused', (alerts, fault) => {
  expect(load({ s: alerts }).faults[0]).toMatch(fault);
});

test.each([
  [{ endpoints: { out: { url: URL, groupBy: ['alertName', 'host'] } } }, /groupBy.1: must be alertName/],
  [{ routes: [{ endpoints: URL, escalate: [{ afterMillis: 1, endpoints: 'x' }] }] }, /routes.0.escalate.0.endpoints.0/],
  [
    { routes: [{ endpoints: URL, match: { weekly: { days: 'mon', from: '09:00', to: '17:00', timeZone: 'Mars' } } }] },
    /weekly.timeZone: takes a name/,
  ],
])('the settings %j are refused', (app, fault) => {
  expect(load({}, app).faults).toEqual([expect.stringMatching(fault)]);
});
