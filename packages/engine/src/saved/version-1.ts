// All that reads a source's state in stored format 1. That version's snapshot was an image of memory, with group ids,
// pages of bytes and compressed blocks, and its journal had clock readings in place of a watermark.
import { brotliDecompressSync } from 'node:zlib';
import type { Json } from '@logbuddy/base';
import type { Entry } from '@logbuddy/checks';
import { decodeEntries } from '@logbuddy/protocol';
import { type Backlog, NO_TIME, type Step, type WatermarkState } from '@logbuddy/time';
import { Engine } from '../engine.ts';
import { hashOf } from '../functions/hash.ts';
import { type EngineSpec, planOf } from '../spec.ts';
import { History } from '../state/history.ts';
import type { SavedMatches } from '../types/count-store.ts';
import { decompress } from './compress.ts';
import { fromPieces, inBatches, type SavedRecord } from './snapshot.ts';

type Group = [id: number, key: string, seen: number, due: number | null, state: unknown];

/** The head of a journal record. */
interface Times {
  firstTime?: number;
  newestTime?: number;
  idleMillis: number;
  wallTime: number;
  gap?: boolean;
  /** Only a table's epochs have one. With null, the clock stood. */
  ceiling?: number | null;
}

/** What the store had of a source. The progress had keys that are gone: the last epoch's number, `gap` and `backlog`. */
interface Saved {
  progress: object & { epoch?: number; gap?: boolean; backlog?: Backlog };
  snapshot: Buffer[];
  journal: Buffer[];
}

/** The source in today's forms. The `forgotten` positions held entries, which have now been given to the engine. */
export function migrate(
  { progress: { epoch, gap, backlog, ...progress }, snapshot, journal }: Saved,
  positions: Record<string, Json>,
) {
  const records = fromPieces(snapshot, (piece) => piece)[Symbol.iterator]();
  const head = records.next().value[1];
  const engine = Engine.load(upgraded(head, { [Symbol.iterator]: () => records }));
  const clock = new Clock(head.spec.maxOutOfOrderMillis, head.clock ?? -Infinity, head.newest ?? -Infinity);
  for (const record of journal)
    engine.redo(record, (times, entries) => ({ step: clock.stepOf(times as Times, entries) }));

  const watermark = engine.stats().clock;
  const newest = Number.isFinite(clock.newest) ? clock.newest : undefined;
  const time: WatermarkState = {
    ...{ watermark, newest, backlog, skew: 0, lags: { parts: [] }, isCurrent: false },
    caughtUpAt: backlog?.behind ? undefined : (clock.wallTime ?? watermark),
    asleepSince: gap ? watermark : undefined,
  };
  const notifications = engine.judge(heldEntries(positions, planOf(engine.spec).fields), { completeUntil: NO_TIME });
  const forgotten = Object.keys(positions).filter((name) => /^held (\d+|cursors|ahead)$/.test(name));
  return { engine, progress: { ...progress, time }, notifications, forgotten };
}

/** A cluster kept the entries that waited for slower readers among the positions, with a cursor into each batch. */
function heldEntries(positions: Record<string, Json>, fields: string[]): Entry[] {
  const cursors = (positions['held cursors'] ?? {}) as Record<string, number>;
  return Object.entries(positions).flatMap(([name, batch]) => {
    if (!/^held \d+$/.test(name)) return [];
    const { fields: former, columns } = batch as { fields: string[]; columns: string };
    const entries = decodeEntries(Buffer.from(columns, 'base64')).slice(cursors[name.slice('held '.length)]);
    return entries.map(({ time, values }) => ({ time, values: fields.map((field) => values[former.indexOf(field)]) }));
  });
}

/** That version's clock: it followed the newest entry, and ran on through idle time. */
class Clock {
  newest: number;
  wallTime: number | undefined;
  #clock: number;
  readonly #disorder: number;

  constructor(disorder: number, clock: number, newest: number) {
    this.#disorder = disorder;
    this.#clock = clock;
    this.newest = newest;
  }

  stepOf({ firstTime, newestTime, idleMillis, wallTime, gap, ceiling }: Times, entries: Entry[]): Step {
    const disorder = this.#disorder;
    this.wallTime = wallTime;
    const rewind = this.newest === -Infinity && firstTime !== undefined;
    if (rewind) this.#clock = -Infinity;
    else if (this.newest === -Infinity && this.#clock === -Infinity) this.#clock = wallTime - disorder - idleMillis;
    const gapFrom = Math.max(this.#clock, Math.min(this.newest, wallTime));
    for (const { time } of entries) this.newest = Math.max(this.newest, time);
    this.newest = Math.max(this.newest, newestTime ?? firstTime ?? -Infinity);
    const most = Math.min(wallTime - disorder, ceiling === undefined ? Infinity : (ceiling ?? -Infinity));
    const reached = Math.max(this.#clock, Math.min(this.newest - disorder, most));
    this.#clock = Math.max(reached, Math.min(reached + idleMillis, most));
    const hasGap = gap && Number.isFinite(gapFrom);
    return {
      watermark: Number.isFinite(this.#clock) ? this.#clock : undefined,
      rewind,
      firstTime,
      newestTime: Number.isFinite(this.newest) ? this.newest : undefined,
      disorderMillis: ceiling === undefined ? disorder : undefined,
      completeUntil: ceiling === null ? NO_TIME : ceiling,
      lateAtOnce: true,
      gap: hasGap ? { from: gapFrom, to: Math.max(gapFrom, firstTime ?? wallTime), lossy: true } : undefined,
    };
  }
}

function* upgraded(head: SavedRecord[1], records: Iterable<SavedRecord>): Iterable<SavedRecord> {
  const spec: EngineSpec = head.spec;
  yield ['engine', { ...head, watermark: head.clock, skew: 0, gaps: [] }];
  let own: SavedRecord[] = [];
  let place = 0;
  for (const record of records) {
    if (record[0] === 'alert' && own.length > 0) {
      yield* upgradedAlert(spec.alerts[place++]!, own);
      own = [];
    }
    own.push(record);
  }
  if (own.length > 0) yield* upgradedAlert(spec.alerts[place]!, own);
}

function* upgradedAlert({ type, timeWindowMillis = 0 }: EngineSpec['alerts'][number], records: SavedRecord[]) {
  const valuesOf = (wanted: string) => records.flatMap(([kind, value]) => (kind === wanted ? [value] : []));
  const [alert] = valuesOf('alert');
  const own = valuesOf('own');
  const groups: Group[] = valuesOf('groups').flat();
  const now = alert.now ?? -Infinity;
  // A `new_value` kept a start of its own, since a gap began the alert's anew.
  const learningFrom = type === 'new_value' ? own[0] : null;
  const begun = typeof learningFrom === 'number' ? { start: learningFrom, phase: 'running', beginAt: null } : {};
  yield ['alert', { ...alert, ...begun }] satisfies SavedRecord;

  const stateOf = type === 'count' ? countReader(own, now - timeWindowMillis) : ([, , , , state]: Group) => state;
  yield* inBatches(
    'groups',
    mapped(groups, (group) => [group[1], group[2], group[3], stateOf(group)]),
  );
  yield* inBatches(
    'cooldowns',
    valuesOf('cooldowns')
      .flat()
      .map(([, ...cooldown]: Group) => cooldown),
  );
  yield* records.filter(([kind]) => kind === 'idle' || kind === 'idleCooldowns');

  if (type === 'metric') yield* metricSteps(own, groups);
  if (type === 'report') yield ['own', { ...own[0], offset: 0 }] satisfies SavedRecord;
  const history = new History({ now }, Infinity, Infinity);
  if (type === 'follow_up') for (const [key, time] of own[0].flat()) history.add(hashOf(key), time, 0, 1);
  else history.forgottenUntil = now;
  for (const record of history.save()) yield ['history 0', record] satisfies SavedRecord;

  const keys = new Map(groups.map(([id, key]) => [id, key]));
  const waiting = valuesOf('waiting')
    .flat()
    .map(({ group, row, ...match }) => ({
      ...match,
      offset: 0,
      isOrphan: group === -2 || (group >= 0 && keys.get(group) !== match.key),
    }));
  yield* inBatches('waiting', waiting);
}

function* mapped<T>(items: T[], map: (item: T) => unknown): Iterable<unknown> {
  for (const item of items) yield map(item);
}

/** A step was `[window, index, cells]`, with -1 for the open one, and its cells named groups by id. */
function* metricSteps(steps: [number, number, number[] | Buffer][], groups: Group[]): Iterable<SavedRecord> {
  const numbers = new Map(groups.map(([id], number) => [id, number]));
  for (const [, index, given] of steps.toSorted((a, b) => a[1] - b[1])) {
    const cells = Array.isArray(given)
      ? given
      : Array.from({ length: given.length / 4 }, (_, i) => given.readInt32LE(4 * i));
    if (cells.length > 0) yield ['own', [index, cells.map((cell) => (cell < 0 ? cell : numbers.get(cell)!))]];
  }
}

interface Tally {
  held: { sample: { time: number; line?: string }; serial: number; lateAt?: number }[][];
}

/**
 * Gives the matches of each group of a `count`, in order of id. A group's state was a tally; `[chain]`, the address of its
 * last record in the pages × 64 plus a count; or a compressed block, in base64 for its first group and by number after.
 */
function countReader(own: ([number, number, Buffer] | null)[], expiredUntil: number): (group: Group) => SavedMatches {
  const pages = new Map(own.flatMap((page) => (page ? [[page[0], decompress(page[2])] as const] : [])));
  const blocks: Map<number, SavedMatches>[] = [];
  return ([id, , seen, , state]) => {
    if (Array.isArray(state)) return chainMatches(pages, state[0], seen, expiredUntil);
    if (typeof state === 'object') return tallyMatches(state as Tally);
    const block = typeof state === 'string' ? blocks[blocks.push(readBlock(state)) - 1]! : blocks[state as number]!;
    const matches = block.get(id)!;
    block.delete(id);
    return matches;
  };
}

function tallyMatches({ held }: Tally): SavedMatches {
  const bySerial = new Map<number, [number, string | null, number[], number?]>();
  for (const [rule, list] of held.entries()) {
    for (const { sample, serial, lateAt } of list) {
      const match = bySerial.get(serial) ?? [sample.time, sample.line ?? null, []];
      if (typeof lateAt === 'number') match[3] = lateAt;
      match[2].push(rule);
      bySerial.set(serial, match);
    }
  }
  return [...bySerial].sort(([a], [b]) => a - b).map(([, match]) => match);
}

/**
 * An address counted 16-byte cells, 16,384 to a page. A record was: f64 time, f64 the newest time among the group's earlier
 * records, u32 the previous record's address, u16 rule, i16 the line's length or -1, and the line.
 */
function chainMatches(pages: Map<number, Buffer>, chain: number, seen: number, expiredUntil: number): SavedMatches {
  const matches: SavedMatches = [];
  for (let [address, newest] = [Math.floor(chain / 64), seen]; address > 0 && newest > expiredUntil; ) {
    const record = pages.get(Math.floor(address / 16_384))!.subarray((address % 16_384) * 16);
    const [time, length] = [record.readDoubleLE(0), record.readInt16LE(22)];
    const line = length < 0 ? null : record.toString('utf8', 24, 24 + length);
    if (time > expiredUntil) matches.unshift([time, line, [record.readUInt16LE(20)]]);
    [newest, address] = [record.readDoubleLE(8), record.readUInt32LE(16)];
  }
  return matches;
}

/** In Brotli: a line of JSON with `[id, form, time, the line's length or -1, …rules]` for each match, then the lines. */
function readBlock(base64: string): Map<number, SavedMatches> {
  const text = brotliDecompressSync(Buffer.from(base64, 'base64')).toString();
  let at = text.indexOf('\n') + 1;
  const groups = new Map<number, SavedMatches>();
  for (const [id, , time, length, ...rules] of JSON.parse(text.slice(0, at))) {
    const line = length < 0 ? null : text.slice(at, at + length);
    at += Math.max(0, length);
    groups.set(id, [...(groups.get(id) ?? []), [time, line, rules]]);
  }
  return groups;
}
