import { messageOf } from '@logbuddy/base';
import pg from 'pg';
import type { Parameter, Statement } from '../sql.ts';

export const CHANNEL = 'logbuddy';

/** The time-outs free the locks of a member that freezes or vanishes in the middle of a transaction. */
const SETTINGS = `SET search_path = logbuddy; SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = '10s'; SET tcp_user_timeout = '15s'; SET jit = off;
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/** The library's own words for these name no remedy, and the first not even the fault. */
const ADVICE: [said: RegExp, instead: string][] = [
  [
    /^SASL: .*client password must be.*|^empty password.*/,
    'it asks for a password: put one in the URL, or in PGPASSWORD',
  ],
  [/^The server does not support SSL.*/, 'it does not offer TLS: turn that on there, or take sslmode out of the URL'],
  [
    /^(?:self.signed certificate|unable to (?:verify|get)|Hostname\/IP does not match).*/s,
    "$&. Every sslmode checks the server's certificate: name its CA with sslrootcert=FILE, or set sslmode=no-verify to " +
      'encrypt with no check',
  ],
];

/** The library takes these modes for verify-full too, but with a warning of nine lines. */
function withPlainMode(url: string): string {
  if (url.includes('uselibpqcompat=')) return url;
  return url.replace(/(?<=[?&]sslmode=)(?:prefer|require|verify-ca)(?=&|$)/, 'verify-full');
}

const { INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);

function literal(value: Parameter): string {
  if (value === null) return 'NULL';
  // The library goes through a text one character at a time, and held entries are megabytes of base64.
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

export function isRefusal(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && error.severity === 'ERROR';
}

/** The rows of each statement in `text`. */
export async function send(client: pg.ClientBase, text: string): Promise<unknown[][]> {
  return [await client.query(text)].flat().map(({ rows }) => rows);
}

export interface PoolOptions {
  size: number;
  answerMillis: number;
  /** Gets what any member announces. */
  onNews?(news: string): void;
}

/** A pool whose errors name the server, and never the password. */
export class Connections {
  /** The server and the database. */
  readonly title: string;
  #pool: pg.Pool;
  #passwords: string[];
  #clients = new Set<pg.Client>();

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
        // Whoever uses the connection next meets the failure.
        client.on('error', () => {}).on('end', () => this.#clients.delete(client as pg.Client));
        client.on('notification', ({ payload }) => onNews?.(payload ?? ''));
        this.#clients.add(client as pg.Client);
        await client.query(onNews ? `${SETTINGS}; LISTEN ${CHANNEL}` : SETTINGS);
      },
    });
    this.#pool.on('error', () => {});
  }

  /** A connection on which `work` fails is closed, which ends its transaction. */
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
      return (await this.use((client) => send(client, statements.map(textOf).join('')))) as Rows;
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
    clearTimeout(timer);
  }
}
