import { parseInstant } from '@logbuddy/base';
import type { Expectation } from '@logbuddy/config';
import type { Notification } from '@logbuddy/engine';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const show = (value: unknown) => JSON.stringify(value) ?? 'nothing';

/** Where `got` is not as `wanted`. Keys that `wanted` leaves out may be anything. */
function differences(wanted: unknown, got: unknown, path: string): string[] {
  if (Array.isArray(wanted) && Array.isArray(got) && wanted.length !== got.length) {
    return [`${path}: expected ${wanted.length}, got ${got.length}`];
  }
  if (isObject(wanted) && isObject(got)) {
    return Object.entries(wanted).flatMap(([key, item]) => differences(item, got[key], path ? `${path}.${key}` : key));
  }
  // A third may be written 0.3333, as a summary prints it.
  const isRounded = typeof got === 'number' && !Number.isInteger(got) && Number(got.toPrecision(4)) === wanted;
  const isSame = got !== undefined && !isObject(wanted) && !isObject(got) && String(wanted) === String(got);
  return isSame || isRounded ? [] : [`${path}: expected ${show(wanted)}, got ${show(got)}`];
}

/** An expectation with its time written as a notification's is. */
function wantedBy(expectation: Expectation): Expectation {
  const { timestamp } = expectation;
  return timestamp ? { ...expectation, timestamp: new Date(parseInstant(timestamp)!).toISOString() } : expectation;
}

const mismatches = (expectation: Expectation, got: Notification) =>
  differences(wantedBy(expectation), { partial: false, ...got }, '');

/** The paths at which `wanted` has text. Unlike a number, text must be met exactly, so it can be looked up. */
function textPaths(wanted: unknown): string[][] {
  if (!isObject(wanted)) return typeof wanted === 'string' ? [[]] : [];
  return Object.entries(wanted).flatMap(([key, item]) => textPaths(item).map((path) => [key, ...path]));
}

const valueAt = (item: unknown, path: string[]) => path.reduce((at, key) => (isObject(at) ? at[key] : undefined), item);

/** Finds the notifications that fit an expectation. Equal expectations share their lists, of which `free` only shrinks. */
function fittingAmong(got: Notification[]) {
  const indexes = new Map<string, Map<string, Notification[]>>();
  const known = new Map<string, { all: Notification[]; free: Notification[] }>();
  return (expectation: Expectation) => {
    const wanted = wantedBy(expectation);
    const paths = textPaths(wanted);
    const textsOf = (item: unknown) => JSON.stringify(paths.map((path) => String(valueAt(item, path))));
    const index = kept(indexes, JSON.stringify(paths), () => {
      const byTexts = new Map<string, Notification[]>();
      for (const one of got) kept(byTexts, textsOf({ partial: false, ...one }), () => []).push(one);
      return byTexts;
    });
    return kept(known, JSON.stringify(wanted), () => {
      const all = (index.get(textsOf(wanted)) ?? []).filter((one) => mismatches(wanted, one).length === 0);
      return { all, free: all.toReversed() };
    });
  };
}

function kept<T>(map: Map<string, T>, key: string, make: () => T): T {
  return map.get(key) ?? map.set(key, make()).get(key)!;
}

/** Gives as many expectations as possible a notification each. A loose one makes way for a strict one. */
function pair(expected: Expectation[], got: Notification[]): Map<Notification, Expectation> {
  const pairs = new Map<Notification, Expectation>();
  const fitting = fittingAmong(got);
  const place = (one: Expectation, tried: Set<Notification>): boolean => {
    const { all, free } = fitting(one);
    while (pairs.has(free.at(-1)!)) free.pop();
    const found =
      free.pop() ?? all.find((choice) => !tried.has(choice) && place(pairs.get(choice)!, tried.add(choice)));
    if (found) pairs.set(found, one);
    return found !== undefined;
  };
  for (const one of expected) place(one, new Set());
  return pairs;
}

/** What was expected and did not come, each with the notification nearest to it; and what came unexpected. */
export function compare(expected: Expectation[], got: Notification[]) {
  const pairs = pair(expected, got);
  const met = new Set(pairs.values());
  const unexpected = new Set(got.filter((one) => !pairs.has(one)));
  const missing = expected
    .filter((one) => !met.has(one))
    .map((expectation) => {
      const [nearest] = [...unexpected]
        .filter(({ alertName, status }) => alertName === expectation.alertName && status === expectation.status)
        .map((notification) => ({ notification, differences: mismatches(expectation, notification) }))
        .sort((a, b) => a.differences.length - b.differences.length);
      if (nearest) unexpected.delete(nearest.notification);
      return { expectation, nearest };
    });
  return { missing, unexpected: [...unexpected] };
}
