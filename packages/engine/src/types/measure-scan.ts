// Finds the firings of a `measure` among one group's matches. There is a class for each `Method`.
import { release } from '../sample.ts';
import { capOf, type Measure, methodOf } from './measure-settings.ts';
import { loadMeasured, type Measured, MeasuredWindow, type SavedMeasured, saveMeasured } from './measure-window.ts';
import { condition } from './metric-settings.ts';
import { LINES_SHOWN } from './tally.ts';

export interface Firing {
  /** When it is known. */
  time: number;
  value: number;
  /** How many matches its window has. */
  count: number;
  /** Those matches, in time order. A level may fire at every other match, so it gives only the newest. */
  matches: Measured[];
  /** The match that brought the figure within its bounds. */
  deciding: Measured;
}

/** What the scans of one alert share. */
export interface ScanSettings {
  measure: Measure;
  window: number;
  /** Whether a value is within both bounds, and whether it is within those of `capOf`. */
  meets(value: number): boolean;
  fits(value: number): boolean;
}

export type OnFiring = (firing: Firing) => void;

/** JSON has null for -Infinity. */
export interface SavedScan {
  open: SavedMeasured[];
  firedThrough: number | null;
  settled?: SavedMeasured[];
  overAt?: number | null;
  hasGrown?: boolean;
}

export function scanSettings(measure: Measure, window: number): ScanSettings {
  return { measure, window, meets: condition(measure), fits: condition(capOf(measure)) };
}

export function newScan(settings: ScanSettings): Scan {
  return new SCANS[methodOf(settings.measure)](settings);
}

export abstract class Scan {
  /** The matches up to this time have had their firing. */
  firedThrough = -Infinity;
  /** Earlier windows may lack matches, and are not judged. */
  judgesFrom = -Infinity;
  /** Its matches' samples may be needed by another scan, so it must leave them whole. */
  sharesSamples = false;
  /** The matches of the newest window. */
  protected open: MeasuredWindow;
  protected readonly settings: ScanSettings;

  constructor(settings: ScanSettings) {
    this.settings = settings;
    this.open = new MeasuredWindow(settings.measure);
  }

  /** When the oldest match leaves the window. */
  get nextExpiry(): number {
    return (this.open.first?.time ?? Infinity) + this.settings.window;
  }

  /** Takes the next match in time order. */
  add(match: Measured, onFiring: OnFiring): void {
    this.join(match, onFiring);
    this.judgeNewest(onFiring);
  }

  /** Puts a match that `reaches` the open window into it, in any order, and does not judge that window. */
  join(match: Measured, onFiring: OnFiring): void {
    this.advance(match.time, onFiring);
    this.open.add(match);
    const older = this.open.fromEnd(LINES_SHOWN);
    if (older?.sample && !this.mayBeShown(older)) this.dropSample(older);
  }

  /** Whether a late match of this time belongs in the open window. */
  reaches(time: number, now: number): boolean {
    return time + this.settings.window > now;
  }

  /** Judges the window that ends at the newest match, where the method fires at a match. */
  judgeNewest(_onFiring: OnFiring): void {}

  /** No more matches before this time are on time. Call it before a late one joins. */
  completeBefore(_now: number): void {}

  /** Moves the window on, so that it ends at `time`. */
  advance(time: number, onFiring: OnFiring): void {
    while (this.nextExpiry <= time) this.expireFirst(onFiring);
  }

  /** The figure of the window that ends at `time`. */
  valueAt(time: number): number | undefined {
    if (this.open.first && this.nextExpiry > time) return this.open.value;
    const matches = this.open.before().filter((one) => one.time + this.settings.window > time);
    return matches.length > 0 ? new MeasuredWindow(this.settings.measure, matches).value : undefined;
  }

  /** All the matches that it holds. */
  held(): Measured[] {
    return this.open.before();
  }

  /** `now` is the alert's, here and in `load`. */
  save(_now: number): SavedScan {
    return { open: this.open.before().map(saveMeasured), firedThrough: this.firedThrough };
  }

  load({ open, firedThrough }: SavedScan, _now: number): void {
    this.open = new MeasuredWindow(this.settings.measure, open.map(loadMeasured));
    this.firedThrough = firedThrough ?? -Infinity;
  }

  protected expireFirst(_onFiring: OnFiring): void {
    this.dropSample(this.open.shift());
  }

  protected dropSample(match: Measured): void {
    if (!this.sharesSamples) release(match.sample);
    match.sample = undefined;
  }

  /** Whether a firing may yet show this match, which has `LINES_SHOWN` newer ones. */
  protected mayBeShown(_match: Measured): boolean {
    return false;
  }

  /** A firing of the open window. */
  protected firingAt(time: number, matches: Measured[]): Firing {
    const { open } = this;
    return { time, value: open.value, count: open.length, matches, deciding: open.last! };
  }
}

/** Fires at the match that brings the total to its bound, and then counts afresh. */
class TotalScan extends Scan {
  override join(match: Measured, onFiring: OnFiring): void {
    if (match.time > this.firedThrough) super.join(match, onFiring);
  }

  /** More matches can only confirm a total, so its window need not be a present one. */
  override reaches(time: number): boolean {
    return super.reaches(time, this.open.last?.time ?? -Infinity);
  }

  override judgeNewest(onFiring: OnFiring): void {
    const { last } = this.open;
    if (!last || last.time < this.judgesFrom || !this.settings.meets(this.open.value)) return;
    const firing = this.firingAt(last.time, this.open.before());
    onFiring(firing);
    for (const match of firing.matches) this.dropSample(match);
    this.open = new MeasuredWindow(this.settings.measure);
  }
}

/**
 * A total with a cap. A match that is in any window beyond the cap does not count, so neither the start nor the
 * end of a larger burst fires. That is known when it leaves the open window, and it is counted only then.
 */
class CappedTotalScan extends Scan {
  /** The matches that count, of the window before the open one. */
  #settled = new MeasuredWindow(this.settings.measure);
  /** The end of the last window that was beyond the cap. */
  #overAt = -Infinity;
  /** The open window is yet to be held to the cap, since another match of its newest time may bring a sum back within it. */
  #isUnchecked = false;

  override join(match: Measured, onFiring: OnFiring): void {
    this.completeBefore(match.time);
    super.join(match, onFiring);
    this.#isUnchecked = true;
    // The other totals only grow, so their lines can go at once.
    if (this.settings.measure.fn !== 'sum' && this.#checkCap()) this.dropSample(match);
  }

  override completeBefore(now: number): void {
    if (this.#isUnchecked && this.open.last!.time < now) this.#checkCap();
  }

  override held(): Measured[] {
    return [...this.#settled.before(), ...super.held()];
  }

  override save(now: number): SavedScan {
    this.completeBefore(now);
    return { ...super.save(now), settled: this.#settled.before().map(saveMeasured), overAt: this.#overAt };
  }

  override load(saved: SavedScan, now: number): void {
    super.load(saved, now);
    this.#isUnchecked = this.open.last !== undefined && this.open.last.time >= now;
    this.#settled = new MeasuredWindow(this.settings.measure, saved.settled!.map(loadMeasured));
    this.#overAt = saved.overAt ?? -Infinity;
  }

  protected override expireFirst(onFiring: OnFiring): void {
    const { measure, window, meets } = this.settings;
    const settled = this.#settled;
    this.completeBefore(Infinity);
    const match = this.open.shift();
    const time = match.time + window;
    while (settled.first && settled.first.time + window <= match.time) this.dropSample(settled.shift());
    if (match.time <= Math.max(this.#overAt, this.firedThrough)) {
      this.dropSample(match);
      return;
    }
    settled.add(match);
    const reached = settled.value;
    if (time < this.judgesFrom || !meets(reached)) return;
    // The firing is of the whole window that begins with its first match.
    for (const later of this.open.before(settled.first!.time + window)) settled.add(later);
    this.firedThrough = settled.last!.time;
    // Numbers of the other sign may have taken a sum out of its bounds again.
    onFiring({
      time,
      value: meets(settled.value) ? settled.value : reached,
      count: settled.length,
      matches: settled.before(),
      deciding: match,
    });
    this.#settled = new MeasuredWindow(measure);
  }

  /** Any match may turn out to decide, so its fields are kept. Of the other lines, a few across each window are enough. */
  protected override mayBeShown({ time, sample }: Measured): boolean {
    const slotOf = (at = -Infinity) => Math.floor((at * LINES_SHOWN) / this.settings.window);
    return sample!.fields !== undefined || slotOf(time) > slotOf(this.open.fromEnd(LINES_SHOWN + 1)?.time);
  }

  /** Returns whether the open window is beyond the cap. */
  #checkCap(): boolean {
    const isOver = !this.settings.fits(this.open.value);
    if (isOver) this.#overAt = this.open.last!.time;
    this.#isUnchecked = false;
    return isOver;
  }
}

/** Fires when an average or a percentile comes within its bounds, and again for each window of new matches that stays so. */
class LevelScan extends Scan {
  override judgeNewest(onFiring: OnFiring): void {
    this.judgeOpen(this.open.last!.time, onFiring);
  }

  protected judgeOpen(time: number, onFiring: OnFiring): void {
    const { open } = this;
    if (time < this.judgesFrom) return;
    if (!this.settings.meets(open.value)) this.firedThrough = -Infinity;
    else if (open.first!.time > this.firedThrough) {
      this.firedThrough = open.last!.time;
      onFiring(this.firingAt(time, open.newest(LINES_SHOWN)));
    }
  }
}

/** The same, for only the windows that no other one holds: those that have gained a match, and are about to lose one. */
class WholeLevelScan extends LevelScan {
  #hasGrown = false;

  override join(match: Measured, onFiring: OnFiring): void {
    super.join(match, onFiring);
    this.#hasGrown = true;
  }

  override judgeNewest(): void {}

  override save(now: number): SavedScan {
    return { ...super.save(now), hasGrown: this.#hasGrown };
  }

  override load(saved: SavedScan, now: number): void {
    super.load(saved, now);
    this.#hasGrown = saved.hasGrown!;
  }

  protected override expireFirst(onFiring: OnFiring): void {
    if (this.#hasGrown) this.judgeOpen(this.nextExpiry, onFiring);
    this.#hasGrown = false;
    super.expireFirst(onFiring);
  }
}

const SCANS = { total: TotalScan, 'capped total': CappedTotalScan, level: LevelScan, 'whole level': WholeLevelScan };
