import type { Share, SourceHealth } from '@logbuddy/protocol';
import type { Assignment, Claim, ClusterNews, Report } from '@logbuddy/protocol/grpc';
import { capabilitiesOf } from '@logbuddy/sources';
import type { Fleet, Member } from '../fleet.ts';
import { Refusal } from '../refusal.ts';
import type { EpochJudge, Opened, Session } from '../session.ts';
import { preferredReader } from './placement.ts';
import { SharedSource } from './shares/shared-source.ts';

/** A reader's silence is counted in checks and not in time, so that a freeze of this process makes no reader look dead. */
export const CHECK_MILLIS = 500;
const MOST_SILENT_CHECKS = 12;
/** A new rule service waits this many checks before it chooses readers, so that every ingest service has attached. */
const FIRST_CHECKS = 3;
/** A reader that reports but reads nothing for `millis` loses its partitions for `excludeMillis`. */
const STALL = { millis: 15_000, excludeMillis: 60_000 };
/** A reader that cannot read one of its partitions for this long is excluded too, since another reader might manage. */
const STUCK_MILLIS = 7000;
/** Status names a partition that is not being read after so long. It is a failure once a takeover should be over. */
const UNREAD_MILLIS = { waiting: 3000, failing: 15_000 };
const WORST_FIRST = ['failing', 'waiting', 'running'];

/** A source whose lease this rule service has. */
export interface Holding {
  session: Session;
  token: number;
  /** Undefined where it is stopped, or the config no longer has it. */
  platform: string | undefined;
  hasSchedule: boolean;
}

/** What the cluster knows now. */
export interface Situation {
  cluster: string;
  address: string;
  members: string[];
  stopped: string[];
  holdings: Holding[];
  /** The health of a source that this rule service does not judge. */
  healthOf(source: string): SourceHealth | undefined;
}

/** Who may read a source. */
interface Grant {
  /** Of the source's lease. */
  token: number;
  /** Orders the grants under one token. */
  serial: number;
  readers: string[];
  shared?: SharedSource;
  /** The readers that are left out for a while, and until when. */
  excluded: Map<string, number>;
}

/** A reader's id is its HTTP address, a space and a random part. */
const addressIn = (reader: string) => reader.split(' ')[0]!;

/** The ingest services of a cluster. Each attaches to every rule service, which chooses its own sources' readers. */
export class Readers implements Fleet {
  assignment: Assignment = { revisions: {} };
  #situation: () => Situation;
  #attached = new Map<Member, { report?: Report; silent: number; told?: string }>();
  #grants = new Map<string, Grant>();
  #checks = 0;
  #serial = 0;

  constructor(situation: () => Situation) {
    this.#situation = situation;
  }

  /** The addresses of all that answer. */
  get addresses(): string[] {
    return [...this.#reports().keys()].sort().map(addressIn);
  }

  assign(change: Partial<Assignment>): void {
    this.assignment = { ...this.assignment, ...change };
    this.review();
  }

  join(member: Member): void {
    this.#attached.set(member, { silent: 0 });
    this.review();
  }

  leave(member: Member): void {
    if (this.#attached.delete(member)) this.review();
  }

  /** Every `CHECK_MILLIS`. */
  check(): void {
    this.#checks++;
    for (const [{ report }, seen] of this.#attached) {
      seen.silent = report === seen.report ? seen.silent + 1 : 0;
      seen.report = report;
      // The assignment is repeated every second as a heartbeat, but not to a silent reader, where it would only pile up.
      if (this.#checks % 2 === 0 && seen.silent < MOST_SILENT_CHECKS) seen.told = undefined;
    }
    this.review();
  }

  readersOf(source: string): string[] {
    return this.#grants.get(source)?.readers.map(addressIn) ?? [];
  }

  sharedSource(source: string): SharedSource | undefined {
    return this.#grants.get(source)?.shared;
  }

  judgeOf(session: Session): EpochJudge {
    return this.sharedSource(session.name) ?? session;
  }

  open(session: Session, reader = '', share?: Share): Promise<Opened> {
    const grant = this.#grants.get(session.name);
    if (!grant?.readers.includes(reader)) throw new Refusal('stale', 'the source has another reader or rule service');
    return grant.shared?.open(reader, share) ?? session.open();
  }

  healthOf(source: string): SourceHealth {
    const situation = this.#situation();
    if (situation.stopped.includes(source)) return { state: 'stopped', lag: 0 };
    const foreign = situation.healthOf(source);
    if (foreign) return foreign;
    const reports = this.#reports();
    const all = (this.#grants.get(source)?.readers ?? []).map((reader): SourceHealth => {
      const health = new Map(Object.entries(reports.get(reader)?.sources ?? {})).get(source);
      return health && health.state !== 'stopped' ? health : { state: 'waiting', lag: 0 };
    });
    const worst = all.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))[0];
    const lag = all.reduce((sum, { lag }) => sum + lag, 0);
    if (worst) return { ...worst, error: worst.error || undefined, ...this.#holdUp(source, worst), lag };
    if (reports.size > 0 || this.#checks < MOST_SILENT_CHECKS) return { state: 'waiting', lag: 0 };
    return { state: 'failing', error: 'no ingest service is connected', lag: 0 };
  }

  /** Chooses each source's readers, and tells the ingest services what has changed. */
  review(): void {
    const { cluster, address, members, stopped, holdings } = this.#situation();
    const reports = this.#reports();
    const isReady = members.length === 1 || this.#checks >= FIRST_CHECKS;
    const before = this.#grants;
    this.#grants = new Map();
    for (const holding of isReady || before.size > 0 ? holdings : []) {
      const { name } = holding.session;
      const old = before.get(name);
      this.#grants.set(name, this.#grant(holding, old?.token === holding.token ? old : undefined, reports, cluster));
    }
    for (const [name, { shared }] of before) if (shared !== this.sharedSource(name)) void shared?.keep([]);

    for (const [member, seen] of this.#attached) {
      const claims = [...this.#grants].map(([name, { token, serial, readers, shared }]): [string, Claim] => [
        name,
        {
          token,
          serial,
          address,
          readers: readers.map(addressIn),
          yours: readers.includes(member.id!),
          shared: !!shared,
        },
      ]);
      const news: ClusterNews = { members, stopped, claims: Object.fromEntries(claims) };
      const assignment = { ...this.assignment, clusterJson: JSON.stringify(news) };
      const text = JSON.stringify(assignment);
      if (text !== seen.told) member.assign(assignment);
      seen.told = text;
    }
  }

  /** Which unread partition holds back a shared source's watermark. A reader's own error would vanish at each rebalance. */
  #holdUp(source: string, { state: worst, error }: SourceHealth): Partial<SourceHealth> | undefined {
    for (const state of worst === 'failing' ? (['failing'] as const) : (['failing', 'waiting'] as const)) {
      const unread = this.sharedSource(source)?.assignments.unread(performance.now(), UNREAD_MILLIS[state]);
      if (unread) return { state, error: `the clock waits until ${unread} can be read${error ? `: ${error}` : ''}` };
    }
    return undefined;
  }

  #grant(holding: Holding, old: Grant | undefined, reports: Map<string, Report | undefined>, cluster: string): Grant {
    const { session, token, platform, hasSchedule } = holding;
    const { name } = session;
    const now = performance.now();
    const capabilities = platform === undefined ? {} : capabilitiesOf(platform);
    const excluded = new Map([...(old?.excluded ?? [])].filter(([, until]) => until > now));
    // A partition that nobody can read must not exclude one reader after another, as each rebalance holds up alerts.
    const stuck = excluded.size === 0 ? (old?.shared?.assignments.stuck(STUCK_MILLIS) ?? []) : [];
    const stalled = old?.shared?.assignments.stalled(performance.now(), STALL.millis) ?? [];
    for (const reader of [...stuck, ...stalled]) excluded.set(reader, now + STALL.excludeMillis);
    const fit = [...reports.keys()].filter((reader) => !excluded.has(reader));
    const all = platform === undefined ? [] : (fit.length > 0 ? fit : [...reports.keys()]).sort();

    // A schedule would leave the others waiting for a reader's next epoch.
    const spreads = capabilities.shareable === true && !hasSchedule;
    const isReading = (reader: string) => (reports.get(reader)?.sources[name]?.state ?? 'stopped') !== 'stopped';
    // A source that senders are connected to moves only when its reader has gone.
    const staying = capabilities.holdsConnections
      ? (old?.readers.find((reader) => all.includes(reader)) ?? all.find(isReading))
      : undefined;
    const readers = spreads || all.length === 0 ? all : [staying ?? preferredReader(name, all)!];

    const shared = spreads ? (old?.shared ?? new SharedSource(session, cluster)) : undefined;
    if (old && old.shared === shared && old.readers.join() === readers.join()) return { ...old, excluded };
    void shared?.keep(readers);
    return { token, serial: ++this.#serial, readers, shared, excluded };
  }

  /** The latest report of each reader that is not silent. A reader that has reconnected may be attached twice. */
  #reports(): Map<string, Report | undefined> {
    const reports = new Map<string, Report | undefined>();
    for (const [{ id, report }, { silent }] of this.#attached)
      if (id && silent < MOST_SILENT_CHECKS) reports.set(id, report ?? reports.get(id));
    return reports;
  }
}
