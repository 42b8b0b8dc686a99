import { FORWARDED, grpc, ingestService, peerClient } from '@logbuddy/protocol/grpc';
import type { ServiceContext } from '@logbuddy/server';
import { CallError } from '../grpc/call-error.ts';

/** Past the time in which a frozen member's sources move. */
const DEADLINE_MILLIS = 20_000;

/** Passes a plain client's entries on to the rule service that has their source. */
export class Forwarder {
  #context: ServiceContext;
  #clients = new Map<string, grpc.Client>();

  constructor(context: ServiceContext) {
    this.#context = context;
  }

  /** `requests` go as one, so that they make one commit: protobuf merges messages that are joined. */
  push(address: string, dsName: string, requests: Buffer[]): Promise<void> {
    const { app, access, tls } = this.#context;
    const client = this.#clients.get(address) ?? peerClient(address, app.grpcSettings.serverHost, tls);
    this.#clients.set(address, client);
    const metadata = new grpc.Metadata();
    metadata.set(FORWARDED, '1');
    if (access.authorization) metadata.set('authorization', access.authorization);
    const { path, responseDeserialize } = ingestService.ingest!;
    const options = { deadline: Date.now() + DEADLINE_MILLIS };
    return new Promise((resolve, reject) => {
      const done = (error: grpc.ServiceError | null) => {
        const reason = `the rule service at ${address}, which has "${dsName}", did not answer for it: ${error?.details}`;
        const { INVALID_ARGUMENT, UNAVAILABLE } = grpc.status;
        if (!error) resolve();
        else if (error.code === INVALID_ARGUMENT) reject(new CallError(error.code, error.details));
        else reject(new CallError(UNAVAILABLE, reason));
      };
      client.makeClientStreamRequest(path, Buffer.concat, responseDeserialize, metadata, options, done).end(requests);
    });
  }

  /** Closes the connections to all but these. */
  keep(addresses: string[]): void {
    for (const [address, client] of this.#clients) {
      if (addresses.includes(address)) continue;
      client.close();
      this.#clients.delete(address);
    }
  }
}
