import { Engine } from '@logbuddy/engine';
import { emptyEpoch } from '@logbuddy/protocol';
import { Watermark } from '@logbuddy/time';
import { expect, test } from 'vitest';
import { brief, epochOf, is, spec, T0, WALL } from '../../../packages/engine/test/support.ts';
import { ShareMerge } from '../src/cluster/shares/merge.ts';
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
  let engine = new Engine(spec(BEFORE, RULES));
  const watermark = new Watermark({ maxOutOfOrderMillis: 2000, idleMillis: 0 });
  const [sent, merge] = [[], Object.assign(new ShareMerge(), { hasOrphans: false })];
  let now = 0;
  const open = () => {
    for (const host of ['fast', 'slow']) merge.join(host);
  };
  const read = (host, from, to) => {
    const { entries } = epochOf(engine, rowsOf(host, from, to));
    const newestTime = entries.at(-1).time;
    const epoch = { ...emptyEpoch(WALL), firstTime: T0 + from * 1000, newestTime, readUntil: newestTime };
    const merged = merge.add(host, epoch, 1, { knownAt: ++now - 0.5, now, wallTime: WALL });
    sent.push(...engine.judge(entries, watermark.advance(merged)).filter(({ alertName }) => alertName === 'added'));
    engine = Engine.restore([...engine.snapshot()], []);
  };

  open();
  read('fast', 0, 100);
  read('slow', 0, 10);
  engine.reconfigure(spec({ ...BEFORE, added: alert }, RULES));
  open();
  read('fast', 100, 110);
  for (let from = 10; from < 200; from += 10) {
    read('slow', from, from + 10);
    read('fast', from + 100, from + 110);
  }
  expect(brief(sent)[0]).toBe(first);
});
