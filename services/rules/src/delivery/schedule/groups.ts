import type { Policy } from '@logbuddy/notify';
import type { Change, Delivery, Ending, NotificationLogEntry } from '../../store/outbox.ts';
import { QUIET_MILLIS } from '../incidents/incident.ts';

/** The notification log's entry for one key that fires within one of the endpoint's groups. */
export type MemberEntry = NotificationLogEntry & Required<Pick<NotificationLogEntry, 'member'>>;

export const isMemberEntry = (entry: NotificationLogEntry): entry is MemberEntry => entry.member !== undefined;

/** After this long with no firing, a page is closed and a group loses a member, unless the alert still fires. */
export const quietMillisOf = ({ resolveAfterMillis }: Policy): number => resolveAfterMillis || QUIET_MILLIS;

/**
 * Which keys are firing in each group of an endpoint with `groupBy`. A member's firings take on the group's key, under
 * which the schedule folds them. Of the members' resolves and acknowledgements, only the last one does so and goes on.
 */
export class Groups {
  /** No member has been quiet for long enough before this. */
  dueAt = 0;
  #quietMillis: number;
  #write: (change: Change) => void;
  /** By the member's own key. */
  #members = new Map<string, MemberEntry>();
  #counts = new Map<string, { members: number; acknowledged: number }>();

  constructor(policy: Policy, saved: MemberEntry[], write: (change: Change) => void) {
    this.#quietMillis = quietMillisOf(policy);
    this.#write = write;
    for (const entry of saved) this.#add(entry);
  }

  get isEmpty(): boolean {
    return this.#members.size === 0;
  }

  hasMembers(groupKey: string): boolean {
    return this.#counts.has(groupKey);
  }

  /** Takes deliveries in order of id, and may change their key. Returns the ending of one that goes no further. */
  admit(delivery: Delivery, now: number): Ending | undefined {
    const { id, key, source, alert, status } = delivery;
    const known = this.#members.get(key);
    const groupKey = known?.member.groupKey ?? (status === 'firing' ? delivery.groupKey : null);
    if (!groupKey || groupKey === key || (status === 'firing' && !delivery.groupKey)) return undefined;

    if (status === 'resolved') {
      this.leave(key);
      if (this.hasMembers(groupKey)) return 'grouped';
    } else {
      const isAcknowledged = status === 'acknowledged';
      const member = { key, groupKey, isAcknowledged };
      const entry = { key: `member ${key}`, source, alert, firedAt: 0, touchedAt: now, member };
      if (known) this.#remove(known);
      this.#add(entry);
      if (known?.member.isAcknowledged !== isAcknowledged) this.#write({ kind: 'logEntry', logEntry: entry });
      const { members, acknowledged } = this.#counts.get(groupKey)!;
      if (isAcknowledged && acknowledged < members) return 'grouped';
    }
    delivery.key = delivery.groupKey = groupKey;
    this.#write({ kind: 'join', id, groupKey });
    return undefined;
  }

  leave(key: string): void {
    const entry = this.#members.get(key)!;
    this.#remove(entry);
    this.#write({ kind: 'forget', key: entry.key });
  }

  /** The members that have had no firing for a long time. The caller has each `leave`, or renews its `touchedAt`. */
  quiet(now: number): MemberEntry[] {
    const quiet: MemberEntry[] = [];
    let earliest = Infinity;
    for (const entry of this.#members.values()) {
      const dueAt = entry.touchedAt + this.#quietMillis;
      if (dueAt <= now) quiet.push(entry);
      earliest = Math.min(earliest, dueAt);
    }
    this.dueAt = Math.max(earliest, now + 1000);
    return quiet;
  }

  #add(entry: MemberEntry): void {
    const { key, groupKey, isAcknowledged } = entry.member;
    const { members = 0, acknowledged = 0 } = this.#counts.get(groupKey) ?? {};
    this.#counts.set(groupKey, { members: members + 1, acknowledged: acknowledged + Number(isAcknowledged) });
    this.#members.set(key, entry);
    this.dueAt = Math.min(this.dueAt, entry.touchedAt + this.#quietMillis);
  }

  #remove({ member: { key, groupKey, isAcknowledged } }: MemberEntry): void {
    const counts = this.#counts.get(groupKey)!;
    counts.acknowledged -= Number(isAcknowledged);
    if (--counts.members === 0) this.#counts.delete(groupKey);
    this.#members.delete(key);
  }
}
