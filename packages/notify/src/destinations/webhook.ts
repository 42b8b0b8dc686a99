import { createHmac } from 'node:crypto';
import {
  cut,
  escapeHtml,
  type Fault,
  type Json,
  OneOf,
  replacePlaceholders,
  type Static,
  Strict,
  Type,
  under,
} from '@logbuddy/base';
import { type Destination, endpointSchema, maxPerMinute } from '../destination.ts';
import { httpFaults, httpKeys, outcomeOf, request } from '../http.ts';
import type { Message } from '../message.ts';
import { fillJson, fillText, templateFaults } from '../template.ts';

/** The keys that make up a request. All but `method` are templates. */
const callKeys = {
  ...httpKeys,
  method: Type.Optional(OneOf(['POST', 'PUT', 'PATCH', 'GET', 'DELETE'], { description: 'POST by default' })),
  body: Type.Optional(
    Type.Unsafe<Json>({ description: 'JSON or text to send instead of the notification, with {{summary}} and so on' }),
  ),
};
const Call = Strict(callKeys);
type Call = Static<typeof Call>;

const schema = endpointSchema('webhook', {
  ...callKeys,
  secret: Type.Optional(Type.String({ description: 'Signs each request as Standard Webhooks specifies: whsec_…' })),
  resolved: Type.Optional(
    Type.Unsafe<Partial<Call> | boolean>({
      ...Strict({ ...callKeys, url: Type.Optional(callKeys.url) }),
      type: ['object', 'boolean'],
      description: 'What differs in the request for a resolve; false sends none',
    }),
  ),
  maxPerMinute: maxPerMinute(0),
});
type Config = Static<typeof schema>;

/** Servers refuse a request whose address or headers pass about 8 KB. */
const LONGEST_VALUE = 1000;

const takesBody = ({ method }: Call) => method !== 'GET' && method !== 'DELETE';

function callForResolve({ resolved, ...call }: Config): Call {
  if (typeof resolved !== 'object') return call;
  const merged = { ...call, ...resolved, headers: { ...call.headers, ...resolved.headers } };
  return resolved.method && !takesBody(merged) ? { ...merged, body: resolved.body } : merged;
}

function contentTypeOf({ headers = {} }: Call): string {
  return Object.entries(headers).findLast(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
}

/** The body's template if it is JSON, which may also be written as JSON text; undefined if it is plain text. */
function jsonOf(body: Json): Json | undefined {
  try {
    return typeof body === 'string' ? JSON.parse(body) : body;
  } catch {
    return undefined;
  }
}

/** In a path, "." and ".." would lead elsewhere, however they are encoded. */
function inUrl(value: string): string {
  return /^\.{1,2}$/.test(value) ? '_'.repeat(value.length) : encodeURIComponent(cut(value, LONGEST_VALUE));
}

/** On one line, as the bytes of its UTF-8. */
function inHeader(value: string): string {
  return Buffer.from(cut(value, LONGEST_VALUE).replace(/\p{Cc}/gu, ' ')).toString('latin1');
}

function bodyOf(call: Call, message: Message): { body?: string; contentType?: string } {
  if (call.body === undefined) return takesBody(call) ? { body: JSON.stringify(message) } : {};
  const json = jsonOf(call.body);
  if (json !== undefined) return { body: fillJson(json, message) };
  const type = contentTypeOf(call);
  const encode = /urlencoded/i.test(type) ? encodeURIComponent : /xml|html/i.test(type) ? escapeHtml : undefined;
  return { body: fillText(String(call.body), message, encode), contentType: 'text/plain; charset=utf-8' };
}

function callFaults(call: Call): Fault[] {
  const { url, headers, body, method } = call;
  const json = body === undefined ? undefined : jsonOf(body);
  const faults = [
    ...httpFaults({ url: replacePlaceholders(url, () => '1'), headers }),
    ...templateFaults({ url, headers }),
    ...templateFaults(json ?? body).map((fault) => ({ ...fault, path: ['body'] })),
  ];
  // Log text must not choose the server that gets the notification and its credentials.
  if (/^[^/]*\/\/[^/?]*\{\{/.test(url))
    faults.push({ path: ['url'], message: 'takes a {{placeholder}} only after its host' });
  if (body !== undefined && method === 'GET') faults.push({ path: ['body'], message: 'cannot be sent with GET' });
  const isMeantAsJson = /^\s*(?:\[\s*)?\{\s*"/.test(String(body)) || /json/i.test(contentTypeOf(call));
  if (body !== undefined && json === undefined && isMeantAsJson)
    faults.push({ path: ['body'], message: 'is not JSON; a {{placeholder}} goes inside a quoted string' });
  return faults;
}

function keyOf(secret: string): Buffer | undefined {
  const text = secret.replace(/^whsec_/, '').replace(/=+$/, '');
  const key = Buffer.from(text, 'base64');
  return key.length > 0 && key.toString('base64').replace(/=+$/, '') === text ? key : undefined;
}

/** Any HTTP service. By default it gets the notification itself, as JSON. */
export const webhook: Destination<Config> = {
  schema,
  audience: 'program',
  takesBraces: ['url', 'headers', 'body', 'resolved'],
  faults(config) {
    const faults = callFaults(config);
    // The faults of the keys that a resolve inherits have been named already.
    if (faults.length === 0 && config.resolved) faults.push(...under(['resolved'], callFaults(callForResolve(config))));
    if (config.secret !== undefined && !keyOf(config.secret)) {
      faults.push({ path: ['secret'], message: 'must be base64, such as whsec_ + "openssl rand -base64 32"' });
    }
    return faults;
  },
  async send(config, message, signal) {
    const isResolve = message.status === 'resolved';
    if (isResolve && config.resolved === false) return { result: 'sent', answer: 'it takes no resolves' };
    const call = isResolve ? callForResolve(config) : config;
    const own = Object.entries(call.headers ?? {}).map(([name, value]) => [name, fillText(value, message, inHeader)]);
    const target = { url: fillText(call.url, message, inUrl), headers: Object.fromEntries(own) };
    const { body, contentType } = bodyOf(call, message);
    const timestamp = String(Math.floor(Date.now() / 1000));
    const headers: Record<string, string> = { 'webhook-id': message.id, 'webhook-timestamp': timestamp };
    if (config.secret !== undefined) {
      const signature = createHmac('sha256', keyOf(config.secret)!).update(`${message.id}.${timestamp}.${body ?? ''}`);
      headers['webhook-signature'] = `v1,${signature.digest('base64')}`;
    }
    return outcomeOf(await request(target, { method: call.method, body, contentType, headers }, signal));
  },
};
