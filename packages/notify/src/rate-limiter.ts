import { backOff } from '@logbuddy/base';
import type { Endpoint } from './endpoint.ts';
import { fingerprint } from './fingerprint.ts';

const AT_ONCE = 8;
/** The endpoint counts as down once this many different messages have failed with no success between them. */
const DOWN_AFTER = 5;
const LONGEST_PROBE_GAP = 10_000;

/** What is stored of a rate limiter across restarts. */
export interface RateLimiterState {
  /** A fingerprint of the endpoint's config. */
  config: string;
  pausedUntil: number;
  failingSince?: number;
  /** Attempts in the last minute, by second. */
  recent: [second: number, count: number][];
}

/** How fast one endpoint may be called: its rate limit, its Retry-After, and one probe at a time while it is down. */
export class RateLimiter {
  readonly state: RateLimiterState;
  #max: number;
  #retryForMillis: number;
  #failing = new Set<string>();
  #probes = 0;
  #probeAt = 0;

  /** A pause or an outage that was saved under another config of the endpoint no longer counts. */
  constructor(endpoint: Pick<Endpoint, 'config' | 'maxPerMinute' | 'retryForMillis'>, saved?: RateLimiterState) {
    const config = fingerprint(JSON.stringify(endpoint.config));
    this.state = saved?.config === config ? saved : { config, pausedUntil: 0, recent: saved?.recent ?? [] };
    this.#max = endpoint.maxPerMinute;
    this.#retryForMillis = endpoint.retryForMillis;
  }

  get isDown(): boolean {
    return this.#failing.size >= DOWN_AFTER;
  }

  /** How many attempts may be under way. */
  get slots(): number {
    return this.isDown || this.#max < Infinity ? 1 : AT_ONCE;
  }

  /** No attempt starts before this. */
  get resumeAt(): number {
    return Math.max(this.state.pausedUntil, this.#probeAt);
  }

  /** How many more messages the last minute has room for. */
  allowance(now: number): number {
    const { recent } = this.state;
    while (recent[0] && expiryOf(recent[0][0]) <= now) recent.shift();
    return Math.max(0, this.#max - recent.reduce((sum, [, count]) => sum + count, 0));
  }

  /** When there is room for a message. The last tenth of the limit is kept for alerts that have been quiet. */
  roomAt(now: number, wasQuiet: boolean): number {
    if (this.#max === Infinity) return now;
    const reserve = wasQuiet ? 0 : Math.floor(this.#max / 10);
    return this.allowance(now) > reserve ? now : expiryOf(this.state.recent[0]![0]);
  }

  tried(now: number): void {
    if (this.#max === Infinity) return;
    const second = Math.floor(now / 1000);
    const last = this.state.recent.at(-1);
    if (last?.[0] === second) last[1]++;
    else this.state.recent.push([second, 1]);
  }

  pause(now: number, millis: number | undefined): void {
    if (millis) this.state.pausedUntil = Math.max(this.state.pausedUntil, now + millis);
  }

  /**
   * Takes an answer that asks for another attempt, and returns when that is due: after a back-off, but no later than
   * `retryForMillis` after the message's first failure. A Retry-After holds up the whole endpoint, through `resumeAt`.
   */
  retryAt(now: number, message: { attempts: number; failingSince: number }, retryAfterMillis?: number): number {
    this.pause(now, retryAfterMillis);
    return Math.min(now + backOff(message.attempts, 1000, 300_000), message.failingSince + this.#retryForMillis);
  }

  failed(now: number, messageId: string): void {
    this.state.failingSince ??= now;
    if (!this.isDown) this.#failing.add(messageId);
    if (this.isDown && now >= this.#probeAt) this.#probeAt = now + backOff(++this.#probes, 1000, LONGEST_PROBE_GAP);
  }

  /** Ends an outage: the endpoint has accepted or refused a message, or no delivery is left to try. */
  recovered(): void {
    this.state.failingSince = undefined;
    this.#failing.clear();
    this.#probes = 0;
    this.#probeAt = 0;
  }
}

function expiryOf(second: number): number {
  return (second + 61) * 1000;
}
