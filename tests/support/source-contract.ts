import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { megabytesOf } from '../../bench/support/measure.mjs';
import { logsOf, range, test, until } from './index.ts';

const MEGABYTE = 1 << 20;
/** Of the records in a batch, the first and the last raise an alert. */
const BATCH = 100;

/** A broker's source buffers about 1 MiB for each partition, so a small backlog shows whether it stops fetching. */
export const BROKER = { backlogMegabytes: 48, growthMegabytes: 32 };

/** A source under test, the records that it has been given, and the alerts that they must raise. */
async function begin(lab, setUp) {
  const platform = await setUp(lab);
  const hook = await lab.hook();
  await lab.configure({
    format: platform.format,
    rules: { error: { check: { level: 'ERROR' } } },
    alerts: { errors: { requiredRules: ['error'], alertEndpoints: [hook.url] } },
    source: { path: undefined, pathInfo: platform.pathInfo },
  });
  const expected = [];
  let count = 0;
  return {
    platform,
    async produce(padding = 0) {
      const records = range(BATCH).map((i) => {
        const level = i === 0 || i === BATCH - 1 ? 'ERROR' : 'INFO';
        const name = `récord-${count++}`;
        if (level === 'ERROR') expected.push(name);
        return JSON.stringify({ level, message: level === 'ERROR' ? name : `${name} ${'.'.repeat(padding)}` });
      });
      await platform.produce(records);
    },
    committed: () => lab.committed(count),
    state: (state) => until(`the source to be ${state}`, async () => (await lab.status())?.state === state),
    async expectEachOnce() {
      // Waiting on the receiver costs nothing, while each look at status costs all three services.
      await hook.received(expected.length);
      await lab.settled(count);
      const sent = hook.notifications.flatMap(logsOf).map((log) => /récord-\d+/.exec(log)[0]);
      expect(sent.sort()).toEqual(expected.toSorted());
      expect(await lab.status()).toMatchObject({ read: count, parseFailures: 0 });
    },
  };
}

/** Waits until `progress()` has stood still for a second. */
async function standstill(progress) {
  for (let before = ''; before !== progress(); await sleep(1000)) before = progress();
}

/**
 * What every source must do in the running services. `setUp(lab)` makes an empty one, and returns:
 * - `pathInfo`, set to start at the earliest record, and a `format` if that is not JSON;
 * - `produce(records)`, which adds these JSON texts. It resolves once the platform has them, and so may wait for room;
 * - `outage()`, if the platform can be out of reach. It resolves to a function that brings the platform back;
 * - `close()`, if there is something to end.
 *
 * With `live`, the platform keeps nothing for a reader that is down, so nothing is produced then.
 * `backlogMegabytes` is produced while the rule service stands still, and the ingest service may grow by less than
 * `growthMegabytes` meanwhile. Memory is only put to the test by a backlog well over that.
 */
export function endToEndContract(name, setUp, { live = false, backlogMegabytes = 160, growthMegabytes = 100 } = {}) {
  const check = (title, body) =>
    test.concurrent(title, async ({ lab, onTestFinished }) => {
      const source = await begin(lab, setUp);
      onTestFinished(() => source.platform.close?.());
      await body(lab, source);
    });

  describe(`${name} in the running services`, () => {
    check('gives each record once through a crash, an outage and a clean stop', async (lab, source) => {
      const start = async () => {
        const run = await lab.up();
        await source.state('running');
        return run;
      };
      let run = await start();
      await source.produce();
      await source.committed();
      // These are on their way at the crash.
      if (!live) await source.produce();
      await run.kill();
      if (!live) await source.produce();
      run = await start();
      await source.produce();
      await source.committed();

      if (source.platform.outage) {
        const recover = await source.platform.outage();
        await source.state('failing');
        expect((await lab.status()).error).toMatch(/\w/);
        await recover();
        await source.state('running');
      }

      await source.produce();
      expect(await run.stop()).toBe(0);
      await start();
      await source.produce();
      await source.expectEachOnce();
      await until('no lag', async () => (await lab.status())?.lag === 0);
    });

    check(
      'holds back while the rule service stands still, and loses nothing when that crashes',
      async (lab, source) => {
        // With a small young generation, garbage is freed soon and does not pass for memory that is held.
        const ingest = lab.start(['ingest'], { env: { NODE_OPTIONS: '--max-semi-space-size=1' } });
        const [rules, panel] = ['rules', 'control-panel'].map((service) => lab.start([service]));
        await lab.ready(rules, ingest, panel);
        await source.state('running');
        await source.produce();
        await source.committed();

        const memory = () => megabytesOf(ingest.child.pid, 'VmRSS');
        const before = memory();
        rules.child.kill('SIGSTOP');
        const batches = Math.ceil(Math.min(backlogMegabytes * 4, 40));
        let produced = 0;
        const producing = (async () => {
          for (; produced < batches; produced++) await source.produce((backlogMegabytes * MEGABYTE) / batches / BATCH);
        })();
        producing.catch(() => {});
        await standstill(() => `${produced} ${Math.round(memory() / 8)}`);
        expect(memory() - before).toBeLessThan(growthMegabytes);

        await rules.kill();
        lab.start(['rules']);
        await producing;
        await source.expectEachOnce();
      },
    );
  });
}
