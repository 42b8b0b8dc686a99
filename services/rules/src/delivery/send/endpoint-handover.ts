import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Message } from '@logbuddy/notify';
import type { Change, Delivery, Outbox } from '../../store/outbox.ts';
import type { Store } from '../../store/store.ts';
import { addressByRoutes } from '../incidents/addressing.ts';
import { union } from '../incidents/incident.ts';
import type { Directory } from '../intake/directory.ts';
import type { Subject } from '../intake/subject.ts';
import { isMemberEntry } from '../schedule/groups.ts';
import { PAGE } from '../schedule/schedule.ts';

const ENDPOINT_GONE = 'the config no longer has this endpoint, nor one in its place';

/**
 * After a change of the config, moves what waits for an endpoint to those that its alert has instead, as when a
 * mistyped URL is mended. Every sender must be stopped meanwhile.
 */
export class EndpointHandover {
  #outbox: Outbox;
  #incidents: Store['incidents'];
  #directory: Directory;
  #now: number;
  /** Message ids. Where two endpoints give way to one, the second finds its messages moved already. */
  #moved = new Set<string>();

  constructor({ outbox, incidents }: Pick<Store, 'outbox' | 'incidents'>, directory: Directory, now: number) {
    this.#outbox = outbox;
    this.#incidents = incidents;
    this.#directory = directory;
    this.#now = now;
  }

  /** `isRemembered`: this process still knows the endpoint's address, even if the config no longer has it. */
  async handOver(endpoint: string, isRemembered: boolean): Promise<void> {
    /** By key, the endpoints to which a firing has moved, and to which the key's later messages must follow it. */
    const successors = new Map<string, string[]>();
    for (let after = 0; ; await nextTurn()) {
      const page = await this.#outbox.waiting(endpoint, after, PAGE);
      const suspects = page.filter(({ source, alert }) =>
        this.#directory.mayBeMisaddressed(endpoint, { dataSource: source, alertName: alert }),
      );
      if (suspects.length > 0)
        await this.#outbox.change(endpoint, await this.#changesFor(endpoint, suspects, isRemembered, successors));
      if (page.length < PAGE) break;
      after = page.at(-1)!.id;
    }
    const isGone = !this.#directory.endpoints.has(endpoint);
    if (isGone || successors.size > 0) await this.#moveLog(endpoint, isGone, isRemembered, successors);
  }

  /**
   * The open pages of an endpoint that is gone go to a pager with the same scope, which is the same service under a
   * new name. A group's members go wherever its page or its waiting digest has gone.
   */
  async #moveLog(endpoint: string, isGone: boolean, isRemembered: boolean, successors: Map<string, string[]>) {
    const outbox = this.#outbox;
    const pagers = [...this.#directory.endpoints.values()].filter(({ audience }) => audience === 'pager');
    const { notificationLog } = await outbox.memory(endpoint);
    const renamed = new Map<string, string>();
    for (const logEntry of isGone ? notificationLog : []) {
      const successor = pagers.find(({ scope }) => scope === logEntry.openIn);
      if (!successor) continue;
      const [message] = await outbox.loggedMessages(endpoint, [logEntry.key]);
      await outbox.change(successor.id, [{ kind: 'logEntry', logEntry, message }]);
      renamed.set(logEntry.key, successor.id);
    }
    for (const logEntry of notificationLog.filter(isMemberEntry)) {
      const { groupKey } = logEntry.member;
      const pager = renamed.get(groupKey);
      for (const id of pager ? [pager] : (successors.get(groupKey) ?? []))
        await outbox.change(id, [{ kind: 'logEntry', logEntry }]);
      if (pager) renamed.set(logEntry.key, pager);
    }
    const forgotten = notificationLog.filter(({ key }) => renamed.has(key) || (isGone && !isRemembered));
    await outbox.change(
      endpoint,
      forgotten.map(({ key }) => ({ kind: 'forget', key })),
    );
  }

  async #changesFor(from: string, page: Delivery[], isRemembered: boolean, successors: Map<string, string[]>) {
    const directory = this.#directory;
    const isGone = !directory.endpoints.has(from);
    const messages = await this.#outbox.messages(page.map(({ id }) => id));
    const incidents = await this.#incidents.find(messages.flatMap(({ incident }) => incident ?? []));
    const hashes = new Map(incidents.map(({ incident }) => [incident.id, incident.hashes]));
    const changes: Change[] = [];
    for (const [i, { id, key, status }] of page.entries()) {
      const message = messages[i]!;
      const subject = directory.subjectOfStored(message, this.#now, hashes.get(message.incident!));
      const following = successors.get(key) ?? [];
      if (following.length === 0 && !isGone && directory.mayReach(withUnknownGroup(subject, message)).includes(from))
        continue;

      const { endpoints, groupKeys } = addressByRoutes(subject, message.backfill === true, directory);
      const addressees = await this.#outbox.addressees(id);
      const isNews = status === 'firing' || status === 'report';
      const unaddressed = status === 'acknowledged' ? [] : endpoints.filter((one) => !addressees.includes(one));
      const targets = isNews ? unaddressed : union(unaddressed, following);
      if (isNews && targets.length > 0) successors.set(key, union(following, targets));
      for (const endpoint of targets) {
        // A group's digest keeps the group's key. Any other firing joins a group anew.
        const groupKey = message.digest ? (page[i]!.groupKey ?? undefined) : groupKeys?.get(endpoint);
        changes.push({ kind: 'copy', id, to: { endpoint, groupKey }, key: message.key, now: this.#now });
      }
      if (targets.length > 0) this.#moved.add(message.id);
      // An endpoint that still exists may have had the firing, and is then owed the resolve as well.
      const leaves = this.#moved.has(message.id) && (isNews || isGone || following.length > 0);
      if (leaves || targets.length > 0) {
        const kept = addressees.filter((one) => one !== from || !leaves);
        changes.push({ kind: 'readdress', id, endpoints: union(kept, targets) });
      }
      if (leaves) changes.push({ kind: 'remove', ids: [id], ending: 'moved' });
      else if (isGone && status === 'acknowledged' && !isRemembered)
        changes.push({ kind: 'remove', ids: [id], ending: 'unneeded' });
      else if (isGone && (isNews || !isRemembered)) changes.push({ kind: 'bury', ids: [id], reason: ENDPOINT_GONE });
    }
    return changes;
  }
}

/** A digest of several groups does not show their values, so any route by group may be the one that it took. */
function withUnknownGroup(subject: Subject, { digest }: Message) {
  return digest && digest.groups.length > 1 ? { ...subject, group: undefined } : subject;
}
