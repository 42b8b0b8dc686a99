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

function mismatches(expectation: Expectation, got: Notification): string[] {
  const { timestamp } = expectation;
  const wanted = timestamp
    ? { ...expectation, timestamp: new Date(parseInstant(timestamp)!).toISOString() }
    : expectation;
  return differences(wanted, { partial: false, ...got }, '');
}

/** Gives as many expectations as possible a notification each. A loose one makes way for a strict one. */
function pair(expected: Expectation[], got: Notification[]): Map<Notification, Expectation> {
  const pairs = new Map<Notification, Expectation>();
  const fitting = new Map(expected.map((one) => [one, got.filter((other) => mismatches(one, other).length === 0)]));
  const place = (one: Expectation, tried: Set<Notification>): boolean => {
    const choices = fitting.get(one)!;
    const found =
      choices.find((choice) => !pairs.has(choice)) ??
      choices.find((choice) => !tried.has(choice) && place(pairs.get(choice)!, tried.add(choice)));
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
