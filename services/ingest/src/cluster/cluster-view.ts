import type { Assignment, Claim, ClusterNews } from '@logbuddy/protocol/grpc';
import type { ServiceContext } from '@logbuddy/server';
import { Attachment } from '../attachment.ts';
import type { Queries } from '../queries.ts';
import { type ReaderCalls, RulesClient } from '../rules-client.ts';

/** Each rule service repeats its assignment every second. One that is older than this no longer counts. */
const FRESH_MILLIS = 3000;
/**
 * How long this service stays in a source's consumer group while the source's rule service is silent. It must leave, so
 * that other readers get its partitions. It waits longer if other rule services still answer: the silent one has then
 * probably failed, and its lease is about to move.
 */
const CUT_OFF_MILLIS = { fromAll: 6000, fromOne: 13_000 };

/** A rule service's assignment, and when it arrived. */
interface ReceivedAssignment extends ClusterNews {
  revisions: Assignment['revisions'];
  at: number;
}

/** `calls` are cut off when the source moves, since a frozen rule service would never end them. */
type CurrentClaim = Claim & { revision: string; heardAt: number; calls: Set<AbortController> };

/** This ingest service's view of a cluster: it is attached to every rule service, and reads what each grants it. */
export class ClusterView implements Omit<ReaderCalls, 'maxEntries'> {
  #context: ServiceContext;
  #reader: string;
  #queries: Queries;
  #links = new Map<string, { client: RulesClient; attachment: Attachment }>();
  /** Each rule service's latest assignment, in the order of their arrival. */
  #assignments = new Map<RulesClient, ReceivedAssignment>();
  /** By source. A claim holds until a newer one arrives, so that reading goes on while a source changes its rule service. */
  #claims = new Map<string, CurrentClaim>();
  #assigned = '';
  #names: string[] = [];
  #timer = setInterval(() => this.#assign(), 500);
  #closed = false;

  constructor(context: ServiceContext, reader: string, queries: Queries) {
    this.#context = context;
    this.#reader = reader;
    this.#queries = queries;
  }

  /** The rule service whose assignment arrived last. */
  get client(): RulesClient | undefined {
    return [...this.#assignments.keys()].at(-1);
  }

  get isConnected(): boolean {
    return this.#fresh().length > 0;
  }

  /** The sources that are not stopped, wherever they are read. */
  get running(): string[] {
    const { revisions = {}, stopped = [] } = this.#assignments.get(this.client!) ?? {};
    return Object.keys(revisions).filter((name) => !stopped.includes(name));
  }

  /** The address of another ingest service that reads the source, where this one does not. */
  readerOf(source: string): string | undefined {
    const claim = this.#claims.get(source);
    return claim?.yours ? undefined : claim?.readers[0];
  }

  /** Why the source's rule service is out of reach. */
  detached(source: string): string | undefined {
    return this.#links.get(this.#claims.get(source)?.address ?? '')?.attachment.error;
  }

  hear(from: RulesClient, { revisions, clusterJson }: Assignment): void {
    if (this.#closed) return;
    const news: ClusterNews = JSON.parse(clusterJson!);
    this.#assignments.delete(from);
    this.#assignments.set(from, { ...news, revisions, at: performance.now() });
    for (const [name, claim] of Object.entries(news.claims)) this.#note(name, claim, revisions[name] ?? '');
    this.#relink();
    this.#names = [...new Set(this.#fresh().flatMap((assignment) => Object.keys(assignment.revisions)))].sort();
    this.#assign();
  }

  open: ReaderCalls['open'] = (source, signal, share) =>
    this.#call(source, signal, (client, cut) => client.open(source, cut, share));

  get attachments(): Attachment[] {
    return [...this.#links.values()].map(({ attachment }) => attachment);
  }

  /** Makes `running` show a stop or a start at once, before the next assignments confirm it. */
  noteStopped(source: string, stopped: boolean): void {
    for (const assignment of this.#assignments.values())
      assignment.stopped = [...assignment.stopped.filter((name) => name !== source), ...(stopped ? [source] : [])];
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
    for (const address of this.#links.keys()) this.#unlink(address);
  }

  #assign(): void {
    const revisionOf = (name: string, claim = this.#claims.get(name)) =>
      `${claim?.token} ${claim?.shared || claim?.serial} ${claim?.revision}`;
    const revisions = Object.fromEntries(this.#names.map((name) => [name, revisionOf(name)]));
    const since = performance.now() - CUT_OFF_MILLIS[this.isConnected ? 'fromOne' : 'fromAll'];
    const here = this.#names.filter((name) => {
      const claim = this.#claims.get(name);
      return claim?.yours && (!claim.shared || claim.heardAt > since);
    });
    const text = JSON.stringify([revisions, here]);
    if (text !== this.#assigned) void this.#queries.assign({ revisions }, here);
    this.#assigned = text;
  }

  #note(name: string, claim: Claim, revision: string): void {
    const old = this.#claims.get(name);
    if (old && (old.token - claim.token || old.serial - claim.serial) > 0) return;
    const hasMoved = old?.token !== claim.token;
    this.#claims.set(name, {
      ...claim,
      revision,
      heardAt: performance.now(),
      calls: hasMoved ? new Set() : old!.calls,
    });
    if (hasMoved) for (const call of old?.calls ?? []) call.abort();
  }

  #fresh(): ReceivedAssignment[] {
    return [...this.#assignments.values()].filter(({ at }) => performance.now() - at < FRESH_MILLIS);
  }

  #relink(): void {
    const owners = [...this.#claims.values()].flatMap(({ address, yours }) => (yours ? address : []));
    const wanted = new Set([...this.#fresh().flatMap(({ members }) => members), ...owners]);
    for (const address of this.#links.keys()) if (!wanted.has(address)) this.#unlink(address);
    for (const address of wanted) {
      if (this.#links.has(address)) continue;
      const client = new RulesClient(this.#context, this.#reader, address);
      const hear = (assignment: Assignment) => assignment.clusterJson && this.hear(client, assignment);
      this.#links.set(address, { client, attachment: new Attachment(client, this.#queries, this.#context.log, hear) });
    }
  }

  #unlink(address: string): void {
    const { client, attachment } = this.#links.get(address)!;
    attachment.stop();
    client.close();
    this.#links.delete(address);
    this.#assignments.delete(client);
  }

  async #call<T>(source: string, signal: AbortSignal, call: (client: RulesClient, cut: AbortSignal) => Promise<T>) {
    const claim = this.#claims.get(source);
    const link = claim && this.#links.get(claim.address);
    if (!link) throw new Error('no rule service has the source');
    const cut = new AbortController();
    const abort = () => cut.abort();
    signal.addEventListener('abort', abort);
    claim.calls.add(cut);
    try {
      return await call(link.client, cut.signal);
    } finally {
      signal.removeEventListener('abort', abort);
      claim.calls.delete(cut);
    }
  }
}
