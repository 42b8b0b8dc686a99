import { Strict } from '@logbuddy/base';
import { locationFaults, refuseCommand } from '../../options.ts';
import type { Platform } from '../../source.ts';

/** Clients send their entries straight to the rule service. The reader has nothing to read, and only keeps time. */
export const grpc: Platform<object> = {
  capabilities: { receivesAt: 'rules' },
  options: Strict({}),
  prepare: (info) => locationFaults(info, 'clients call the address under grpcSettings in app.conf'),
  async open(info, context) {
    refuseCommand(info, context);
    return {
      partialLineMillis: 0,
      seek: async () => new Map(),
      poll: async () => ({ parts: [], lag: 0 }),
      read: async () => undefined,
      close: async () => {},
    };
  },
};
