import type { Json } from '@logbuddy/base';
import type { Job, Share } from '@logbuddy/protocol';
import {
  type Assignment,
  CALLER,
  type ContextMessage,
  grpc,
  ingestService,
  type OpenResponse,
  peerClient,
  READER,
  type ReloadResponse,
  type Report,
} from '@logbuddy/protocol/grpc';
import { addressOf, type ServiceContext } from '@logbuddy/server';
import { Feed } from './feed.ts';
import { fillLookups } from './lookup-tables.ts';
import { RulesError } from './rules-error.ts';

/** Long enough for the snapshot of a million groups, which opening a source may have to wait for. */
const DEADLINE_MILLIS = 60_000;

export interface Opened {
  token: string;
  job: Job;
  positions: Record<string, Json> | undefined;
  /** The cluster's id, if several readers share the source. A reader then gets a token only once it names its share. */
  cluster: string | undefined;
  /** The stream on which to send epochs under this token. */
  feed: Feed;
}

/** What a reader needs of whichever rule service has its source. */
export type ReaderCalls = Pick<RulesClient, 'open' | 'maxEntries'>;

/** The rule service's gRPC interface, as promises. */
export class RulesClient {
  /** The most entries that one message may hold. */
  readonly maxEntries: number;
  #address: string;
  #client: grpc.Client;
  #metadata = new grpc.Metadata();
  #feed = new Feed(
    () => this.#stream('feed'),
    (error) => this.#explain(error),
  );

  /** `reader` names this ingest service. By default `address` is the one in app.conf. */
  constructor({ app, access, tls }: ServiceContext, reader: string, address?: string) {
    const { serverHost, serverPort, maxLinesPerReq } = app.grpcSettings;
    this.#address = address ?? addressOf(serverHost, serverPort);
    this.maxEntries = maxLinesPerReq;
    this.#metadata.set(READER, reader);
    if (access.authorization) this.#metadata.set('authorization', access.authorization);
    this.#client = peerClient(this.#address, serverHost, tls);
  }

  async open(dsName: string, signal: AbortSignal, share?: Share): Promise<Opened> {
    const { token, jobJson, positionsJson, cluster } = await this.#call<OpenResponse>('open', [{ dsName, share }], {
      signal,
    });
    const job: Job = JSON.parse(jobJson);
    await fillLookups(job, (digest, offset) => this.#call('lookupFile', [{ digest, offset }], { signal }));
    return {
      token,
      feed: this.#feed,
      job,
      positions: positionsJson ? JSON.parse(positionsJson) : undefined,
      cluster: cluster || undefined,
    };
  }

  reload(by: string): Promise<ReloadResponse> {
    return this.#call('reload', [{}], { by });
  }

  async control(dsName: string, stopped: boolean, by: string): Promise<void> {
    await this.#call('control', [{ dsName, stopped }], { by });
  }

  /** `ended` gives the reason why the stream ended. */
  attach(onAssignment: (assignment: Assignment) => void): {
    report(report: Report): void;
    ended: Promise<string>;
    cancel(): void;
  } {
    const call = this.#stream<Report, Assignment>('attach');
    const ended = new Promise<string>((resolve) => {
      call.on('data', onAssignment);
      call.on('error', (error: grpc.ServiceError) => resolve(this.#explain(error)));
      call.on('end', () => resolve(this.#explain()));
    });
    return { ended, report: (report) => call.write(report), cancel: () => call.cancel() };
  }

  /** The stream on which the rule service asks for the context of firings. */
  context(): grpc.ClientDuplexStream<ContextMessage, ContextMessage> {
    return this.#stream('context');
  }

  close(): void {
    this.#feed.close();
    this.#client.close();
  }

  #explain(error?: grpc.ServiceError): string {
    if (!error) return `the rule service at ${this.#address} closed the connection`;
    return `the rule service at ${this.#address}: ${error.details.replace(/\.? Resolution note:.*$/s, '')}`;
  }

  #stream<Request, Response>(method: string): grpc.ClientDuplexStream<Request, Response> {
    const { path, requestSerialize, responseDeserialize } = ingestService[method]!;
    return this.#client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, this.#metadata.clone());
  }

  /** Makes a unary or a client-streaming call. On the wire, a unary call is a stream of one message. */
  #call<Answer>(
    method: string,
    requests: Iterable<object>,
    { signal, by }: { signal?: AbortSignal; by?: string },
  ): Promise<Answer> {
    const metadata = this.#metadata.clone();
    if (by) metadata.set(CALLER, by);
    const { path, requestSerialize, responseDeserialize } = ingestService[method]!;
    return new Promise((resolve, reject) => {
      const options = { deadline: Date.now() + DEADLINE_MILLIS };
      const cancel = () => call.cancel();
      const done: grpc.requestCallback<Answer> = (error, answer) => {
        signal?.removeEventListener('abort', cancel);
        const isStale = error?.code === grpc.status.ABORTED || error?.code === grpc.status.NOT_FOUND;
        if (error) reject(new RulesError(this.#explain(error), isStale));
        else resolve(answer!);
      };
      const call = this.#client.makeClientStreamRequest(
        path,
        requestSerialize,
        responseDeserialize,
        metadata,
        options,
        done,
      );
      signal?.addEventListener('abort', cancel);
      for (const request of requests) call.write(request);
      call.end();
    });
  }
}
