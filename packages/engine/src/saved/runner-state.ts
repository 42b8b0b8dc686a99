// One alert's records in a snapshot.
import { GONE, loadMatch, type Match, type SavedMatch } from '../match.ts';
import type { Runner } from '../runner.ts';
import type { SourceTime } from '../source-time.ts';
import type { SavedGroup } from '../state/groups.ts';
import { entriesUpTo } from '../turn.ts';
import { inBatches, type SavedRecord } from './snapshot.ts';

export function* saveRunner(runner: Runner): Iterable<SavedRecord> {
  const { alert, counts, now, start, missedUntil, groups, cooldowns, buffer, late } = runner;
  const { phase, beginAt, tickAt, dueKeys } = runner.agenda;
  const { codec } = runner.detector;
  const lateRun = late.matches.run;
  yield ['alert', { key: alert.key, counts, now, start, missedUntil, phase, beginAt, tickAt, lateRun }];
  yield* inBatches('groups', groups.save(codec?.pack));
  yield* inBatches('due', dueKeys);
  yield* inBatches('cooldowns', cooldowns.groups.save());
  yield* inBatches('idle', groups.idle);
  yield* inBatches('idleCooldowns', cooldowns.groups.idle);
  for (const record of codec?.save?.() ?? []) yield ['own', record];
  for (const [place, history] of runner.histories.entries()) {
    for (const record of history.save()) yield [`history ${place}`, record];
  }
  const saved = ({ row, group, ...match }: Match): SavedMatch =>
    group === GONE || (group >= 0 && groups.keys[group] !== match.key) ? { ...match, isOrphan: true } : match;
  yield* inBatches('waiting', buffer.all().map(saved));
  yield* inBatches('late', late.matches.list.map(saved));
}

/** Takes a record that `saveRunner` gave, after a trip through JSON, which writes null for an infinite time. */
export function loadRunner(runner: Runner, [kind, saved]: SavedRecord, time: SourceTime): void {
  const { agenda, groups, cooldowns, buffer, late } = runner;
  const { codec } = runner.detector;
  if (kind === 'alert') {
    runner.counts = { ...runner.counts, ...saved.counts };
    runner.now = saved.now ?? -Infinity;
    runner.start = saved.start ?? Infinity;
    runner.missedUntil = saved.missedUntil ?? -Infinity;
    agenda.phase = saved.phase;
    agenda.beginAt = saved.beginAt ?? Infinity;
    agenda.tickAt = saved.tickAt ?? Infinity;
    late.matches.run = saved.lateRun;
  }
  if (kind === 'groups') for (const group of saved as SavedGroup[]) groups.load(group, codec?.unpack);
  if (kind === 'due') agenda.dueKeys.push(...saved);
  if (kind === 'cooldowns') for (const group of saved as SavedGroup[]) cooldowns.groups.load(group);
  if (kind === 'idle') groups.idle.push(...saved);
  if (kind === 'idleCooldowns') cooldowns.groups.idle.push(...saved);
  if (kind === 'own') codec!.load!(saved as never);
  if (kind.startsWith('history')) runner.histories[Number(kind.split(' ')[1])]?.load(saved);
  if (kind === 'late') for (const match of saved) late.matches.list.push(loadInTurn(match, time));
  if (kind === 'waiting') for (const match of saved) loadWaiting(runner, match, time);
  buffer.takeNew();
  late.matches.takeNew();
}

/** Entries that come after a restore have later turns than the matches that were saved. */
function loadInTurn(saved: SavedMatch, time: SourceTime): Match {
  time.turn = Math.max(time.turn, entriesUpTo(saved.turn ?? 0));
  return loadMatch(saved);
}

function loadWaiting({ detector, buffer }: Runner, saved: SavedMatch, time: SourceTime): void {
  const match = loadInTurn(saved, time);
  // A match whose group has gone since it arrived gets a new one when its time comes, and no sooner.
  if (saved.isOrphan) match.group = GONE;
  if (saved.isOrphan || detector.arrive?.(match) !== false) buffer.add(match);
}
