// Runs a `count` alert that has a `measure`. Each group has a `Scan`, which finds its firings.
import type { Match } from '../match.ts';
import { MeasureHistory } from './measure-history.ts';
import { type Firing, newScan, type SavedScan, type Scan, scanSettings } from './measure-scan.ts';
import { describe, type MeasureSpec, methodOf, standing, waits } from './measure-settings.ts';
import { loadMeasured, type Measured, readValue, type SavedMeasured, saveMeasured } from './measure-window.ts';
import { LINES_SHOWN, MOST_REPEATS } from './tally.ts';
import type { Context, Detector } from './type.ts';

export interface MeasureState {
  scan: Scan;
  /**
   * Late matches have come, so the firings `from` that time are to be found again. `scan` holds neither `matches`, which
   * are new, nor `scanned`, which are kept for the lines of firings that could not be sent yet.
   */
  late?: { from: number; matches: Measured[]; scanned?: Measured[] };
}

type SavedState = SavedScan & { late?: { from: number; matches: SavedMeasured[]; scanned?: SavedMeasured[] } };

export function runMeasure(alert: MeasureSpec, context: Context<MeasureState>): Detector<MeasureState> {
  const { measure, rules, timeWindowMillis: window } = alert;
  const { groups } = context;
  const settings = scanSettings(measure, window);
  const history = new MeasureHistory(context.history(), settings);
  const method = methodOf(measure);
  const firesAsTimePasses = waits(measure);
  /** The keys of the groups that have `late`. */
  const lateKeys = new Set<string>();

  /** Whether a total may be within its cap only because a gap hid some of the matches. */
  function gapExplains({ value, count, matches }: Firing): boolean {
    if (method !== 'capped total') return false;
    const [first, last] = [matches[0]!.time, matches.at(-1)!.time];
    const seen = Math.min(context.gaps.coverage(first, first + window), context.gaps.coverage(last - window, last));
    if (seen >= 1) return false;
    // A gap hides only whole matches. Without the rounding, the shortest one would explain a figure that equals its cap.
    const likely = measure.fn === 'sum' ? value * (Math.round(count / seen) / count) : Math.round(value / seen);
    return !settings.fits(likely);
  }

  function fire(key: string, firing: Firing): void {
    const { time, value, count, matches, deciding } = firing;
    if (gapExplains(firing)) return;
    history.noteFiring(key, firing);
    context.fire(key, time, () => {
      const samples = matches.flatMap(({ sample }) => sample ?? []).slice(-LINES_SHOWN);
      return {
        summary: describe(alert, value),
        evidence: [{ rule: rules[0]!.name, time: matches.at(-1)!.time, count, samples }],
        newest: deciding.sample ?? samples.at(-1),
        matchTime: deciding.time,
        details: { value },
      };
    });
  }

  function add(match: Match, value: number): void {
    const { key, time } = match;
    const id = groups.open(key, Math.max(time, context.now));
    groups.states[id] ??= { scan: newScan(settings) };
    const state = groups.states[id];
    const measured = { time, value, sample: context.keep(match) };
    history.add(key, measured);
    if (time >= context.now) state.scan.add(measured, (firing) => fire(key, firing));
    else addLate(key, state, measured);
    groups.wake(id, dueAt(id));
  }

  /** A late match joins the open window at once if it belongs there, so that no firing is decided without it. */
  function addLate(key: string, state: MeasureState, match: Measured): void {
    const { scan } = state;
    const onFiring = (firing: Firing) => fire(key, firing);
    const isOpen = scan.reaches(match.time, context.now);
    const isRemembered = match.time >= history.completeFrom;
    if (!isRemembered && !match.sample!.backfill) context.count('unjudged');
    scan.completeBefore(context.now);
    if (isOpen) scan.join(match, onFiring);
    if (isOpen && !isRemembered) scan.judgeNewest(onFiring);
    else if (isRemembered || method === 'total') {
      state.late ??= { from: match.time, matches: [] };
      state.late.from = Math.min(state.late.from, match.time);
      if (!isOpen) state.late.matches.push(match);
      lateKeys.add(key);
    }
  }

  /** Sends the firings that a group's late matches bring. Those after `until` are left, as more of their matches may come. */
  function judgeLate(key: string, state: MeasureState, until: number): void {
    const { now } = context;
    const { from, matches, scanned = [] } = state.late!;
    const { completeFrom } = history;
    if (method === 'total') {
      // Where the history has forgotten the others, late matches may still reach a total among themselves.
      const alone = newScan(settings);
      const forgotten = matches.filter(({ time }) => time < completeFrom).sort((a, b) => a.time - b.time);
      for (const match of forgotten) alone.add(match, (firing) => fire(key, firing));
    }
    const known = [...scanned, ...state.scan.held(), ...matches];
    if (completeFrom <= now) {
      state.scan = history.rescan(key, known, now, (firing) => {
        if (firing.time >= from && (firing.time <= until || firing.time >= now)) fire(key, firing);
      });
    }
    const held = new Set(state.scan.held().map(({ sample }) => sample));
    const isWanted = ({ time, sample }: Measured) => sample && time >= until - history.reach && !held.has(sample);
    state.late =
      until < now ? { from: Math.max(from, until), matches: [], scanned: known.filter(isWanted) } : undefined;
  }

  /** When a match next leaves a window that is judged as time passes; or else when the group can go. */
  function dueAt(id: number): number {
    const idleAt = groups.seen(id) + window;
    return firesAsTimePasses ? Math.min(groups.states[id]!.scan.nextExpiry, idleAt) : idleAt;
  }

  return {
    match(match) {
      const value = readValue(measure, match.values[0]);
      if (Number.isNaN(value)) return;
      const repeats = measure.fn === 'distinct' ? 1 : Math.min(match.weight, MOST_REPEATS);
      for (let i = 0; i < repeats; i++) add(match, value);
    },
    wake(id) {
      const { scan, late } = groups.states[id]!;
      const { now } = context;
      if (firesAsTimePasses) scan.advance(now, (firing) => fire(groups.keys[id]!, firing));
      if (late) groups.see(id, now);
      if (dueAt(id) > now) groups.wake(id, dueAt(id));
      else groups.close(id);
    },
    standing: (key) => standing(alert, groups.states[groups.find(key) ?? -1]?.scan.valueAt(context.now)),
    on: {
      lateUntil(until = context.now) {
        for (const key of [...lateKeys].sort()) {
          const id = groups.find(key) ?? -1;
          const state = groups.states[id];
          if (state?.late) {
            judgeLate(key, state, until);
            groups.wake(id, dueAt(id));
          }
          if (!state?.late) lateKeys.delete(key);
        }
      },
    },
    codec: {
      pack: ({ scan, late }): SavedState => ({
        ...scan.save(context.now),
        late: late && {
          from: late.from,
          matches: late.matches.map(saveMeasured),
          scanned: late.scanned?.map(saveMeasured),
        },
      }),
      unpack({ late, ...saved }: SavedState, id) {
        const scan = newScan(settings);
        scan.load(saved, context.now);
        if (late) lateKeys.add(groups.keys[id]!);
        return {
          scan,
          late: late && {
            from: late.from,
            matches: late.matches.map(loadMeasured),
            scanned: late.scanned?.map(loadMeasured),
          },
        };
      },
    },
  };
}
