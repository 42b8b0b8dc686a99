import { planOf } from '@logbuddy/engine';
import { emptyEpoch } from '@logbuddy/protocol';
import { expect, test } from 'vitest';
import { brief, epochOf, is, spec, T0, WALL } from '../../../packages/engine/test/support.ts';
import { heldForAnother } from '../src/cluster/shares/held.ts';
import { Merge } from '../src/cluster/shares/merge.ts';
import { Ledger } from '../src/ledger.ts';
import { range } from './delivery-rig.ts';

const RULES = { beat: is('beat'), start: is('start'), end: is('end') };
const BEFORE = { each: { requiredRules: ['start'], cooldownMillis: 1e9, includeLogs: false } };
const waiting = { requiredRules: ['beat'], timeWindowMillis: 5000 };

/** Each host has a partition, and beats every second. What starts on one ends on the other, until `fast` dies at 150. */
const rowsOf = (host, from, to) =>
  range(to - from).flatMap((i) => {
    const second = from + i;
    if (host === 'fast' && second >= 150) return [[second, { host: 'other', message: 'noise' }]];
    const step = host === 'slow' ? [second, { host, message: 'start' }] : [second + 0.5, { host, message: 'end' }];
    return [[second, { host, message: 'beat' }], step];
  });

test.each([
  ['absence', { ...waiting, type: 'absence', groupBy: ['host'], expect: ['fast', 'slow'] }, 'firing 154 fast'],
  ['low count', { ...waiting, type: 'metric', metric: { fn: 'count', lt: 7 } }, 'firing 154'],
  ['follow_up', { ...waiting, type: 'follow_up', requiredRules: ['start', 'end'] }, 'firing 155'],
])('a new %s takes no partition that was read ahead of the reload for silent', (_, alert, first) => {
  let ledger = new Ledger(undefined, spec(BEFORE, RULES));
  const [positions, sent, merge] = [{}, [], Object.assign(new Merge(), { hasOrphans: false })];
  const job = () => ({ plan: planOf(ledger.engine.spec) });
  let now = 0;
  const commit = (epoch) => {
    ledger.judge(epoch);
    for (const [name, position] of Object.entries(epoch.positions)) {
      if (position === null) delete positions[name];
      else positions[name] = position;
    }
    sent.push(...ledger.take().notifications.filter(({ alertName }) => alertName === 'added'));
    ledger = new Ledger({ progress: ledger.progress, snapshot: [...ledger.engine.snapshot()], journal: [] });
  };
  const open = () => {
    merge.load(positions, job(), now);
    for (const host of ['fast', 'slow']) merge.join(host);
  };
  const read = (host, from, to) => {
    const { entries } = epochOf(ledger.engine, rowsOf(host, from, to));
    const times = { firstTime: T0 + from * 1000, newestTime: entries.at(-1).time };
    commit(merge.add(host, { ...emptyEpoch(WALL), ...times, entries, drained: false }, ++now - 0.5, now));
  };

  open();
  read('fast', 0, 100);
  read('slow', 0, 10);
  const after = spec({ ...BEFORE, added: alert }, RULES);
  commit(heldForAnother(positions, { plan: planOf(after) }, job().plan.fields));
  ledger.reconfigure(after);
  open();
  read('fast', 100, 110);
  for (let from = 10; from < 200; from += 10) {
    read('slow', from, from + 10);
    read('fast', from + 100, from + 110);
  }
  expect(brief(sent)[0]).toBe(first);
});
