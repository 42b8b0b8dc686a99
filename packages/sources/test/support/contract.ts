import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Driver } from './drive.ts';

const numbered = (from, to) => Array.from({ length: to - from }, (_, i) => `récord ${from + i} ${'.'.repeat(i % 90)}`);
/** The driver splits bytes, not characters. */
const asBytes = (records) => records.map((record) => Buffer.from(record).toString('latin1')).sort();

/**
 * What every source must do. `setUp` makes an empty one, and returns:
 * - `produce(records)`, which adds records to it, over several parts if it has them;
 * - `open(context, startingOffsets)`, which opens it;
 * - `recordOf(line)`, where the source makes up its own records: the one that a line stands for.
 *
 * A `live` source has no past and no end. It stays open from the start, and only its reader begins again.
 */
export function sourceContract(name, setUp, { live = false } = {}) {
  const testOfPast = live ? () => {} : test;

  async function begin() {
    const { produce, open, recordOf } = await setUp();
    const driver = new Driver();
    const wake = vi.fn();
    onTestFinished(() => driver.source?.close());
    async function start({ finite = false, from = 'earliest' } = {}) {
      if (live && driver.source) return driver.seek(driver.source);
      await driver.source?.close();
      await driver.seek(await open({ wake, finite }, from));
    }
    const expectRecords = (records) =>
      vi.waitFor(async () => {
        await driver.drain();
        const lines = recordOf ? asBytes(driver.lines.map(recordOf)) : driver.lines.sort();
        expect(lines).toEqual(asBytes(records));
      });
    if (live) await start();
    return { produce, driver, wake, start, expectRecords };
  }

  describe(`${name} as a source`, () => {
    test('gives what is there and what comes later, and then has no lag', async () => {
      const { produce, driver, start, expectRecords } = await begin();
      await produce(numbered(0, 50));
      await start();
      await expectRecords(numbered(0, 50));
      await produce(numbered(50, 60));
      await expectRecords([...numbered(0, 50), ...numbered(50, 60)]);
      expect(driver.poll).toMatchObject({ parts: [], lag: 0 });
      expect(driver.poll.error).toBeUndefined();
    });

    test('wakes the reader for a new record', async () => {
      const { produce, wake, start, expectRecords } = await begin();
      await produce(numbered(0, 5));
      await start();
      await expectRecords(numbered(0, 5));
      await vi.waitFor(async () => {
        const before = wake.mock.calls.length;
        await produce(['later']);
        await vi.waitFor(() => expect(wake.mock.calls.length).toBeGreaterThan(before), { timeout: 1000 });
      });
    });

    test('goes on from any mix of positions', async () => {
      const { produce, driver, start, expectRecords } = await begin();
      await produce(numbered(0, 300));
      driver.maxBytes = 1000;
      driver.commitsEachStep = false;
      for (let round = 0; round < 4; round++) {
        await start();
        await expectRecords(numbered(0, 300));
        let part = round;
        driver.commit((count) => Math.floor(((count - 1) * (part++ % 3)) / 3));
      }
    });

    test('goes back when told to seek', async () => {
      const { produce, driver, start, expectRecords } = await begin();
      await produce(numbered(0, 20));
      driver.commitsEachStep = false;
      await start();
      await expectRecords(numbered(0, 20));
      await driver.seek(driver.source);
      expect(driver.lines).toEqual([]);
      await expectRecords(numbered(0, 20));
    });

    testOfPast('with latest, skips only what was there at the first start', async () => {
      const { produce, driver, start, expectRecords } = await begin();
      await produce(numbered(0, 10));
      await start({ from: 'latest' });
      await driver.source.close();
      await produce(numbered(10, 20));
      await start({ from: 'latest' });
      await expectRecords(numbered(10, 20));
    });

    testOfPast('when finite, ends at what was there', async () => {
      const { produce, driver, start } = await begin();
      await produce(numbered(0, 300));
      driver.maxBytes = 1000;
      await start({ finite: true });
      await driver.step();
      await produce(['later']);
      await driver.drain();
      expect(driver.lines.sort()).toEqual(asBytes(numbered(0, 300)));
    });
  });
}
