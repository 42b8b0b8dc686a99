import { randomUUID } from 'node:crypto';
import { backOff, messageOf, pause, UserError } from '@logbuddy/base';
import type { Parameter, Sql, Statement, WriteOptions } from '../sql.ts';
import { BEGIN, CHANNEL, Connections, isRefusal, textOf } from './connections.ts';
import { FENCED, migrate } from './migrations.ts';

/** A larger transaction, such as a snapshot, goes out in several messages. */
const MESSAGE_CHARACTERS = 8 << 20;
const LOST_LEASE = 'another rule service has taken over';

/** An identity under which transactions are made one at a time, each with the next number. */
interface Writer {
  id: string;
  number: number;
}

/** A PostgreSQL database at today's format version. */
export class Postgres implements Sql {
  readonly dialect: Sql['dialect'] = {
    inOrder: [[`SELECT pg_advisory_xact_lock(hashtext('logbuddy order')), pg_notify('${CHANNEL}', 'outbox')`]],
    reclaim: [],
    list: (column) => `coalesce(json_agg(${column}), '[]')::text`,
    object: 'json_build_object',
  };
  readonly connections: Connections;
  /** The token of each lease that this process has taken. Until it joins a cluster, nothing is fenced. */
  tokens: ReadonlyMap<string, number> | undefined;
  #idleWriters: Writer[] = [];
  #closing = new AbortController();

  private constructor(connections: Connections) {
    this.connections = connections;
  }

  static async open(url: string): Promise<Postgres> {
    let connections: Connections | undefined;
    try {
      // This reads the certificate files that the URL names.
      connections = new Connections(url, { size: 8, answerMillis: 60_000 });
      await migrate(connections);
      return new Postgres(connections);
    } catch (error) {
      await connections?.close();
      if (error instanceof UserError) throw error;
      throw new UserError(`cannot use the store: ${messageOf(connections?.explain(error) ?? error)}`, 1);
    }
  }

  async all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    return (await this.connections.run<[Row[]]>([sql, ...parameters]))[0];
  }

  async write(statements: Iterable<Statement>, { lease }: WriteOptions = {}): Promise<void> {
    const writer = this.#idleWriters.pop() ?? { id: randomUUID(), number: 0 };
    const { tokens } = this;
    const fences =
      lease !== undefined && tokens ? [lease].flat().map((name) => [name, tokens.get(name) ?? 0]) : [[null, null]];
    const begins = fences.map((fence) =>
      textOf(['SELECT begin_write(?, ?, ?, ?)', writer.id, ++writer.number, ...fence]),
    );
    let text = BEGIN + begins.join('');
    let mayBeDone = false;
    try {
      await this.connections.use(async (client) => {
        for (const statement of statements) {
          text += textOf(statement);
          if (text.length < MESSAGE_CHARACTERS) continue;
          await client.query(text);
          text = '';
        }
        mayBeDone = true;
        await client.query(`${text}COMMIT`);
      });
    } catch (error) {
      if (mayBeDone && !isRefusal(error) && (await this.#settle(writer))) return;
      throw (error as { code?: string }).code === FENCED ? new Error(LOST_LEASE) : this.connections.explain(error);
    } finally {
      this.#idleWriters.push(writer);
    }
  }

  async confirm(lease: string): Promise<void> {
    if (!this.tokens) return;
    const rows = await this.all('SELECT FROM leases WHERE name = ? AND token = ?', lease, this.tokens.get(lease) ?? 0);
    if (rows.length === 0) throw new Error(LOST_LEASE);
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.connections.close();
  }

  /**
   * Whether a transaction whose answer was lost is done. This waits for one that is still running, and bars one that
   * is still on its way. It asks until the server answers, since either guess would lose or repeat something.
   */
  async #settle({ id, number }: Writer): Promise<boolean> {
    const { signal } = this.#closing;
    const sql = `INSERT INTO writers VALUES (?, ?, FALSE, now()) ON CONFLICT (id) DO UPDATE
      SET done = writers.done AND writers.number = excluded.number, number = excluded.number RETURNING done`;
    for (let failures = 1; !signal.aborted; failures++) {
      const rows = await this.all<{ done: boolean }>(sql, id, number).catch(() => undefined);
      if (rows) return rows[0]!.done;
      await pause(backOff(failures, 50, 1000), signal);
    }
    return false;
  }
}
