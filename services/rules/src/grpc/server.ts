import { promisify } from 'node:util';
import { messageOf } from '@logbuddy/base';
import { heldTable } from '@logbuddy/parse';
import {
  type Assignment,
  channelOptions,
  digestOfKey,
  type FeedRequest,
  type FeedResponse,
  FORWARDED,
  grpc,
  ingestService,
  type LookupFileRequest,
  type LookupFileResponse,
  type OpenRequest,
  type OpenResponse,
  READER,
  type ReloadResponse,
  type Report,
} from '@logbuddy/protocol/grpc';
import { type Audit, addressOf, listenError, type ServiceContext } from '@logbuddy/server';
import type { Member } from '../fleet.ts';
import { Refusal } from '../refusal.ts';
import type { RuleService } from '../rule-service.ts';
import { CallError } from './call-error.ts';
import { serveContext } from './context-call.ts';
import { FeedCall } from './feed-call.ts';
import { callerOf, guarded } from './guard.ts';
import { takePushes } from './ingest-call.ts';

type Call = { metadata: grpc.Metadata };

const LOOKUP_PAGE_BYTES = 1 << 20;

const readerOf = ({ metadata }: Call) => metadata.get(READER)[0]?.toString();

function statusOf(error: unknown): Partial<grpc.StatusObject> {
  if (error instanceof CallError) return { code: error.code, details: error.message };
  if (error instanceof Refusal) {
    const { NOT_FOUND: unknown, ABORTED: stale, UNAVAILABLE: elsewhere, INVALID_ARGUMENT: unreadable } = grpc.status;
    return { code: { unknown, stale, elsewhere, unreadable }[error.kind], details: error.message };
  }
  return { code: grpc.status.UNAVAILABLE, details: `cannot commit: ${messageOf(error)}` };
}

function handlersOf(service: RuleService, audit: Audit): grpc.UntypedServiceImplementation {
  const keyDigest = digestOfKey(service.key);
  const answering =
    <C extends Call, Answer>(answer: (call: C) => Promise<Answer>) =>
    async (call: C, done: grpc.sendUnaryData<Answer>) => {
      try {
        done(null, await answer(call));
      } catch (error) {
        done(statusOf(error));
      }
    };

  const ingest: grpc.handleClientStreamingCall<Buffer, unknown> = answering(async (call) => ({
    received: await takePushes(
      service,
      call.iterator({ destroyOnReturn: false }),
      call.metadata.get(FORWARDED).length === 0,
    ),
  }));

  const open: grpc.handleUnaryCall<OpenRequest, OpenResponse> = answering(async (call) => {
    const session = service.session(call.request.dsName);
    const { job, positions, ...rest } = await service.fleet.open(
      session,
      readerOf(call),
      call.request.share ?? undefined,
    );
    return { ...rest, jobJson: JSON.stringify(job), positionsJson: positions ? JSON.stringify(positions) : '' };
  });

  const lookupFile: grpc.handleUnaryCall<LookupFileRequest, LookupFileResponse> = answering(async (call) => {
    const { digest, offset } = call.request;
    const file = heldTable(digest)?.file;
    if (!file) throw new Refusal('unknown', "a lookup's file has changed");
    return { bytes: Buffer.from(file).subarray(offset, offset + LOOKUP_PAGE_BYTES), size: file.byteLength };
  });

  const reload: grpc.handleUnaryCall<unknown, ReloadResponse> = answering(async (call) => {
    const result = await service.reload();
    if (result.faults.length === 0) await audit({ by: callerOf(call), action: 'reload', target: '' });
    return { ...result, assignment: service.fleet.assignment };
  });

  const control: grpc.handleUnaryCall<{ dsName: string; stopped: boolean }, object> = answering(async (call) => {
    const { dsName, stopped } = call.request;
    await service.deployment.commands.setStopped(dsName, stopped);
    await audit({ by: callerOf(call), action: stopped ? 'source.stop' : 'source.start', target: dsName });
    return {};
  });

  return {
    control,
    ingest,
    lookupFile,
    open,
    reload,
    feed(call: grpc.ServerDuplexStream<FeedRequest, FeedResponse>) {
      new FeedCall(call, (source) => service.judgeOf(source));
    },
    context: (call: Parameters<typeof serveContext>[0]) =>
      serveContext(call, service.dispatcher.contextFetcher, readerOf(call)),
    attach(call: grpc.ServerDuplexStream<Report, Assignment>) {
      const member: Member = { id: readerOf(call), assign: (assignment) => call.write({ ...assignment, keyDigest }) };
      const leave = () => {
        service.fleet.leave(member);
        call.end();
      };
      call
        .on('data', (report: Report) => Object.assign(member, { report }))
        .on('end', leave)
        .on('cancelled', leave);
      service.fleet.join(member);
    },
  };
}

export async function startGrpcServer(
  service: RuleService,
  context: ServiceContext,
  audit: Audit,
): Promise<grpc.Server> {
  const { app, tls } = context;
  const server = new grpc.Server(channelOptions);
  const ingest = { ...ingestService.ingest!, requestDeserialize: (request: Buffer) => request };
  server.addService({ ...ingestService, ingest }, guarded(handlersOf(service, audit), context.access));
  const credentials = tls
    ? grpc.ServerCredentials.createSsl(null, [{ cert_chain: tls.cert, private_key: tls.key }])
    : grpc.ServerCredentials.createInsecure();
  const address = addressOf(app.bindHost, app.grpcSettings.serverPort);
  try {
    await promisify(server.bindAsync).call(server, address, credentials);
  } catch (error) {
    throw listenError(error, address, 'grpcSettings.serverPort');
  }
  return server;
}
