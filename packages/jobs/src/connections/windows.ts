import { Engine, planOf } from '@logbuddy/engine';
import type { Job } from '@logbuddy/protocol';
import { emptyEpoch, type Notification, type ReadEpoch } from '@logbuddy/protocol';
import { jobOf } from '../job.ts';
import { specFor } from '../spec.ts';
import { DISORDER_MILLIS, FORMAT } from './format.ts';

export interface WindowSettings {
  statsWindow: number;
  targetHost?: string;
  sourceHost?: string;
  /** The first epochs hold the lines that were in the file before the job started. */
  fromStart: boolean;
  /** The job ends after those lines. */
  exitAtEnd: boolean;
  encoding?: string;
}

export interface Window {
  from: string;
  to: string;
  connectedToTarget: string[];
  connectedFromSource: string[];
  /** Null where nobody connected. */
  topSource: string | null;
  topConnections: number;
  connections: number;
}

/**
 * The three reports of each window. A line that was already there counts in the window of its own time. A new one counts
 * in the window in which it is read, so that a window goes out as it ends and its stragglers count in the next.
 */
export class ConnectionWindows {
  readonly job: Job;
  readonly #settings: WindowSettings;
  readonly #engine: Engine;
  #newest = -Infinity;
  /** The start of the first window that has not gone out. Undefined until the lines already there are read. */
  #open: number | undefined;

  constructor(settings: WindowSettings) {
    const { statsWindow: timeWindowMillis, targetHost, sourceHost, encoding } = settings;
    const report = (group: string, field?: string, equals?: string) => ({
      type: 'report' as const,
      timeWindowMillis,
      groupBy: [group],
      maxGroups: 10_000_000,
      ...(field ? { requiredRules: [{ check: { field, equals } }] } : { top: 1 }),
    });
    const alerts = {
      topSource: report('sourceHost'),
      ...(targetHost && { connectedToTarget: report('sourceHost', 'targetHost', targetHost) }),
      ...(sourceHost && { connectedFromSource: report('targetHost', 'sourceHost', sourceHost) }),
    };
    const spec = specFor('connections', alerts, DISORDER_MILLIS);
    this.#settings = settings;
    this.#engine = new Engine(spec);
    this.job = jobOf({ ...FORMAT, encoding }, planOf(spec), DISORDER_MILLIS);
  }

  /** Hosts that were forgotten because a window had too many. */
  get droppedHosts(): number {
    return this.#engine.stats().droppedGroups;
  }

  take(epoch: ReadEpoch): Window[] {
    if (this.#open !== undefined || !this.#settings.fromStart) return this.#live(epoch);
    for (const entry of epoch.entries) {
      // A line that is too late for its own window counts in the oldest open one.
      entry.time = Math.max(entry.time, Math.min(this.#newest, epoch.wallTime) - DISORDER_MILLIS);
      this.#newest = Math.max(this.#newest, entry.time);
    }
    const windows = windowsOf(this.#judge(epoch.entries, Math.min(this.#newest, epoch.wallTime), DISORDER_MILLIS));
    const caughtUp = epoch.caughtUpAt !== undefined && !this.#settings.exitAtEnd;
    return caughtUp ? [...windows, ...this.#live(emptyEpoch(epoch.wallTime))] : windows;
  }

  /** The windows that are still open. */
  finish(): Window[] {
    return windowsOf(this.#engine.finish());
  }

  #judge(entries: ReadEpoch['entries'], newestTime: number, disorderMillis: number): Notification[] {
    if (newestTime === -Infinity) return [];
    const step = { watermark: newestTime - disorderMillis, newestTime, disorderMillis, lateAtOnce: true };
    return this.#engine.judge(entries, step);
  }

  #live({ entries, wallTime }: ReadEpoch): Window[] {
    const { statsWindow } = this.#settings;
    if (this.#open === undefined) {
      this.#open = wallTime - (wallTime % statsWindow);
    }
    for (const entry of entries) entry.time = wallTime;
    const notifications = this.#judge(entries, wallTime, 0);
    const ended: Window[] = [];
    for (; this.#open + statsWindow <= wallTime; this.#open += statsWindow) {
      ended.push(emptyWindow(new Date(this.#open).toISOString(), new Date(this.#open + statsWindow).toISOString()));
    }
    return windowsOf(notifications, ended);
  }
}

function emptyWindow(from: string, to: string): Window {
  return {
    from,
    to,
    connectedToTarget: [],
    connectedFromSource: [],
    topSource: null,
    topConnections: 0,
    connections: 0,
  };
}

function windowsOf(reports: Notification[], empty: Window[] = []): Window[] {
  const windows = new Map(empty.map((window) => [window.from, window]));
  for (const { alertName, from, to, rows, total } of reports as Required<Notification>[]) {
    const window = windows.get(from) ?? emptyWindow(from, to);
    const hosts = rows.map(({ group }) => Object.values(group)[0]!);
    if (alertName === 'connectedToTarget' || alertName === 'connectedFromSource') window[alertName] = hosts.sort();
    else Object.assign(window, { topSource: hosts[0], topConnections: rows[0]!.count, connections: total });
    windows.set(from, window);
  }
  return [...windows.values()].sort((a, b) => (a.from < b.from ? -1 : 1));
}
