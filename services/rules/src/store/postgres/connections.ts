import { messageOf } from '@logbuddy/base';
import pg from 'pg';
import type { Parameter, Statement } from '../sql.ts';

export const CHANNEL = 'logbuddy';

/**
 * Opens every transaction. A pooler in transaction mode lends the server's session to other clients in between, so
 * nothing may be set for longer than a transaction. The time-outs free the locks of a member that freezes or vanishes.
 */
const SETTINGS = [
  'SET TRANSACTION ISOLATION LEVEL READ COMMITTED',
  `SELECT set_config('search_path', 'logbuddy', true), set_config('jit', 'off', true),
    set_config('idle_in_transaction_session_timeout', '10s', true), set_config('tcp_user_timeout', '15s', true),
    CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`,
];
const PREAMBLE = `${SETTINGS.join(';')};\n`;
/** Starts a transaction on a connection from `Connections.use`. */
export const BEGIN = `BEGIN; ${PREAMBLE}`;

/** Behind a pooler no announcement arrives, so the outbox is checked this often. */
const POLL_MILLIS = 200;

/** Errors whose own text does not say what to change, and the text to show instead. */
const ADVICE: [said: RegExp, instead: string][] = [
  [
    /^SASL: .*client password must be.*|^empty password.*/,
    'it asks for a password: put one in the URL, or in PGPASSWORD',
  ],
  [/^transaction blocks not allowed in statement pooling mode/, '$&: set the pooler to transaction or session mode'],
  [/^The server does not support SSL.*/, 'it does not offer TLS: turn that on there, or take sslmode out of the URL'],
  [
    /^(?:self.signed certificate|unable to (?:verify|get)|Hostname\/IP does not match).*/s,
    "$&. Every sslmode checks the server's certificate: name its CA with sslrootcert=FILE, or set sslmode=no-verify to " +
      'encrypt with no check',
  ],
];

/** pg treats these modes as verify-full, and prints a long warning unless the URL says so itself. */
function withPlainMode(url: string): string {
  if (url.includes('uselibpqcompat=')) return url;
  return url.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)(?=&|$)/, 'verify-full');
}

const { INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);

function literal(value: Parameter): string {
  if (value === null) return 'NULL';
  // pg.escapeLiteral visits each character, which is slow for held entries: they are megabytes of base64.
  if (typeof value === 'string' && !/['\\]/.test(value) && !value.includes('\0')) return `'${value}'`;
  // PostgreSQL's text cannot hold a NUL. Bodies are JSON, which spells it out.
  if (typeof value === 'string') return pg.escapeLiteral(value.replaceAll('\0', '\ufffd'));
  if (typeof value === 'number') return Number.isFinite(value) ? ` ${value}` : 'NULL';
  if (Buffer.isBuffer(value)) return `decode('${value.toString('base64')}', 'base64')`;
  return `(${value.map(literal).join() || 'NULL'})`;
}

/**
 * Values go into the text, because only then can a whole transaction be one message. That is one round trip, and the
 * server starts on it only once it has all of it, so a member that freezes holds no locks.
 */
export function textOf([sql, ...parameters]: Statement): string {
  let next = 0;
  return `${sql.replace(/\?/g, () => literal(parameters[next++]!))};\n`;
}

/**
 * Whether the server itself refused the transaction, so that it is certainly not committed. A pooler reports a lost
 * server as an error of class 08, which leaves that open.
 */
export function isRefusal(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && error.severity === 'ERROR' && !error.code?.startsWith('08');
}

/** The rows of each statement in `text`. */
export async function send(client: pg.ClientBase, text: string): Promise<unknown[][]> {
  return [await client.query(text)].flat().map(({ rows }) => rows);
}

/** A pooler answers the login itself, and so gives the client a process id that is not the server's. */
async function isPooled(client: pg.ClientBase): Promise<boolean> {
  const { rows } = await client.query('SELECT pg_backend_pid() AS pid');
  return rows[0].pid !== (client as pg.ClientBase & { processID: number }).processID;
}

export interface PoolOptions {
  size: number;
  answerMillis: number;
  /** Gets what any member announces. It is only a hint to look now, and may come when there is nothing new. */
  onNews?(news: string): void;
}

/** A pool whose errors name the server, and never the password. */
export class Connections {
  /** The server and the database. */
  readonly title: string;
  #pool: pg.Pool;
  #passwords: string[];
  #clients = new Set<pg.Client>();
  #polling: NodeJS.Timeout | undefined;

  constructor(given: string, { size, answerMillis, onNews }: PoolOptions) {
    const url = withPlainMode(given);
    const { host, port, database, password } = new pg.Client(url);
    this.title = `PostgreSQL at ${host}:${port}/${database}`;
    this.#passwords = typeof password === 'string' && password ? [password, encodeURIComponent(password)] : [];
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: 'logbuddy',
      max: size,
      types,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      connectionTimeoutMillis: Math.min(answerMillis, 10_000),
      query_timeout: answerMillis,
      onConnect: async (client) => {
        // The error of an idle connection is ignored here, since its next query fails too.
        client.on('error', () => {}).on('end', () => this.#clients.delete(client as pg.Client));
        client.on('notification', ({ payload }) => onNews?.(payload ?? ''));
        this.#clients.add(client as pg.Client);
        if (!onNews) return;
        // Through a pooler, LISTEN would stay on the server's session, and its other clients would get our announcements.
        if (await isPooled(client)) this.#polling ??= setInterval(() => onNews('outbox'), POLL_MILLIS).unref();
        else await client.query(`LISTEN ${CHANNEL}`);
      },
    });
    this.#pool.on('error', () => {});
  }

  /** `work` must start with `BEGIN`. A connection on which it fails is closed, which ends its transaction. */
  async use<T>(work: (client: pg.ClientBase) => Promise<T>): Promise<T> {
    const client = await this.#pool.connect();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** One transaction, which is safe to repeat or to miss. Gives the rows of each statement. */
  async run<Rows extends unknown[][]>(...statements: Statement[]): Promise<Rows> {
    try {
      // PostgreSQL runs the statements of one message as one transaction.
      const results = await this.use((client) => send(client, PREAMBLE + statements.map(textOf).join('')));
      return results.slice(SETTINGS.length) as Rows;
    } catch (error) {
      throw this.explain(error);
    }
  }

  explain(error: unknown): Error {
    const cause = this.#passwords.reduce((text, password) => text.replaceAll(password, '***'), messageOf(error));
    return new Error(`${this.title}: ${ADVICE.reduce((text, advice) => text.replace(...advice), cause)}`);
  }

  /** Does not wait for a server that has stopped answering. */
  async close(): Promise<void> {
    if (this.#pool.ending) return;
    const timer = setTimeout(() => {
      for (const client of this.#clients) client.connection.stream.destroy();
    }, 1000);
    await this.#pool.end();
    clearInterval(this.#polling);
    clearTimeout(timer);
  }
}
