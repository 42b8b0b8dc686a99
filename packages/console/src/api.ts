import type { Silence } from '@logbuddy/rules/answers';
import { shared } from './shared.ts';

export type ListedSilence = Silence & { active: boolean; warning?: string };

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

const TOKEN = 'logbuddy-token';
const ANSWER_MILLIS = { GET: 10_000, other: 70_000 };

export const token = shared(sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN));
/** The API has refused the token, or the lack of one. */
export const locked = shared(false);

export function signIn(value: string, remember: boolean): void {
  (remember ? localStorage : sessionStorage).setItem(TOKEN, value);
  token.set(value);
  locked.set(false);
}

export function signOut(): void {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(TOKEN);
  token.set(null);
  locked.set(true);
}

interface Options {
  method?: 'GET' | 'POST' | 'DELETE';
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** `path` is relative, so the console also works under a proxy's prefix. Rejects with an `ApiError`. */
export async function request(path: string, { method = 'GET', body, headers, signal }: Options): Promise<Response> {
  const used = token.get();
  const response = await fetch(path, {
    method,
    body: JSON.stringify(body),
    headers: {
      ...(used && { authorization: `Bearer ${used}` }),
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    signal: signal ?? AbortSignal.timeout(ANSWER_MILLIS[method === 'GET' ? method : 'other']),
  }).catch(() => {
    throw new ApiError(0, 'the control panel does not answer');
  });
  if (response.ok) return response;
  if (response.status === 401 && used === token.get()) signOut();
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
