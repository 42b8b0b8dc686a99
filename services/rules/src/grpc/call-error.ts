import type { grpc } from '@logbuddy/protocol/grpc';

/** Ends a call with this status. */
export class CallError extends Error {
  readonly code: grpc.status;

  constructor(code: grpc.status, message: string) {
    super(message);
    this.code = code;
  }
}
