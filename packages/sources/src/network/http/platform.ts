import { Strict } from '@logbuddy/base';
import { locationFaults, refuseCommand } from '../../options.ts';
import type { Platform } from '../../source.ts';

/** Senders post to the ingest service's port, whose routes hand each request to the source's receiver. */
export const http: Platform<object> = {
  capabilities: { holdsConnections: true, receivesAt: 'ingest', carriesLabels: true, lagInBytes: true },
  options: Strict({}),
  prepare: (info) => locationFaults(info, 'senders post to /ingest/{source} on the ingest service'),
  async open(info, context) {
    refuseCommand(info, context);
    return (await import('./receiver.ts')).openHttp(context);
  },
};
