import { expect, test } from 'vitest';
import { involvedIn, LinkedReplay, linkSources, planOf, specOf } from '../src/index.ts';
import { is, loaded, T0 } from './support.ts';

const composite = (keys) => ({ type: 'composite', all: [], any: [], none: [], ...keys });
const once = (message, groupBy = []) => ({ requiredRules: [is(message)], timeWindowMillis: 10_000, groupBy });

/** Each log is a list of `[seconds, message, fields]`, and each row is an epoch. Gives the notifications of the alert `c`. */
async function replay(alerts, logs) {
  const sourceOf = ([name, own]) => {
    const alertData = Object.fromEntries(Object.entries(own).map(([key, alert]) => [key, loaded(alert)]));
    return [name, { name, alertData, idleMillis: 0, requiredRules: [], maxOutOfOrderMillis: 0 }];
  };
  const sources = new Map(Object.entries(alerts).map(sourceOf));
  linkSources(sources, {}, ({ name }) => name === 'syslog');
  const specs = [...sources.values()].map((source) => ({ spec: specOf(source, {}) }));
  async function* epochsOf(spec) {
    for (const [seconds, message, fields] of logs[spec.source]) {
      const time = T0 + seconds * 1000;
      const values = planOf(spec).fields.map((name) => ({ message, ...fields })[name]);
      yield { wallTime: 0, entries: [{ time, values }], firstTime: time, newestTime: time };
    }
  }
  const linked = new LinkedReplay(specs, involvedIn([...sources.keys()], sources).derived);
  const sent = [];
  await linked.judgeAll(new Map(specs.map(({ spec }) => [spec.source, epochsOf(spec)])), (some) => sent.push(...some));
  return [...sent, ...linked.finish()]
    .filter(({ alertName }) => alertName === 'c')
    .map(({ status, timestamp, group }) =>
      [status, (Date.parse(timestamp) - T0) / 1000, ...Object.values(group)].join(' '),
    );
}

test("a source's clock runs on after its log has ended, while a linked log goes on", async () => {
  const alerts = {
    db: { down: { type: 'absence', timeWindowMillis: 5000 } },
    api: { x: once('x'), c: composite({ all: ['x', 'db/down'] }) },
  };
  expect(
    await replay(alerts, {
      db: [[0, 'up']],
      api: [
        [1, 'x'],
        [20, 'ok'],
        [30, 'x'],
      ],
    }),
  ).toEqual(['firing 5', 'resolved 11', 'firing 30']);
});

test('an alert with some of the group fields applies to every value of the others', async () => {
  const groupBy = ['zone', 'host'];
  const alerts = {
    s: { x: once('x', groupBy), m: once('m', ['zone']), c: composite({ all: ['x'], none: ['m'], groupBy }) },
  };
  const rows = [
    [0, 'm', { zone: 'eu' }],
    [5, 'x', { zone: 'eu', host: 'a' }],
    [6, 'x', { zone: 'us', host: 'b' }],
    [12, 'ok'],
  ];
  expect(await replay(alerts, { s: rows })).toEqual(['firing 6 us b', 'firing 10 eu a']);
});

test('under "any", an alert with no group fields fires the group with empty values alone', async () => {
  const alerts = { s: { x: once('x', ['host']), y: once('y'), c: composite({ any: ['x', 'y'], groupBy: ['host'] }) } };
  const sent = await replay(alerts, {
    s: [
      [0, 'x', { host: 'a' }],
      [20, 'y'],
    ],
  });
  expect(sent).toEqual(['firing 0 a', 'resolved 10 a', 'firing 20 ']);
});

test('past maxGroups, a composite resolves and forgets its oldest group', async () => {
  const alerts = { s: { x: once('x', ['host']), c: composite({ all: ['x'], groupBy: ['host'], maxGroups: 2 }) } };
  const sent = await replay(alerts, { s: ['a', 'b', 'c'].map((host, i) => [i, 'x', { host }]) });
  expect(sent).toEqual(['firing 0 a', 'firing 1 b', 'resolved 2 a', 'firing 2 c']);
});

test.each([
  ['syslog', ['firing 2']],
  ['json', []],
])('a count across sources weighs a summary of repeats from %s as that source does', async (source, expected) => {
  const c = { requiredRules: [{ ...is('fail'), source, count: 3 }, is('x')], timeWindowMillis: 10_000 };
  const logs = { [source]: [[1, 'fail', { _repeats: '3' }]], api: [[2, 'x']] };
  expect(await replay({ [source]: {}, api: { c } }, logs)).toEqual(expected);
});
