// Pairs a test's expectations with the notifications that came. An expectation may fit several notifications, so this
// is a maximum bipartite matching.
import { groupBy, iso, parseInstant } from '@logbuddy/base';
import type { Expectation } from '@logbuddy/config';
import type { Notification } from '@logbuddy/protocol';

/** True for an object or a list. */
const hasKeys = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const show = (value: unknown) => JSON.stringify(value) ?? 'nothing';
/** A test may give a fraction to four significant digits, as a summary prints it. */
const rounded = (value: number) => Number(value.toPrecision(4));

/** Where `got` is not as `wanted`. Keys that `wanted` leaves out may be anything. `shown` is `got` with its secrets masked. */
function differences(wanted: unknown, got: unknown, shown: unknown, path: string): string[] {
  if (Array.isArray(wanted) && Array.isArray(got) && wanted.length !== got.length) {
    return [`${path}: expected ${wanted.length}, got ${got.length}`];
  }
  if (hasKeys(wanted) && hasKeys(got) && hasKeys(shown)) {
    return Object.entries(wanted).flatMap(([key, item]) =>
      differences(item, got[key], shown[key], path ? `${path}.${key}` : key),
    );
  }
  const isRounded = typeof got === 'number' && !Number.isInteger(got) && rounded(got) === wanted;
  const isSame = got !== undefined && !hasKeys(wanted) && !hasKeys(got) && String(wanted) === String(got);
  return isSame || isRounded ? [] : [`${path}: expected ${show(wanted)}, got ${show(shown)}`];
}

/** The expectation with its timestamp in the ISO form that notifications use. */
function wantedBy(expectation: Expectation): Expectation {
  const { timestamp } = expectation;
  return timestamp ? { ...expectation, timestamp: iso(parseInstant(timestamp)) } : expectation;
}

const mismatches = (expectation: Expectation, got: Notification, shown?: Notification) => {
  const whole = { partial: false, ...got };
  return differences(wantedBy(expectation), whole, shown ? { ...whole, ...shown } : whole, '');
};

/** The path to one of an expectation's scalar values, and whether that value may be a rounded fraction. */
type Leaf = { path: string[]; mayBeRounded: boolean };

function leavesOf(wanted: unknown, path: string[] = []): Leaf[] {
  if (hasKeys(wanted)) return Object.entries(wanted).flatMap(([key, item]) => leavesOf(item, [...path, key]));
  return [{ path, mayBeRounded: typeof wanted === 'number' && rounded(wanted) === wanted }];
}

/** The values at these leaves, as a lookup key. An expectation has the same key as every notification that fits it. */
function keyOf(item: unknown, leaves: Leaf[]): string {
  const values = leaves.map(({ path, mayBeRounded }) => {
    const value = path.reduce((at, key) => (hasKeys(at) ? at[key] : undefined), item);
    return String(mayBeRounded ? rounded(Number(value)) : value);
  });
  return JSON.stringify(values);
}

/** A set of equal expectations, and the notifications that fit them. */
interface Kind {
  /** Their indexes in the test's `expect`. */
  places: number[];
  fitting: Notification[];
  /** An index into `fitting`: the notifications before it are already paired. */
  free: number;
  /** A search for an augmenting path has failed here, so later searches need not pass through this kind. */
  isStuck: boolean;
}

function kindsOf(expected: Expectation[], got: Notification[]): Kind[] {
  const indexes = new Map<string, Map<string, Notification[]>>();
  return [...groupBy(expected.keys(), (place) => JSON.stringify(expected[place])).values()].map((places) => {
    const wanted = wantedBy(expected[places[0]!]!);
    const leaves = leavesOf(wanted);
    const layout = JSON.stringify(leaves);
    const index = indexes.get(layout) ?? groupBy(got, (one) => keyOf({ partial: false, ...one }, leaves));
    indexes.set(layout, index);
    const fitting = (index.get(keyOf(wanted, leaves)) ?? []).filter((one) => mismatches(wanted, one).length === 0);
    return { places, fitting, free: 0, isStuck: false };
  });
}

/** Pairs `kind` with one more notification, along an augmenting path if none that fits is free. False if there is none. */
function claim(kind: Kind, holders: Map<Notification, Kind>): boolean {
  /** The kinds that the search has reached, each with the notification that it would give up and the kind that would get it. */
  const asked = new Map<Kind, [Notification, Kind] | undefined>([[kind, undefined]]);
  for (const one of asked.keys()) {
    if (one.isStuck) continue;
    while (holders.has(one.fitting[one.free]!)) one.free++;
    const free = one.fitting[one.free];
    if (free) {
      for (let move: [Notification, Kind] | undefined = [free, one]; move; move = asked.get(move[1]))
        holders.set(...move);
      return true;
    }
    for (const taken of one.fitting) if (!asked.has(holders.get(taken)!)) asked.set(holders.get(taken)!, [taken, one]);
  }
  for (const one of asked.keys()) one.isStuck = true;
  return false;
}

/** Bounds the search for the nearest notification: comparisons in all, and at least so many for each missing one. */
const NEAREST = { inAll: 20_000, atLeast: 10 };

/**
 * What was expected and did not come, each with the notification nearest to it; and what came unexpected.
 * Expectations are held against the original values, and the result shows each notification as `mask` gives it.
 */
export function compare(expected: Expectation[], got: Notification[], mask = (one: Notification) => one) {
  const holders = new Map<Notification, Kind>();
  // The kinds that fit the fewest notifications are paired first, which keeps augmenting paths rare.
  const kinds = kindsOf(expected, got).sort((a, b) => a.fitting.length - b.fitting.length);
  const unmet = kinds.flatMap((kind) => kind.places.filter(() => !claim(kind, holders)));
  const unexpected = new Set(got.filter((one) => !holders.has(one)));
  const eventOf = ({ alertName, status }: Expectation | Notification) => `${status} ${alertName}`;
  const byEvent = groupBy(unexpected, eventOf);
  const most = Math.max(NEAREST.atLeast, NEAREST.inAll / unmet.length);
  const missing = unmet
    .sort((a, b) => a - b)
    .map((place) => {
      const expectation = expected[place]!;
      const others = byEvent.get(eventOf(expectation)) ?? [];
      const [nearest] = others
        .slice(0, most)
        .map((notification) => ({ notification, differences: mismatches(expectation, notification) }))
        .sort((a, b) => a.differences.length - b.differences.length);
      if (!nearest) return { expectation, nearest };
      others.splice(others.indexOf(nearest.notification), 1);
      unexpected.delete(nearest.notification);
      const shown = mask(nearest.notification);
      return {
        expectation,
        nearest: { notification: shown, differences: mismatches(expectation, nearest.notification, shown) },
      };
    });
  return { missing, unexpected: [...unexpected].map((one) => mask(one)) };
}
