import { unescape as unescapeUrl } from 'node:querystring';
import { Dictionary, type Fault, Type } from '@logbuddy/base';
import type { Dispatcher } from 'undici';
import type { Outcome } from './destination.ts';
import { dispatcherFor } from './dispatchers.ts';
import { literalFaults } from './template.ts';

export const TIMEOUT_MILLIS = 15_000;
const MAX_ANSWER_BYTES = 65_536;
const MAX_PAUSE_MILLIS = 3_600_000;

export const httpKeys = {
  url: Type.String({ description: 'Where to send; kept out of logs, status and errors' }),
  headers: Type.Optional(Dictionary(Type.String(), { description: 'Added to every request' })),
};

export interface HttpTarget {
  url: string;
  headers?: Record<string, string>;
}

export interface Answer {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\/[^/\s]\S*$/i.test(text) && URL.canParse(text);
}

export function urlFaults(url: string | undefined, ...path: Fault['path']): Fault[] {
  const faults = literalFaults(url, ...path);
  if (url === undefined || faults.length > 0) return faults;
  return isHttpUrl(url) ? [] : [{ path, message: 'must be an http:// or https:// URL' }];
}

/** `base` with `path` at the end of its own path, unless it is there already. */
export function withPath(base: string, path: string): URL {
  const url = new URL(base);
  const own = url.pathname.replace(/\/+$/, '');
  url.pathname = own.endsWith(path) ? own : own + path;
  return url;
}

export function httpFaults({ url, headers = {} }: HttpTarget): Fault[] {
  const faults = urlFaults(url, 'url');
  for (const [name, value] of Object.entries(headers)) {
    const fault = (message: string) => faults.push({ path: ['headers', name], message });
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) fault('is not a header name');
    else if (/^(content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i.test(name)) {
      fault('cannot be set, as it belongs to the connection');
    } else if (/[^\t\x20-\x7e\x80-\xff]/.test(value)) fault('holds a line break or a character that no header can');
  }
  return faults;
}

/** One request: by default a POST of JSON, or a GET where there is no body. Follows no redirect. */
export async function request(
  target: HttpTarget,
  {
    method,
    body,
    contentType,
    headers: own,
    timeoutMillis = TIMEOUT_MILLIS,
    maxAnswerBytes = MAX_ANSWER_BYTES,
  }: RequestOptions,
  signal: AbortSignal,
): Promise<Answer> {
  const url = new URL(target.url);
  const dispatcher = await dispatcherFor(url);
  const headers: Record<string, string> = { 'user-agent': 'LogBuddy' };
  if (body !== undefined) headers['content-type'] = contentType ?? 'application/json';
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(`${unescapeUrl(url.username)}:${unescapeUrl(url.password)}`).toString('base64')}`;
  }
  for (const [name, value] of Object.entries(target.headers ?? {})) headers[name.toLowerCase()] = value;
  Object.assign(headers, own);
  signal.throwIfAborted();

  return new Promise((resolve, reject) => {
    let controller: Dispatcher.DispatchController | undefined;
    let head: Omit<Answer, 'text'> | undefined;
    let ended: Error | undefined;
    const chunks: Buffer[] = [];
    let size = 0;
    // The status decides, so an answer whose body is cut short, or never ends, still counts.
    const finish = (error?: Error) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
      if (head) resolve({ ...head, text: Buffer.concat(chunks).toString() });
      else reject(error);
    };
    const stop = (why: string) => {
      ended = new Error(why);
      finish(ended);
      controller?.abort(ended);
    };
    const onAbort = () => stop('stopped');
    const timer = setTimeout(stop, timeoutMillis, `no answer within ${timeoutMillis / 1000} s`);
    signal.addEventListener('abort', onAbort);
    dispatcher.dispatch(
      {
        origin: url.origin,
        path: url.pathname + url.search,
        method: method ?? (body === undefined ? 'GET' : 'POST'),
        headers,
        body,
      },
      {
        onRequestStart(started) {
          controller = started;
          if (ended) started.abort(ended);
        },
        onResponseStart(_, status, answerHeaders) {
          if (status >= 200) head = { status, headers: answerHeaders };
        },
        onResponseData(_, chunk) {
          chunks.push(chunk);
          size += chunk.length;
          if (size > maxAnswerBytes) stop('the answer is too long');
        },
        onResponseEnd: () => finish(),
        onResponseError: (_, error) => finish(error),
      },
    );
  });
}

interface RequestOptions {
  method?: string;
  body?: string;
  /** The endpoint's configured `headers` may override this. */
  contentType?: string;
  /** These win over the endpoint's own. Names are in lower case. */
  headers?: Record<string, string>;
  timeoutMillis?: number;
  maxAnswerBytes?: number;
}

/** Seconds, or an HTTP date, as a pause. One wrong header must not switch an endpoint off for days. */
export function pauseOf(header: string | string[] | undefined, now = Date.now()): number | undefined {
  if (typeof header !== 'string') return undefined;
  const millis = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return millis > 0 ? Math.min(Math.ceil(millis), MAX_PAUSE_MILLIS) : undefined;
}

export function outcomeOf({ status, headers, text }: Answer): Outcome {
  if (status < 300) return { result: 'sent', answer: `HTTP ${status}` };
  if (status < 400)
    return { result: 'failed', reason: `HTTP ${status}: redirects are not followed; use the final URL` };
  const reason = text.trim() ? `HTTP ${status}: ${text}` : `HTTP ${status}`;
  if (status < 500 && status !== 408 && status !== 429) return { result: 'failed', reason };
  return { result: 'retry', reason, retryAfterMillis: pauseOf(headers['retry-after']) };
}

export async function postJson(target: HttpTarget, value: unknown, signal: AbortSignal): Promise<Outcome> {
  return outcomeOf(await request(target, { body: JSON.stringify(value) }, signal));
}
