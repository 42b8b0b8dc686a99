import { randomUUID } from 'node:crypto';
import { messageOf, Queue } from '@logbuddy/base';
import { type Assignment, digestOfKey, type ReloadResponse } from '@logbuddy/protocol/grpc';
import { advertisedAddress, HttpError, type ServiceContext } from '@logbuddy/server';
import { Attachment } from './attachment.ts';
import type * as Cluster from './cluster/index.ts';
import type { Relay } from './http/relay.ts';
import { Queries } from './queries.ts';
import { Query } from './query.ts';
import { type ReaderCalls, RulesClient } from './rules-client.ts';

/** The connection to the rule service in app.conf and, where that is in a cluster, to all the others. */
export class Link implements ReaderCalls {
  readonly queries: Queries;
  #context: ServiceContext;
  #reader: string;
  #client: RulesClient;
  #attachment: Attachment | undefined;
  #assignments = new Queue();
  #clusterView: Cluster.ClusterView | undefined;
  #relay: typeof Cluster.relay | undefined;

  constructor(context: ServiceContext) {
    this.#context = context;
    this.#reader = `${advertisedAddress(context.app, context.app.serverPort)} ${randomUUID()}`;
    this.#client = new RulesClient(context, this.#reader);
    this.queries = new Queries((name) => new Query(name, this, context));
  }

  get maxEntries(): number {
    return this.#client.maxEntries;
  }

  /** Why no rule service is in reach. */
  get error(): string | undefined {
    return this.#clusterView?.isConnected ? undefined : this.#attachment?.error;
  }

  /** The sources that are not stopped. */
  get running(): string[] {
    return (this.#clusterView ?? this.queries).running;
  }

  /** Why this source's rule service is out of reach. */
  detached(source: string): string | undefined {
    return this.#clusterView ? this.#clusterView.detached(source) : this.error;
  }

  /** The address of another ingest service that reads the source, where this one does not. */
  readerOf(source: string): string | undefined {
    return this.#clusterView?.readerOf(source);
  }

  /** Whether `key` is the secret of an attached rule service. */
  knowsKey(key: string): boolean {
    const digest = digestOfKey(key);
    return [this.#attachment, ...(this.#clusterView?.attachments ?? [])].some((each) => each?.keyDigest === digest);
  }

  attach(): void {
    const hear = (assignment: Assignment) => void this.#assignments.run(() => this.#hear(assignment));
    this.#attachment = new Attachment(this.#client, this.queries, this.#context.log, hear);
  }

  open: ReaderCalls['open'] = (...call) => (this.#clusterView ?? this.#client).open(...call);

  relay: Relay = (source, request, reply) => {
    const address = this.readerOf(source);
    return address === undefined ? undefined : this.#relay!(address, request, reply, this.#context);
  };

  /** `by` is the caller's name, for the audit log. */
  async reload(by: string): Promise<ReloadResponse> {
    const result = await (this.#clusterView?.client ?? this.#client).reload(by).catch((error) => {
      throw new HttpError(502, messageOf(error));
    });
    if (!this.#clusterView) await this.queries.assign(result.assignment!);
    return result;
  }

  /** Stops or starts a source, and returns its health after that. */
  async control(source: string, action: 'stop' | 'start', by: string) {
    const stopped = action === 'stop';
    await (this.#clusterView?.client ?? this.#client).control(source, stopped, by).catch((error) => {
      throw new HttpError(error.isStale ? 404 : 502, error.isStale ? `no source is named "${source}"` : error.message);
    });
    if (this.#clusterView) {
      this.#clusterView.noteStopped(source, stopped);
      return { state: stopped ? 'stopped' : 'waiting', lag: 0 };
    }
    await this.queries[action](source);
    this.#attachment?.report();
    return this.queries.health[source];
  }

  async close(): Promise<void> {
    this.#attachment?.stop();
    await this.#assignments.run(async () => this.#clusterView?.close());
    this.#client.close();
  }

  async #hear(assignment: Assignment): Promise<void> {
    if (!assignment.clusterJson) {
      this.#clusterView?.close();
      this.#clusterView = undefined;
      return void this.queries.assign(assignment);
    }
    const { ClusterView, relay } = await import('./cluster/index.ts');
    this.#relay = relay;
    this.#clusterView ??= new ClusterView(this.#context, this.#reader, this.queries);
    this.#clusterView.hear(this.#client, assignment);
  }
}
