import type { Change, Delivery, Outbox } from '../../store/outbox.ts';
import { targetsOf } from '../intake/admit.ts';
import type { Directory } from '../intake/directory.ts';
import { PAGE } from '../schedule/schedule.ts';

const ENDPOINT_GONE = 'the config no longer has this endpoint, nor one in its place';

/** Deals with what an endpoint that the config no longer has leaves behind. Its sender must be stopped. */
export class EndpointHandover {
  #outbox: Outbox;
  #directory: Directory;
  #now: number;
  /** Message ids. Where two endpoints give way to one, the second finds its messages moved already. */
  #moved = new Set<string>();

  constructor(outbox: Outbox, directory: Directory, now: number) {
    this.#outbox = outbox;
    this.#directory = directory;
    this.#now = now;
  }

  /** Open pages go to a pager with the same scope: the same service, renamed. Its sender must be stopped too. */
  async notificationLog(endpoint: string, remembered: boolean): Promise<void> {
    const outbox = this.#outbox;
    const pagers = [...this.#directory.endpoints.values()].filter(({ audience }) => audience === 'pager');
    const { notificationLog } = await outbox.memory(endpoint);
    const forgotten: Change[] = [];
    for (const logEntry of notificationLog) {
      const successor = pagers.find(({ scope }) => scope === logEntry.openIn);
      const [message] = successor ? await outbox.loggedMessages(endpoint, [logEntry.key]) : [];
      if (successor) await outbox.change(successor.id, [{ kind: 'logEntry', logEntry, message }]);
      if (successor || !remembered) forgotten.push({ kind: 'forget', key: logEntry.key });
    }
    await outbox.change(endpoint, forgotten);
  }

  /**
   * A delivery moves to those of its alert's present endpoints that it was not addressed to, as when a mistyped URL is
   * mended. With none it becomes a dead letter, except that a resolve stays with an endpoint that is `remembered`.
   */
  async deliveries(endpoint: string, remembered: boolean): Promise<void> {
    for (let after = 0; ; ) {
      const page = await this.#outbox.waiting(endpoint, after, PAGE);
      if (page.length === 0) return;
      await this.#outbox.change(endpoint, await this.#changesFor(endpoint, page, remembered));
      after = page.at(-1)!.id;
    }
  }

  async #changesFor(gone: string, page: Delivery[], remembered: boolean): Promise<Change[]> {
    const messages = await this.#outbox.messages(page.map(({ id }) => id));
    const changes: Change[] = [];
    for (const [i, { id }] of page.entries()) {
      const message = messages[i]!;
      const addressees = await this.#outbox.addressees(id);
      const targets = targetsOf(message, this.#directory).filter((target) => !addressees.includes(target));
      if (targets.length > 0) this.#moved.add(message.id);
      if (this.#moved.has(message.id)) {
        // Its resolve follows it, and no longer goes to an endpoint that never took it.
        changes.push({ kind: 'readdress', id, endpoints: [...addressees.filter((one) => one !== gone), ...targets] });
        for (const endpoint of targets) changes.push({ kind: 'copy', id, endpoint, now: this.#now });
        changes.push({ kind: 'remove', ids: [id], ending: 'moved' });
      } else if (message.status !== 'resolved' || !remembered) {
        changes.push({ kind: 'bury', ids: [id], reason: ENDPOINT_GONE });
      }
    }
    return changes;
  }
}
