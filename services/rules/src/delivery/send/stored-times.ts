// A sender works on a clock that never steps, and the store holds wall-clock times. These convert between the two.
import type { RateLimiterState } from '@logbuddy/notify';
import type { Change, Delivery, NotificationLogEntry, Outbox } from '../../store/outbox.ts';
import type { SteadyClock } from '../steady-clock.ts';

/** A pause that an endpoint asks for is an hour at most. */
const LONGEST_PAUSE_MILLIS = 3_600_000;

/** Gives a time on the other clock. `ahead` is how far beyond the present such a time can lie. */
type Convert = (time: number, ahead?: number) => number;

/** A stored time that lies too far ahead was written before the wall clock was set back. 0 means never, and stays. */
function toSteady(clock: SteadyClock): Convert {
  const [now, offset] = [clock.now(), clock.offset];
  return (time, ahead = 0) => time && Math.min(time - offset, now + ahead);
}

function convertEntry<Entry extends NotificationLogEntry>(entry: Entry, convert: Convert): Entry {
  return { ...entry, firedAt: convert(entry.firedAt), touchedAt: convert(entry.touchedAt) };
}

function convertRateLimiter(state: RateLimiterState, convert: Convert): RateLimiterState {
  return {
    ...state,
    pausedUntil: convert(state.pausedUntil, LONGEST_PAUSE_MILLIS),
    failingSince: state.failingSince && convert(state.failingSince),
    recent: state.recent.map(([second, count]) => [Math.floor(convert(second * 1000) / 1000), count]),
  };
}

type Memory = Awaited<ReturnType<Outbox['memory']>>;

export function memoryFromStore({ notificationLog, rateLimiter }: Memory, clock: SteadyClock): Memory {
  const convert = toSteady(clock);
  return {
    notificationLog: notificationLog.map((entry) => convertEntry(entry, convert)),
    rateLimiter: rateLimiter && convertRateLimiter(rateLimiter, convert),
  };
}

/** Changes them in place. */
export function deliveriesFromStore(deliveries: Delivery[], clock: SteadyClock): Delivery[] {
  const convert = toSteady(clock);
  for (const delivery of deliveries) {
    delivery.createdAt = convert(delivery.createdAt);
    delivery.failingSince &&= convert(delivery.failingSince);
  }
  return deliveries;
}

export function changesForStore(changes: Change[], { offset }: SteadyClock): Change[] {
  if (offset === 0) return changes;
  const convert: Convert = (time) => time && time + offset;
  return changes.map((change) => {
    if (change.kind === 'logEntry') return { ...change, logEntry: convertEntry(change.logEntry, convert) };
    if (change.kind === 'rateLimiter') return { ...change, state: convertRateLimiter(change.state, convert) };
    if (change.kind === 'fail') return { ...change, failingSince: convert(change.failingSince) };
    if (change.kind === 'replace') return { ...change, createdAt: convert(change.createdAt) };
    return change.kind === 'lose' ? { ...change, now: convert(change.now) } : change;
  });
}
