// Who may make each gRPC call.
import { Readable } from 'node:stream';
import type { Role } from '@logbuddy/config';
import { CALLER, grpc } from '@logbuddy/protocol/grpc';
import type { Access, Denial } from '@logbuddy/server';

type Call = { metadata: grpc.Metadata; emit(event: 'error', status: object): unknown };
type Handler = (call: Call, done?: grpc.sendUnaryData<unknown>) => void;

/** A method that is not listed is for `admin` alone. */
const ROLES: Record<string, Role> = { ingest: 'ingest' };
const CODES = { unknown: grpc.status.UNAUTHENTICATED, forbidden: grpc.status.PERMISSION_DENIED };

const callers = new WeakMap<object, string>();

/** The name under which a call is audited. */
export function callerOf(call: object): string {
  return callers.get(call)!;
}

/** `handlers`, each of which runs only for a caller with its role. A stream is cut off once its caller loses that. */
export function guarded(
  handlers: grpc.UntypedServiceImplementation,
  access: Access,
): grpc.UntypedServiceImplementation {
  const guard =
    (method: string, handler: Handler): Handler =>
    (call, done) => {
      const [authorization, onBehalfOf] = ['authorization', CALLER].map((key) => call.metadata.get(key)[0]?.toString());
      const role = ROLES[method] ?? 'admin';
      const refuse = ({ denied, message }: Denial) => {
        const status = { code: CODES[denied], details: message };
        return void (done ? done(status) : call.emit('error', status));
      };
      const caller = access.admit(authorization, role);
      if ('denied' in caller) return refuse(caller);
      if (call instanceof Readable) call.on('close', access.watch(authorization, role, refuse));
      // An ingest service names whoever gave it the command. Only the services' own token is believed in that.
      callers.set(call, (authorization === access.authorization && onBehalfOf) || caller.name);
      handler(call, done);
    };
  return Object.fromEntries(
    Object.entries(handlers).map(([method, handler]) => [method, guard(method, handler as Handler)]),
  );
}
