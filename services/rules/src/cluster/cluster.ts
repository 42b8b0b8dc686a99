import { randomUUID } from 'node:crypto';
import { Bell, messageOf, Queue } from '@logbuddy/base';
import type { Config } from '@logbuddy/config';
import { homeOf } from '@logbuddy/engine';
import { fingerprint } from '@logbuddy/notify';
import type { SourceHealth } from '@logbuddy/protocol';
import { advertisedAddress, type Logger, type ServiceContext } from '@logbuddy/server';
import type { Role } from '../delivery/role.ts';
import type { Deployment, LocalService } from '../deployment.ts';
import { repeatedly } from '../repeatedly.ts';
import type { Postgres } from '../store/postgres/postgres.ts';
import { DELIVERY_LEASE, leaseOf } from '../store/sql.ts';
import { ClusterCommands } from './commands.ts';
import { DeliveryLeader } from './delivery-leader.ts';
import { Forwarder } from './forwarder.ts';
import { Leases } from './leases.ts';
import { placeSources } from './placement.ts';
import { CHECK_MILLIS, Readers, type Situation } from './readers.ts';
import { type Peer, Registry, type Report, type View } from './registry.ts';

const RENEW_MILLIS = 1000;
/** After PostgreSQL was away every lease has run out. The others get this long to renew theirs. */
const STEADY_MILLIS = 3000;
/** How long a stop waits for a store that does not answer. */
const STOP_MILLIS = 20_000;

/** This rule service's part in a cluster: it renews its leases, does their work, and mirrors what the others report. */
export class Cluster implements Deployment {
  readonly fleet = new Readers(() => this.#situation());
  readonly commands: ClusterCommands;
  readonly role: Role;
  outage: string | undefined;
  #service!: LocalService;
  #db: Postgres;
  #log: Logger;
  #api: string;
  #registry: Registry;
  #leases: Leases;
  #deliveryLeader: DeliveryLeader;
  #forwarder: Forwarder;
  #view: View = { peers: [], leases: new Map(), settings: '', commands: [] };
  #renewals = new Queue();
  /** On the wall clock, like the leases, so that a step forward counts as a gap in the renewals. */
  #renewedAt = Date.now();
  /** On the monotonic clock. Until then, this member takes over no lease that has run out. */
  #steadyFrom = 0;
  #bells = { members: new Bell(), outbox: new Bell() };
  #digests = new WeakMap<Config, string>();
  #stopLoops: (() => Promise<void>)[] = [];
  #leaving = false;
  /** The same for all members, for as long as the store lasts. */
  #id = '';

  constructor(db: Postgres, context: ServiceContext) {
    const { app, log } = context;
    this.#db = db;
    this.#log = log;
    this.#api = advertisedAddress(app, app.controlPanelServerPort);
    const address = advertisedAddress(app, app.grpcSettings.serverPort);
    this.#registry = new Registry(db, app.store!, address, (news) => {
      this.#bells[news === 'outbox' ? 'outbox' : 'members'].ring();
      if (news === 'outbox') this.#service.dispatcher.announce();
    });
    const holder = { begin: this.#begin.bind(this), end: this.#end.bind(this), changed: () => this.fleet.review() };
    this.#leases = new Leases(this.#registry, holder, log);
    db.tokens = this.#leases.tokens;
    this.#deliveryLeader = new DeliveryLeader(db, log);
    this.#forwarder = new Forwarder(context);
    this.role = {
      sends: () => this.#leases.has(DELIVERY_LEASE),
      judges: (source) => this.#leases.has(leaseOf(source)),
      isAgreed: (config) => this.#peers().every(({ report }) => report.config === this.#digest(config)),
      additions: this.#deliveryLeader.additions,
    };
    this.commands = new ClusterCommands(this.#registry, this, () => this.#service);
  }

  async attach(service: LocalService): Promise<void> {
    this.#service = service;
  }

  async join(): Promise<void> {
    this.#id = (await this.#service.store.changeSetting('cluster', (id) => id ?? randomUUID())) as string;
    await this.#registry.join();
    await this.renew();
    await this.#leases.settled();
    this.#stopLoops = [
      repeatedly('renew the leases', RENEW_MILLIS, this.#log, () => this.renew(), this.#bells.members),
      repeatedly('look at the outbox', RENEW_MILLIS, this.#log, () => this.#deliveryLeader.look(), this.#bells.outbox),
      repeatedly('choose readers', CHECK_MILLIS, this.#log, async () => this.fleet.check()),
    ];
    this.#log.info({ address: this.#registry.address, store: this.#db.connections.title }, 'joined the cluster');
  }

  /** The leases are renewed until `stopService` has made its last commits, and are then free at once. */
  async stop(stopService: () => Promise<void>): Promise<void> {
    const timer = setTimeout(() => this.#db.close(), this.outage ? 0 : STOP_MILLIS);
    this.#leaving = true;
    await this.#leases.settled();
    await stopService();
    await Promise.all([this.#deliveryLeader.end(), ...this.#stopLoops.map((stop) => stop())]);
    await this.#registry.leave();
    this.#forwarder.keep([]);
    clearTimeout(timer);
  }

  /** Tells the others this member's state, and acts on theirs. */
  renew(): Promise<void> {
    return this.#renewals.run(async () => {
      const unsettled = this.#leases.unsettled();
      try {
        const view = await this.#registry.renew(this.#report());
        if (view.settings !== this.#view.settings) await this.commands.loadSettings();
        this.#view = view;
      } catch (error) {
        this.outage = messageOf(error);
        throw error;
      }
      const now = performance.now();
      if (this.outage || Date.now() - this.#renewedAt > STEADY_MILLIS) this.#steadyFrom = now + STEADY_MILLIS;
      if (this.outage) this.#log.info('the store answers again');
      this.#renewedAt = Date.now();
      this.outage = undefined;
      if (this.#leaving) return;
      this.#leases.pursue(this.#wanted(), this.#view, unsettled, now >= this.#steadyFrom);
      for (const session of this.#service.sessions) {
        const report = this.#holderOf(session.name)?.report.held[session.name];
        if (report) session.mirror(report);
      }
      this.commands.run(this.#view.commands);
      this.#forwarder.keep(this.#peers().map(({ address }) => address));
      this.fleet.review();
    });
  }

  forward(source: string, requests: Buffer[]): Promise<void> | undefined {
    const holder = this.#holderOf(source);
    return holder && this.#forwarder.push(holder.address, source, requests);
  }

  placeOf(source: string): { ruleService: string | null; readers: string[] } {
    if (this.role.judges(source)) return { ruleService: this.#registry.address, readers: this.fleet.readersOf(source) };
    const holder = this.#holderOf(source);
    return { ruleService: holder?.address ?? null, readers: holder?.report.held[source]?.readers ?? [] };
  }

  get failure(): string | undefined {
    return this.outage ?? this.#leases.failure;
  }

  get status(): object {
    const sender = this.#view.leases.get(DELIVERY_LEASE)?.member;
    const ruleServices = this.#peers()
      .map(({ id, address, report }) => ({ address, api: report.api, config: report.config, delivers: id === sender }))
      .sort((a, b) => a.address.localeCompare(b.address));
    return { store: this.#db.connections.title, ruleServices, ingestServices: this.fleet.addresses };
  }

  #peers(): Peer[] {
    return this.#view.peers.filter(({ live }) => live);
  }

  /** The member that has the source, unless that is this one. */
  #holderOf(source: string): Peer | undefined {
    const member = this.#view.leases.get(leaseOf(source))?.member;
    if (member === this.#registry.id || this.role.judges(source)) return undefined;
    return this.#peers().find(({ id }) => id === member);
  }

  #wanted(): Set<string> {
    const { leases } = this.#view;
    const peers = this.#peers();
    const candidates = peers.map(({ id, report }) => ({ id, ...report }));
    const places = placeSources(candidates, (source) => leases.get(leaseOf(source))?.member);
    const wanted = [...places].flatMap(([source, id]) => (id === this.#registry.id ? leaseOf(source) : []));
    const sender = peers.find(({ id }) => id === leases.get(DELIVERY_LEASE)?.member) ?? peers[0];
    return new Set(sender?.id === this.#registry.id ? [DELIVERY_LEASE, ...wanted] : wanted);
  }

  async #begin(lease: string): Promise<void> {
    if (lease === DELIVERY_LEASE) {
      this.#deliveryLeader.begin(this.#service);
      return this.#bells.outbox.ring();
    }
    this.#service.dispatcher.reconsider();
    // The session is taken up even if the store fails now, and then recovers with its next epoch.
    await Promise.all(
      this.#sessionsOf(lease).map(async (session) => {
        await this.#registry.allowRecovery(session.name).catch(() => {});
        await session.resume();
      }),
    );
  }

  async #end(lease: string): Promise<void> {
    if (lease === DELIVERY_LEASE) return this.#deliveryLeader.end();
    await Promise.all(this.#sessionsOf(lease).map((session) => session.suspend()));
  }

  /** The sessions under a source's lease: its own, and those of its derived sources. */
  #sessionsOf(lease: string) {
    return this.#service.sessions.filter(({ name }) => leaseOf(name) === lease);
  }

  /** Tells whether members have the same config. It covers secrets, so it is kept too short to confirm a guessed one. */
  #digest(config: Config): string {
    if (!this.#digests.has(config)) {
      const { endpoints, routes, healthEndpoints } = config.app;
      const text = JSON.stringify([endpoints, routes, healthEndpoints, [...config.sources], config.rules]);
      this.#digests.set(config, fingerprint(text).slice(0, 6));
    }
    return this.#digests.get(config)!;
  }

  #report(): Report {
    const { config, sessions } = this.#service;
    const held = sessions
      .filter(({ name }) => this.role.judges(name))
      .map(({ name, failure, ownStatus: status }) => [
        name,
        { failure, status, health: this.fleet.healthOf(name), readers: this.fleet.readersOf(name) },
      ]);
    return {
      config: this.#digest(config),
      api: this.#api,
      sources: [...config.sources.keys()],
      retired: sessions.flatMap(({ name }) => (config.sources.has(name) || name !== homeOf(name) ? [] : name)),
      held: Object.fromEntries(held),
    };
  }

  #situation(): Situation {
    const { stopped } = this.commands;
    // There is no service yet while it applies its first config.
    const { config, sessions = [] } = this.#service ?? {};
    const holdings = sessions.flatMap((session) => {
      const source = stopped.includes(session.name) ? undefined : config!.sources.get(session.name);
      if (!this.role.judges(session.name) || session.name !== homeOf(session.name)) return [];
      const { intervalsMillis = [], delayAfterStartUpMillis = 0 } = source?.schedule ?? {};
      const hasSchedule = intervalsMillis.length > 0 || delayAfterStartUpMillis > 0;
      const token = this.#leases.tokens.get(leaseOf(session.name))!;
      return { session, token, platform: source?.pathInfo.platform, hasSchedule };
    });
    const members = this.#peers().map(({ address }) => address);
    return {
      cluster: this.#id,
      address: this.#registry.address,
      members,
      stopped,
      holdings,
      healthOf: this.#healthOf.bind(this),
    };
  }

  #healthOf(source: string): SourceHealth | undefined {
    if (this.outage) return { state: 'failing', error: this.outage, lag: 0 };
    if (this.role.judges(source)) return undefined;
    const moving: SourceHealth = { state: 'waiting', error: 'it is moving to another rule service', lag: 0 };
    return this.#holderOf(source)?.report.held[source]?.health ?? moving;
  }
}
