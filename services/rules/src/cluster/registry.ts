import { randomUUID } from 'node:crypto';
import type { Json } from '@logbuddy/base';
import type { SourceHealth } from '@logbuddy/protocol';
import { SENDER_LOST } from '../health/watch.ts';
import type { Session } from '../session.ts';
import { CHANNEL, Connections } from '../store/postgres/connections.ts';
import type { Postgres } from '../store/postgres/postgres.ts';
import { DELIVERY_LEASE, type Statement } from '../store/sql.ts';

/** How long a lease lasts. PostgreSQL's clock measures it, so the members' clocks need not agree. */
const LEASE = "interval '8 seconds'";
/** A low estimate of how fast saved state loads. */
const RECOVERED_BYTES_PER_MILLI = 4000;
const ANNOUNCE: Statement = [`NOTIFY ${CHANNEL}, 'members'`];
/**
 * Sets `SENDER_LOST` if the delivery lease ran out long ago. A dead holder is replaced within seconds, so this one was
 * cut off from the store, and may have sent health alerts that are recorded nowhere.
 */
const noteLostSender = (column: 'address' | 'name', value: string): Statement => [
  `INSERT INTO settings SELECT ?, 'true' FROM leases JOIN members ON id = member
   WHERE name = ? AND ${column} = ? AND expires_at < now() - interval '45 seconds'
   ON CONFLICT (name) DO UPDATE SET value = 'true'`,
  ...[SENDER_LOST, DELIVERY_LEASE, value],
];

export interface SourceReport extends Pick<Session, 'failure' | 'status'> {
  health: SourceHealth;
  /** The addresses of the ingest services that read it. */
  readers: string[];
}

/** What a member tells the others with each renewal. */
export interface Report {
  /** A digest of its config. */
  config: string;
  /** Its HTTP address. */
  api: string;
  /** The sources in its config, and those that only the store still has. */
  sources: string[];
  retired: string[];
  held: Record<string, SourceReport>;
}

export interface Peer {
  id: string;
  address: string;
  live: boolean;
  report: Report;
}

/** The cluster as of one renewal. */
export interface View {
  peers: Peer[];
  leases: Map<string, { member: string; token: number }>;
  /** Changes whenever a setting does. */
  settings: string;
  commands: { id: string; request: string }[];
}

/** One member's access to the tables through which rule services share their work. */
export class Registry {
  readonly id = randomUUID();
  readonly address: string;
  #db: Postgres;
  /** Renewals have a connection of their own, so that they wait behind no commit. */
  #own: Connections;

  constructor(db: Postgres, url: string, address: string, onNews: (news: string) => void) {
    this.address = address;
    this.#db = db;
    this.#own = new Connections(url, { size: 1, answerMillis: 4000, onNews });
  }

  /** This process listens on its address, so any earlier member there is gone and its leases need not run out. */
  async join(): Promise<void> {
    await this.#own.run(
      noteLostSender('address', this.address),
      ["DELETE FROM members WHERE address = ? OR expires_at < now() - interval '1 day'", this.address],
      ["DELETE FROM commands WHERE asked_at < now() - interval '1 day'"],
      ['DELETE FROM awaited WHERE until < now()'],
    );
  }

  async renew(report: Report): Promise<View> {
    type Row = Omit<Peer, 'report'> & { report: string };
    type Lease = { name: string; member: string; token: number };
    const [, peers, leases, commands, [settings]] = await this.#own.run<
      [unknown[], Row[], Lease[], View['commands'], [{ digest: string }]]
    >(
      [
        `INSERT INTO members VALUES (?, ?, now() + ${LEASE}, ?)
         ON CONFLICT (id) DO UPDATE SET expires_at = greatest(members.expires_at, excluded.expires_at), report = excluded.report`,
        ...[this.id, this.address, JSON.stringify(report)],
      ],
      [
        `SELECT id, address, expires_at > now() AS live, report FROM members
         WHERE expires_at > now() - ${LEASE} OR id IN (SELECT member FROM leases) ORDER BY id`,
      ],
      ['SELECT name, member, token FROM leases'],
      ['SELECT id, request FROM commands WHERE member = ? AND answer IS NULL ORDER BY asked_at', this.id],
      // The settings are read after the commands, so that a command never runs on settings older than itself.
      ["SELECT md5(coalesce(string_agg(xmin::text, ' ' ORDER BY name), '')) AS digest FROM settings"],
    );
    return {
      peers: peers.map((peer) => ({ ...peer, report: JSON.parse(peer.report) })),
      leases: new Map(leases.map(({ name, ...lease }) => [name, lease])),
      settings: settings.digest,
      commands,
    };
  }

  /** Gives the new token, or undefined where a live member has the lease. Tokens grow even past a restored backup. */
  async take(lease: string): Promise<number | undefined> {
    const [, rows] = await this.#db.connections.run<[unknown[], { token: number }[], unknown[]]>(
      noteLostSender('name', lease),
      [
        `INSERT INTO leases VALUES (?, ?, extract(epoch FROM now()) * 1000) ON CONFLICT (name) DO UPDATE
         SET member = excluded.member, token = greatest(leases.token + 1, excluded.token)
         WHERE leases.member = excluded.member
           OR NOT EXISTS (SELECT FROM members WHERE id = leases.member AND expires_at > now())
         RETURNING token`,
        ...[lease, this.id],
      ],
      ANNOUNCE,
    );
    return rows[0]?.token;
  }

  /** Extends this member's leases by the time that loading a source's state takes, during which it cannot renew them. */
  async allowRecovery(source: string): Promise<void> {
    const millis = `(SELECT coalesce(sum(octet_length(bytes)), 0) / ${RECOVERED_BYTES_PER_MILLI} FROM state WHERE source = ?)`;
    const sql = `UPDATE members SET expires_at = expires_at + interval '1 ms' * ${millis} WHERE id = ?`;
    await this.#db.connections.run([sql, source, this.id]);
  }

  async release(lease: string): Promise<void> {
    await this.#db.connections.run(
      ["UPDATE leases SET member = '', token = token + 1 WHERE name = ? AND member = ?", lease, this.id],
      ANNOUNCE,
    );
  }

  /** Asks every member, also one that is away for now. Returns the command's id. */
  async ask(request: object): Promise<string> {
    const id = randomUUID();
    const sql = 'INSERT INTO commands (id, member, request) SELECT ?, id, ? FROM members FOR KEY SHARE';
    await this.#db.write([[sql, id, JSON.stringify(request)], ANNOUNCE]);
    return id;
  }

  async answer(id: string, answer: unknown): Promise<void> {
    const sql = 'UPDATE commands SET answer = ? WHERE id = ? AND member = ?';
    await this.#db.connections.run([sql, JSON.stringify(answer), id, this.id]);
  }

  /** Undefined while a live member has not answered. */
  async answers(id: string): Promise<{ address: string; answer: Json }[] | undefined> {
    const rows = await this.#db.all<{ address: string; answer: string | null }>(
      `SELECT address, answer FROM commands JOIN members ON members.id = member
       WHERE commands.id = ? AND (answer IS NOT NULL OR expires_at > now()) ORDER BY address`,
      id,
    );
    if (rows.some(({ answer }) => answer === null)) return undefined;
    await this.#db.all('DELETE FROM commands WHERE id = ? AND answer IS NOT NULL', id);
    return rows.map(({ address, answer }) => ({ address, answer: JSON.parse(answer!) }));
  }

  /** Leaves the cluster, which frees all of this member's leases at once. */
  async leave(): Promise<void> {
    await this.#own.run(['DELETE FROM members WHERE id = ?', this.id], ANNOUNCE).catch(() => {});
    await this.#own.close();
  }
}
