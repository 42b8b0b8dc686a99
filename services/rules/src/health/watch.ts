import { HEALTH_ALERT, sendHeartbeat } from '@logbuddy/notify';
import type { Notification } from '@logbuddy/protocol';
import type { Logger } from '@logbuddy/server';
import { repeatedly } from '../repeatedly.ts';
import { HealthAlerts } from './alerts.ts';
import { Health, type HealthSnapshot, type SourceSnapshot } from './problems.ts';
import type { Watched } from './watched.ts';

const LOOK_MILLIS = 3000;
const HEARTBEAT_MILLIS = 60_000;
const MANY_DEAD = 1000;
/** The name of a setting. It is true if the previous sender may have sent health alerts that it could not store. */
export const SENDER_LOST = 'senderLost';

/** Raises health alerts and sends the heartbeat, until the returned function is called. */
export async function watchHealth(service: Watched, log: Logger): Promise<() => Promise<void>> {
  const { dispatcher, store } = service;
  const health = new Health();
  let isSenderLost = (await store.setting(SENDER_LOST)) === true;
  const alerts = new HealthAlerts(
    (await store.history.page({ alertName: HEALTH_ALERT, active: true, limit: 100_000 })).items,
    isSenderLost ? [...service.config.sources.keys()] : [],
    Date.now(),
  );
  /** Alerts that were sent while the store was failing. They are stored, under the same ids, once it works again. */
  const unstored = new Map<string, Notification>();
  let letters = { at: -Infinity, rows: [] as HealthSnapshot['deadLetters'] };
  let wellAt = -Infinity;
  let beatAt = -Infinity;

  async function look(signal: AbortSignal): Promise<void> {
    const now = Date.now();
    const { outage } = service.deployment;
    const { dead } = outage ? { dead: 0 } : await store.outbox.counts();
    // Grouping a great many every few seconds would slow reading.
    if (!outage && (dead < MANY_DEAD || letters.rows.length === 0 || now - letters.at >= 60_000))
      letters = { at: now, rows: await store.outbox.deadLetters() };
    const snapshot = snapshotOf(service, letters.rows);
    const judged = alerts.judge(health.problems(snapshot, now), now);
    const news = [...unstored.values(), ...judged];
    const isWell = !alerts.anyFiring && news.length === 0 && snapshot.sources.every(({ state }) => state !== 'failing');
    wellAt = isWell ? now : -Infinity;
    if (isSenderLost && !alerts.anyDoubtful && !outage) {
      await store.setSetting(SENDER_LOST, false);
      isSenderLost = false;
    }
    if (news.length === 0) return;
    try {
      // A write would wait its turn behind one that waits for the store to come back.
      if (outage) throw new Error(outage);
      await dispatcher.accept(news, (outgoing) => store.history.record(outgoing, now));
    } catch (error) {
      // A full disk, or a store that is down, is the very thing that somebody must hear of.
      for (const notification of judged) {
        if (notification.status !== 'firing' || !(await dispatcher.sendUnstored(notification, signal))) continue;
        unstored.set(notification.id, notification);
        alerts.recorded([notification]);
      }
      throw error;
    }
    unstored.clear();
    alerts.recorded(news);
    for (const { status, summary } of news) log[status === 'firing' ? 'warn' : 'info'](summary);
  }

  async function beat(signal: AbortSignal): Promise<void> {
    const url = service.config.app.heartbeatUrl;
    const now = Date.now();
    if (!url || now - beatAt < HEARTBEAT_MILLIS || now - wellAt > 2 * LOOK_MILLIS) return;
    beatAt = now;
    const failure = await sendHeartbeat(url, signal);
    if (failure) throw new Error(failure);
  }

  const stops = [
    repeatedly('raise health alerts', LOOK_MILLIS, log, look),
    repeatedly('send the heartbeat', () => (service.config.app.heartbeatUrl ? 1000 : LOOK_MILLIS), log, beat),
  ];
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}

function snapshotOf(service: Watched, deadLetters: HealthSnapshot['deadLetters']): HealthSnapshot {
  return {
    sources: [...service.config.sources.keys()].map((name) => sourceSnapshot(service, name)),
    asleep: service.sleep.period?.until === null,
    reloadFaults: service.reloadFailure?.faults ?? [],
    failingEndpoints: service.dispatcher.senders.failing(),
    deadLetters,
  };
}

function sourceSnapshot(service: Watched, name: string): SourceSnapshot {
  const { status } = service.session(name);
  const { read = 0, parsed = 0, parseFailures = 0 } = status?.progress.counts ?? {};
  const { droppedGroups = 0, droppedWaits = 0, skippedChecks = 0, unjudged = 0 } = status?.stats ?? {};
  const lags = status?.progress.time.lags.parts.filter(({ handling }) => handling !== 'offset') ?? [];
  return {
    name,
    platform: service.config.sources.get(name)?.pathInfo.platform,
    ...service.healthOf(name),
    totals: { read, parsed, parseFailures, droppedGroups, droppedWaits, skippedChecks, unjudged },
    latePart: lags.toSorted((a, b) => b.at - a.at)[0]?.part,
    parseFailure: status?.progress.examples.parseFailures,
    lost: status?.progress.lost,
    blocked: status?.blocked?.[0],
  };
}
