import { groupBy } from '@logbuddy/base';
import { hashOf } from '../functions/hash.ts';
import type { History } from '../state/history.ts';
import { type Firing, newScan, type OnFiring, type Scan, type ScanSettings } from './measure-scan.ts';
import { methodOf, waits } from './measure-settings.ts';
import type { Measured } from './measure-window.ts';

/**
 * Remembers a `measure`'s matches and firings, so that a group can be scanned again with its late matches in their places.
 * It has two kinds of cell:
 * - a match: its `time` and `value`, and `count` is 1;
 * - a firing: its `time`, with that of its last match as `value`, and `count` is 0.
 */
export class MeasureHistory {
  readonly #cells: History;
  readonly #settings: ScanSettings;
  /** A firing depends on the matches of this long before it. */
  readonly reach: number;

  constructor(cells: History, settings: ScanSettings) {
    this.#cells = cells;
    this.#settings = settings;
    this.reach = settings.window * (methodOf(settings.measure) === 'capped total' ? 3 : 1);
  }

  /** It has all that firings from this time on depend on. */
  get completeFrom(): number {
    return this.#cells.forgottenUntil + this.reach;
  }

  add(key: string, { time, value }: Measured): void {
    this.#cells.add(hashOf(key), time, value, 1);
  }

  noteFiring(key: string, { time, matches }: Firing): void {
    this.#cells.add(hashOf(key), time, matches.at(-1)!.time, 0);
  }

  /**
   * Scans a group's matches up to `now`, and returns that scan. `onNew` gets the firings that no sent one stands for: late
   * matches may move a firing, so each sent one stands for one that is less than a window from it. The history has no lines,
   * so those of `held` are used. `held` is left as it is.
   */
  rescan(key: string, held: Measured[], now: number, onNew: OnFiring): Scan {
    const { measure, window } = this.#settings;
    const { completeFrom } = this;
    const cells = this.#cells.read(hashOf(key), this.#cells.forgottenUntil, Infinity);
    const firings = cells.filter(({ count }) => count === 0);
    const sent = firings.filter(({ time }) => time >= completeFrom);
    const scan = newScan(this.#settings);
    scan.sharesSamples = true;
    scan.judgesFrom = completeFrom;
    scan.firedThrough = firings.findLast(({ time }) => time < completeFrom)?.value ?? -Infinity;

    let next = 0;
    const onFiring = (firing: Firing) => {
      while (next < sent.length && sent[next]!.time <= firing.time - window) next++;
      if (next < sent.length && sent[next]!.time < firing.time + window) next++;
      else onNew(firing);
    };
    const shown = groupBy(
      held.filter(({ sample }) => sample),
      ({ time, value }) => `${time} ${value}`,
    );
    for (const { time, value, count } of cells) {
      if (count > 0) scan.add({ time, value, sample: shown.get(`${time} ${value}`)?.shift()?.sample }, onFiring);
    }
    if (waits(measure)) scan.advance(now, onFiring);
    scan.sharesSamples = false;
    return scan;
  }
}
