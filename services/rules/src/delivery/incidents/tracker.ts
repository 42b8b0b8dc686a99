import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bell } from '@logbuddy/base';
import { HEALTH_ALERT, HEALTH_SOURCE, type Message } from '@logbuddy/notify';
import type { Outgoing } from '../../store/history.ts';
import type { IncidentUpdate, StoredIncident } from '../../store/incidents.ts';
import { DELIVERY_LEASE, leaseOf } from '../../store/sql.ts';
import type { DeliveryContext } from '../context.ts';
import type { Subject } from '../intake/subject.ts';
import { SteadyClock } from '../steady-clock.ts';
import { HoldWatch } from './hold-watch.ts';
import type { Hold, Incident } from './incident.ts';
import { Inhibitors } from './inhibitors.ts';
import { type Responder, step, type World } from './step.ts';

/** How often to look whether a hold has ended, and to try again after a failure. */
export const POLL_MILLIS = 1000;
/** With nothing due, the tracker still looks this often for a step of the wall clock. */
const IDLE_MILLIS = 30_000;
/** Incidents reviewed before commits get a turn. */
const PAGE = 500;
/** A firing is inhibited even by one that comes this much later in the same batch, as two alerts on one fault may. */
const TOGETHER_MILLIS = 1000;

/** A notification on its way in, masked. */
export interface Arrival {
  message: Message;
  subject: Subject;
}

/** What a person says of some incidents. */
export interface Response extends Responder {
  type: 'acknowledge' | 'resolve';
  ids: string[];
}

/**
 * Feeds `step` with notifications, people's responses and the time, and stores what it gives. It keeps no incident in
 * memory. Each incident has one writer, the process that holds its source's lease, which fences every write.
 */
export class IncidentTracker {
  /** Rung when `reviewMillis` has become shorter. */
  readonly bell = new Bell();
  #context: DeliveryContext;
  #holds: HoldWatch;
  #clock = new SteadyClock();
  /** The wall clock's offset that the stored times are right for. */
  #offset = 0;
  /** No incident is due before this. */
  #dueAt = 0;
  /** The incidents to review next, whether or not they are due. */
  #sweep: 'open' | 'held' | undefined;

  constructor(context: DeliveryContext) {
    this.#context = context;
    this.#holds = new HoldWatch(context);
  }

  /** The config has changed, or this process has gained a lease. */
  reconsider(): void {
    this.#sweep = 'open';
    this.#dueAt = 0;
    this.bell.ring();
  }

  /** How long the next `review` can wait. */
  get reviewMillis(): number {
    if (this.#sweep) return POLL_MILLIS;
    return Math.max(0, Math.min(this.#dueAt - Date.now(), this.#holds.isEmpty ? IDLE_MILLIS : POLL_MILLIS));
  }

  /** What to commit for these notifications. Call it, and commit, within one turn of `addressing`. */
  async admit(arrivals: Arrival[], now: number): Promise<Outgoing[]> {
    await this.#followClock();
    const keys = new Set(arrivals.flatMap(({ message }) => (message.status === 'report' ? [] : message.key)));
    const current = await this.#context.store.incidents.current([...keys]);
    const { world, inhibitors } = await this.#worldOf(arrivals, now);
    const outgoing: Outgoing[] = [];
    for (const i of inhibitorsFirst(arrivals, inhibitors)) {
      const { message, subject } = arrivals[i]!;
      const outcome = step(current.get(message.key), { type: 'notification', message, subject }, world);
      outgoing[i] = outcome.outgoing!;
      if (message.backfill) this.#holds.sawBackfill(message.dataSource);
      const { incident } = outcome;
      if (!incident) continue;
      if (incident.current) current.set(incident.key, incident);
      else current.delete(incident.key);
      inhibitors.note(incident, subject);
      this.#watch(incident);
    }
    return outgoing;
  }

  /** Where a firing of each subject would go now, and what would hold it back. It changes nothing. */
  async preview(subjects: Subject[]): Promise<{ endpoints: string[]; heldBy?: Hold }[]> {
    const batch = subjects.map((subject) => ({ subject }));
    const { world } = await this.#worldOf(batch, Date.now());
    return subjects.map((subject) => ({ endpoints: world.directory.route(subject), heldBy: world.holdOf(subject) }));
  }

  /** Returns the ids that it has dealt with: not those that are unknown, or that another process writes. */
  respond({ ids, comment, ...response }: Response): Promise<string[]> {
    const { addressing, store, setup } = this.#context;
    const event = { ...response, comment: comment && setup.redactor.text(comment) };
    return addressing.run(() => this.#apply(() => store.incidents.find(ids), event));
  }

  /** Reviews the incidents that are due, and those whose hold has ended. With none, it asks the store nothing. */
  async review(signal: AbortSignal): Promise<void> {
    const { store, addressing } = this.#context;
    try {
      if (this.#clock.offset !== this.#offset) await addressing.run(() => this.#followClock());
      const now = Date.now();
      if (!this.#sweep && (await this.#holds.anyEnded(now))) this.#sweep ??= 'held';
      const [sweep, isDue] = [this.#sweep, this.#dueAt <= now];
      if (sweep) {
        this.#sweep = undefined;
        const seqs = await addressing.run(() => {
          this.#holds.clear();
          // Only an escalation can make a new config matter to an incident that is neither held nor due.
          const mayEscalate = this.#context.setup.directory.escalates;
          return store.incidents.seqs(sweep === 'open' && mayEscalate ? 'open' : 'held');
        });
        await this.#reviewAll(seqs, signal);
      }
      if (isDue) {
        const seqs = await addressing.run(async () => {
          this.#dueAt = await store.incidents.nextDue(now);
          return store.incidents.seqs({ dueBy: now });
        });
        await this.#reviewAll(seqs, signal);
      }
    } catch (error) {
      this.#sweep = 'open';
      this.#dueAt = 0;
      throw error;
    }
  }

  async #reviewAll(seqs: number[], signal: AbortSignal): Promise<void> {
    const { store, addressing } = this.#context;
    for (let at = 0; at < seqs.length && !signal.aborted; at += PAGE) {
      if (at > 0) await nextTurn();
      await addressing.run(() => this.#apply(() => store.incidents.at(seqs.slice(at, at + PAGE)), { type: 'review' }));
    }
  }

  /** Steps those of the loaded incidents that this process writes, in one transaction for each lease. */
  async #apply(
    load: () => Promise<StoredIncident[]>,
    event: { type: 'review' } | Omit<Response, 'ids'>,
  ): Promise<string[]> {
    const { store, setup, senders, announce } = this.#context;
    await this.#followClock();
    const now = Date.now();
    const own = (await load()).flatMap(({ incident, firing }) => {
      const lease = this.#heldLeaseOf(incident);
      return lease
        ? { incident, firing, lease, subject: setup.directory.subjectOfStored(firing, now, incident.hashes) }
        : [];
    });
    const { world } = await this.#worldOf(own, now);
    const writes = new Map<string, { updates: IncidentUpdate[]; outgoing: Outgoing[] }>();
    for (const { incident: before, firing, lease, subject } of own) {
      const { incident = before, outgoing, update } = step(before, { ...event, message: firing, subject }, world);
      this.#watch(incident);
      if (JSON.stringify(incident) === JSON.stringify(before)) continue;
      const write = writes.get(lease) ?? { updates: [], outgoing: [] };
      writes.set(lease, write);
      if (outgoing) write.outgoing.push(outgoing);
      else write.updates.push({ incident: { ...incident, seq: before.seq }, firing, deliveries: [], ...update });
    }
    for (const [lease, { updates, outgoing }] of writes) {
      // A review that a power cut undoes is simply done again, but nobody would repeat a person's word.
      await store.incidents.save(updates, outgoing, now, { lease, synced: event.type !== 'review' });
      if (outgoing.length > 0) announce();
      senders.wakeEach(outgoing.flatMap(({ endpoints }) => endpoints));
      senders.wakeEach(updates.flatMap(({ deliveries }) => deliveries.map(({ endpoint }) => endpoint)));
    }
    return own.map(({ incident }) => incident.id);
  }

  async #worldOf(batch: { subject: Subject }[], now: number): Promise<{ world: World; inhibitors: Inhibitors }> {
    const { setup, store, silences, senders } = this.#context;
    const inhibitors = new Inhibitors(setup.directory, now);
    await inhibitors.load(
      store.incidents,
      batch.map(({ subject }) => subject),
    );
    const silenceOf = silences.at(now);
    const world: World = {
      now,
      directory: setup.directory,
      endpointOf: (id) => senders.endpointOf(id),
      hasCaughtUp: (source) => this.#holds.hasCaughtUp(source),
      holdOf(subject) {
        const inhibitor = inhibitors.holdOf(subject);
        const silence = inhibitor ? undefined : silenceOf(subject);
        return silence ? { by: 'silence', id: silence.id } : inhibitor;
      },
    };
    return { world, inhibitors };
  }

  #watch({ held, dueAt = Infinity }: Incident): void {
    if (dueAt < this.#dueAt || (held && this.#holds.isEmpty)) this.bell.ring();
    if (held) this.#holds.add(held);
    this.#dueAt = Math.min(this.#dueAt, dueAt);
  }

  /** The lease under which an incident is written, if this process holds it. */
  #heldLeaseOf({ source, alert }: Pick<Incident, 'source' | 'alert'>): string | undefined {
    const { role, setup } = this.#context;
    if (alert !== HEALTH_ALERT && role.judges(source)) return leaseOf(source);
    // Health alerts, and what is left of a source that a reload has removed, belong to the process that sends.
    const isSenders = alert === HEALTH_ALERT || !setup.config.sources.has(source);
    return isSenders && role.sends() ? DELIVERY_LEASE : undefined;
  }

  /** After a step of the wall clock, moves the stored times with it, so that no incident escalates early or late. */
  async #followClock(): Promise<void> {
    const { offset } = this.#clock;
    if (offset === this.#offset) return;
    const { setup, store } = this.#context;
    const sources = [...setup.config.sources.keys(), HEALTH_SOURCE].filter((source) =>
      this.#heldLeaseOf({ source, alert: '' }),
    );
    await store.incidents.shift(sources, offset - this.#offset);
    this.#offset = offset;
    this.#dueAt = 0;
    this.bell.ring();
  }
}

/** The order in which to step a batch: its own, but that an inhibitor's firing goes before others of the same moment. */
function inhibitorsFirst(arrivals: Arrival[], inhibitors: Inhibitors): Iterable<number> {
  if (!arrivals.some(({ subject }) => inhibitors.isWatched(subject))) return arrivals.keys();
  // By key, the rank of its last notification, which a later one must not pass.
  const latest = new Map<string, number>();
  const ranks = arrivals.map(({ message: { key, status, timestamp }, subject }) => {
    const lead = status === 'firing' && inhibitors.isWatched(subject) ? TOGETHER_MILLIS : 0;
    latest.set(key, Math.max(Date.parse(timestamp) - lead, latest.get(key) ?? -Infinity));
    return latest.get(key)!;
  });
  return [...arrivals.keys()].sort((a, b) => ranks[a]! - ranks[b]!);
}
