import type { Json } from '@logbuddy/base';
import type { Job } from '@logbuddy/protocol';
import { HELD_BACK, type ReadEpoch, type Share } from '@logbuddy/protocol';
import {
  type Assignment,
  epochRequests,
  grpc,
  ingestService,
  type OpenResponse,
  peerClient,
  READER,
  type ReloadResponse,
  type Report,
} from '@logbuddy/protocol/grpc';
import { addressOf, type ServiceContext } from '@logbuddy/server';
import { observeEpoch } from './telemetry.ts';

/** Long enough for the snapshot of a million groups. An epoch that times out is simply sent again. */
const DEADLINE_MILLIS = 60_000;

export interface Opened {
  token: string;
  epoch: number;
  job: Job;
  positions: Record<string, Json> | undefined;
  /** Where readers share the source. One that names no share gets no token. */
  cluster: string | undefined;
}

/** A failed call to the rule service. */
export class RulesError extends Error {
  /** The call may have taken effect, and it is safe to make it again as it was. */
  readonly passing: boolean;
  /** The source has a new reader or plan, or is gone. */
  readonly stale: boolean;
  /** This reader is far ahead of the others. */
  readonly heldBack: boolean;

  constructor(address: string, { code, details }: grpc.ServiceError) {
    const { ABORTED, NOT_FOUND, UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED } = grpc.status;
    super(`the rule service at ${address}: ${details.replace(/\.? Resolution note:.*$/s, '')}`);
    this.passing = [UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED].includes(code);
    this.stale = code === ABORTED || code === NOT_FOUND;
    this.heldBack = details === HELD_BACK;
  }
}

/** What a reader needs of whichever rule service has its source. */
export type ReaderCalls = Pick<RulesClient, 'open' | 'commit' | 'maxEntries'>;

/** The rule service's gRPC interface, as promises. */
export class RulesClient {
  /** In one message. */
  readonly maxEntries: number;
  #address: string;
  #client: grpc.Client;
  #metadata = new grpc.Metadata();
  #telemetry: Pick<ServiceContext, 'metrics' | 'tracer'>;

  /** `reader` names this ingest service. By default `address` is the one in app.conf. */
  constructor({ app, access, tls, metrics, tracer }: ServiceContext, reader: string, address?: string) {
    this.#telemetry = { metrics, tracer };
    const { serverHost, serverPort, maxLinesPerReq } = app.grpcSettings;
    this.#address = address ?? addressOf(serverHost, serverPort);
    this.maxEntries = maxLinesPerReq;
    this.#metadata.set(READER, reader);
    if (access.authorization) this.#metadata.set('authorization', access.authorization);
    this.#client = peerClient(this.#address, serverHost, tls);
  }

  async open(dsName: string, signal: AbortSignal, share?: Share): Promise<Opened> {
    const { token, epoch, jobJson, positionsJson, cluster } = await this.#call<OpenResponse>(
      'open',
      [{ dsName, share }],
      signal,
    );
    return {
      token,
      epoch,
      job: JSON.parse(jobJson),
      positions: positionsJson ? JSON.parse(positionsJson) : undefined,
      cluster: cluster || undefined,
    };
  }

  async commit(stream: Parameters<typeof epochRequests>[0], epoch: ReadEpoch, signal: AbortSignal): Promise<void> {
    const send = (sent: ReadEpoch) => this.#call('ingest', epochRequests(stream, sent), signal);
    await observeEpoch(this.#telemetry, stream, epoch, send);
  }

  reload(): Promise<ReloadResponse> {
    return this.#call('reload', [{}]);
  }

  async control(dsName: string, stopped: boolean): Promise<void> {
    await this.#call('control', [{ dsName, stopped }]);
  }

  /** `ended` gives the reason why the stream ended. */
  attach(onAssignment: (assignment: Assignment) => void): {
    report(report: Report): void;
    ended: Promise<string>;
    cancel(): void;
  } {
    const { path, requestSerialize, responseDeserialize } = ingestService.attach!;
    const call = this.#client.makeBidiStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      this.#metadata.clone(),
    );
    const ended = new Promise<string>((resolve) => {
      call.on('data', onAssignment);
      call.on('error', (error: grpc.ServiceError) => resolve(new RulesError(this.#address, error).message));
      call.on('end', () => resolve(`the rule service at ${this.#address} closed the connection`));
    });
    return { ended, report: (report) => call.write(report), cancel: () => call.cancel() };
  }

  close(): void {
    this.#client.close();
  }

  /** On the wire, a unary call is a stream of one message. */
  #call<Answer>(method: string, requests: Iterable<object>, signal?: AbortSignal): Promise<Answer> {
    const { path, requestSerialize, responseDeserialize } = ingestService[method]!;
    return new Promise((resolve, reject) => {
      const options = { deadline: Date.now() + DEADLINE_MILLIS };
      const cancel = () => call.cancel();
      const done: grpc.requestCallback<Answer> = (error, answer) => {
        signal?.removeEventListener('abort', cancel);
        if (error) reject(new RulesError(this.#address, error));
        else resolve(answer!);
      };
      const call = this.#client.makeClientStreamRequest(
        path,
        requestSerialize,
        responseDeserialize,
        this.#metadata.clone(),
        options,
        done,
      );
      signal?.addEventListener('abort', cancel);
      for (const request of requests) call.write(request);
      call.end();
    });
  }
}
