import type { Static } from '@logbuddy/base';
import { type Destination, endpointSchema } from '../destination.ts';
import { httpFaults, httpKeys, outcomeOf, request } from '../http.ts';

const schema = endpointSchema('webhook', httpKeys);

export const webhook: Destination<Static<typeof schema>> = {
  schema,
  audience: 'program',
  faults: httpFaults,
  async send(config, message, signal) {
    const headers = { 'webhook-id': message.id };
    return outcomeOf(await request(config, { body: JSON.stringify(message), headers }, signal));
  },
};
