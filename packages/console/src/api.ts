// Calls to the control panel's API.
import type { Silence } from '@logbuddy/rules/answers';
import { lock, token } from './session.ts';

export type ListedSilence = Silence & { active: boolean; warning?: string };

/** Why a call has no result, in words for the user. */
export class ApiError extends Error {
  /** 0 where there was no answer. */
  readonly status: number;
  readonly faults: string[];

  constructor(status: number, message: string, faults: string[] = []) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

interface Options {
  method?: 'GET' | 'POST' | 'DELETE';
  body?: object;
  headers?: Record<string, string>;
  /** How long to wait for the answer. A `signal` replaces it. */
  limitMillis?: number;
  signal?: AbortSignal;
}

/** `path` is relative, so the console also works under a proxy's prefix. Rejects with an `ApiError`. */
export async function request(path: string, options: Options): Promise<Response> {
  const { method = 'GET', body, headers, limitMillis = method === 'GET' ? 12_000 : 70_000, signal } = options;
  const used = token.get();
  const response = await fetch(path, {
    method,
    body: JSON.stringify(body),
    headers: {
      ...(used && { authorization: `Bearer ${used}` }),
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    signal: signal ?? AbortSignal.timeout(limitMillis),
  }).catch((error: Error) => {
    if (error.name !== 'TimeoutError') throw new ApiError(0, 'the control panel does not answer');
    const doubt = method === 'GET' ? '' : ', so it is not known whether this was done';
    throw new ApiError(0, `LogBuddy has not answered for ${limitMillis / 1000} seconds${doubt}`);
  });
  if (response.ok) return response;
  if (response.status === 401 && used === token.get()) lock();
  const answer = await response.json().catch(() => ({}));
  throw new ApiError(response.status, answer.message ?? `the answer was ${response.status}`, answer.faults);
}

export async function api<T>(path: string, options: Options = {}): Promise<T> {
  return (await request(path, options)).json().catch(() => {
    throw new ApiError(0, 'the answer was cut off, or is not from LogBuddy');
  });
}

export type Params = Record<string, string | number | boolean | undefined | null>;

/** `?a=1`, less the empty values. */
export function queryOf(params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}
