import { grpc, ingestService } from '../../packages/protocol/src/grpc.ts';

const Client = grpc.makeClientConstructor(ingestService, 'IngestService');

export function connect(lab, credentials = grpc.credentials.createInsecure()) {
  return new Client(`localhost:${lab.ports.grpc}`, credentials, { 'grpc.enable_http_proxy': 0 });
}

export function bearer(token) {
  const metadata = new grpc.Metadata();
  if (token) metadata.set('authorization', `Bearer ${token}`);
  return metadata;
}

/** One `ingest` call: its answer, or its error. */
export function stream(client, requests, token?) {
  return new Promise((done) => {
    const call = client.ingest(bearer(token), (error, answer) => done(error ?? answer));
    for (const request of requests) call.write(request);
    call.end();
  });
}
