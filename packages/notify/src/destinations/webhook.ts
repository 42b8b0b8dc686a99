import { createHmac } from 'node:crypto';
import { type Fault, type Json, type Static, Type } from '@logbuddy/base';
import { type Destination, endpointSchema, maxPerMinute } from '../destination.ts';
import { httpFaults, httpKeys, outcomeOf, request } from '../http.ts';
import { fillTemplate, unknownPlaceholders } from '../template.ts';

const schema = endpointSchema('webhook', {
  ...httpKeys,
  secret: Type.Optional(Type.String({ description: 'Signs each request as Standard Webhooks specifies: whsec_…' })),
  body: Type.Optional(
    Type.Unsafe<Json>({ description: 'JSON to send instead, with {{summary}} and so on in strings' }),
  ),
  maxPerMinute: maxPerMinute(0),
});

function keyOf(secret: string): Buffer | undefined {
  const text = secret.replace(/^whsec_/, '').replace(/=+$/, '');
  const key = Buffer.from(text, 'base64');
  return key.length > 0 && key.toString('base64').replace(/=+$/, '') === text ? key : undefined;
}

/** A template may be written as JSON text, too. */
function templateOf(body: Json): Json {
  return typeof body === 'string' ? JSON.parse(body) : body;
}

function bodyFaults(body: Json): Fault[] {
  const fault = (message: string) => ({ path: ['body'], message });
  try {
    return unknownPlaceholders(templateOf(body)).map((name) => fault(`a notification has no {{${name}}}`));
  } catch {
    return [fault('is not JSON; a {{placeholder}} goes inside a quoted string')];
  }
}

export const webhook: Destination<Static<typeof schema>> = {
  schema,
  audience: 'program',
  faults(config) {
    const faults = [...httpFaults(config), ...(config.body === undefined ? [] : bodyFaults(config.body))];
    if (config.secret !== undefined && !keyOf(config.secret)) {
      faults.push({ path: ['secret'], message: 'must be base64, such as whsec_ + "openssl rand -base64 32"' });
    }
    return faults;
  },
  async send(config, message, signal) {
    const body = JSON.stringify(config.body === undefined ? message : fillTemplate(templateOf(config.body), message));
    const timestamp = String(Math.floor(Date.now() / 1000));
    const headers: Record<string, string> = { 'webhook-id': message.id, 'webhook-timestamp': timestamp };
    if (config.secret !== undefined) {
      const signature = createHmac('sha256', keyOf(config.secret)!).update(`${message.id}.${timestamp}.${body}`);
      headers['webhook-signature'] = `v1,${signature.digest('base64')}`;
    }
    return outcomeOf(await request(config, { body, headers }, signal));
  },
};
