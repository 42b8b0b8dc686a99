// Pulsar's REST API. Neither client can list topics, tell where one ends, or show what has expired.
import { messageOf } from '@logbuddy/base';
import { Agent, request } from 'undici';
import type { Connection } from './driver.ts';
import { ANSWER_MILLIS, headersOf, tlsOf } from './http.ts';
import { type InternalStats, Ledgers } from './ledgers.ts';
import type { Place } from './message-id.ts';
import { adminUrlOf, pathOf } from './settings.ts';

const MAX_REDIRECTS = 10;

/** Calls the admin API, and follows its redirects to the broker that owns a topic. */
export class Admin {
  #connection: Connection;
  #base: string;
  #agent: Agent | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#base = adminUrlOf(connection.url, connection.options);
    connection.signal.addEventListener('abort', () => void this.#agent?.destroy().catch(() => {}));
  }

  /** A partitioned topic is listed as its partitions. */
  async topicsIn(namespace: string): Promise<string[]> {
    return (await this.#call<string[]>('GET', `persistent/${namespace}`))!;
  }

  /** 0 for a topic that is not partitioned, or not there. */
  async partitionsOf(topic: string): Promise<number> {
    return (await this.#call<{ partitions: number }>('GET', `${pathOf(topic)}/partitions`, 404))?.partitions ?? 0;
  }

  /** Undefined where there is no such topic. */
  async ledgersOf(topic: string): Promise<Ledgers | undefined> {
    const stats = await this.#call<InternalStats>('GET', `${pathOf(topic)}/internalStats`, 404);
    return stats && new Ledgers(stats);
  }

  /** Leaves a subscription, made if need be, with that entry and all later ones as its backlog. */
  async moveSubscription(topic: string, name: string, { ledger, entry }: Place, exists: boolean): Promise<void> {
    const path = `${pathOf(topic)}/subscription/${encodeURIComponent(name)}`;
    const id = { ledgerId: ledger, entryId: entry, partitionIndex: -1 };
    if (!exists) await this.#call('PUT', path, 409, id);
    await this.#call('POST', `${path}/resetcursor`, undefined, id);
  }

  async #call<T>(
    method: 'GET' | 'PUT' | 'POST',
    path: string,
    harmless?: number,
    body?: object,
  ): Promise<T | undefined> {
    let url = new URL(`${this.#base}/admin/v2/${path}`);
    try {
      this.#connection.signal.throwIfAborted();
      this.#agent ??= new Agent({
        headersTimeout: ANSWER_MILLIS,
        bodyTimeout: ANSWER_MILLIS,
        connect: tlsOf(this.#connection.options),
      });
      const headers = { ...headersOf(this.#connection), ...(body && { 'content-type': 'application/json' }) };
      for (let redirects = 0; ; redirects++) {
        const answer = await request(url, {
          method,
          headers,
          body: body && JSON.stringify(body),
          dispatcher: this.#agent,
        });
        const {
          statusCode: status,
          headers: { location },
        } = answer;
        const text = await answer.body.text();
        if (status === harmless) return undefined;
        if (status < 300) return method === 'GET' ? JSON.parse(text) : undefined;
        if (status !== 307 || redirects === MAX_REDIRECTS)
          throw new Error(`HTTP ${status} for ${path}${explain(text)}`);
        // A broker passes the call on to the topic's owner, which needs the token too.
        const owner = new URL(String(location), url);
        if (url.protocol === 'https:' && owner.protocol !== 'https:') throw new Error('it redirects to plain HTTP');
        url = owner;
      }
    } catch (error) {
      const advice = this.#connection.options['admin.url'] ? '' : ' (set admin.url if it is elsewhere)';
      throw new Error(`Pulsar's admin API at ${url.origin}${advice}: ${messageOf(error)}`);
    }
  }
}

/** Pulsar's own errors are JSON with a reason. Anything else is a page from its web server. */
function explain(text: string): string {
  const reason = /"reason"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(text)?.[1];
  return reason ? `: ${reason}` : '';
}
