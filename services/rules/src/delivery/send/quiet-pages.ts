// Not every firing is followed by a resolve: some alert types have none, and one may have become a dead letter. So a
// group loses its quiet members and a quiet page is closed, unless the incident says that the alert still fires.
import type { Incidents } from '../../store/incidents.ts';
import type { NotificationLogEntry, Outbox } from '../../store/outbox.ts';
import type { Incident } from '../incidents/incident.ts';
import { quietMillisOf } from '../schedule/groups.ts';
import { PAGE, type Schedule } from '../schedule/schedule.ts';
import { digestKeyOf } from '../schedule/waiting.ts';
import type { SteadyClock } from '../steady-clock.ts';

interface Context {
  incidents: Incidents;
  outbox: Outbox;
  clock: SteadyClock;
  /** Stores the sender's changes so far. */
  flush(): Promise<void>;
}

/** When an incident last fired, on the sender's clock; 0 if it has ended. */
function lastFiredAt(incident: Incident | undefined, clock: SteadyClock): number {
  if (!incident || incident.state === 'resolved') return 0;
  return incident.lasting ? clock.now() : incident.firedAt - clock.offset;
}

export async function dropQuietMembers(schedule: Schedule, { incidents, clock }: Context): Promise<void> {
  const { groups, notificationLog, endpoint } = schedule;
  const now = clock.now();
  const quiet = groups.dueAt <= now ? groups.quiet(now).slice(0, PAGE) : [];
  if (quiet.length === 0) return;
  const current = await incidents.current(quiet.map(({ member }) => member.key));
  for (const entry of quiet) {
    const { key, groupKey } = entry.member;
    entry.touchedAt = lastFiredAt(current.get(key), clock);
    if (entry.touchedAt + quietMillisOf(endpoint) > now) continue;
    groups.leave(key);
    if (!groups.hasMembers(groupKey)) notificationLog.makeQuiet(groupKey);
  }
}

export async function closeQuietPages(schedule: Schedule, { incidents, outbox, clock, flush }: Context): Promise<void> {
  const { groups, notificationLog, waiting, endpoint } = schedule;
  const now = clock.now();
  if (notificationLog.dueAt > now) return;
  const quiet = notificationLog.review(now, (logEntry) => waiting.hasKey(logEntry)).slice(0, PAGE);
  if (quiet.length === 0) return;
  await flush();
  const current = await incidents.current(quiet.map(({ key }) => key));

  async function firedAtOf({ key, source, alert }: NotificationLogEntry): Promise<number> {
    if (groups.hasMembers(key)) return now;
    // A storm's page stands for many keys, or for many groups.
    if (key === digestKeyOf(source, alert)) return (await incidents.anyLasting(source, alert)) ? now : 0;
    if (key === waiting.digestKeyOfGroups(alert)) return groups.isEmpty ? 0 : now;
    // The firings of an acknowledged incident no longer reach the pager, but they keep its page open.
    const incident = current.get(key);
    return incident?.lasting || incident?.state === 'acknowledged' ? lastFiredAt(incident, clock) : 0;
  }

  for (const logEntry of quiet) {
    const firedAt = await firedAtOf(logEntry);
    if (firedAt + quietMillisOf(endpoint) > now) logEntry.touchedAt = firedAt;
    else {
      const [last] = await outbox.loggedMessages(endpoint.id, [logEntry.key]);
      schedule.close(logEntry, notificationLog.closing(last!, now + clock.offset), now);
    }
  }
}
