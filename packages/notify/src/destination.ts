import { Duration, type Fault, List, Strict, type TSchema, Type } from '@logbuddy/base';
import type { Message } from './message.ts';

/** The end of one attempt. A `reason` is safe to log and to store. */
export type Outcome =
  | { result: 'sent'; answer: string; pauseMillis?: number }
  | { result: 'retry'; reason: string; retryAfterMillis?: number }
  | { result: 'failed'; reason: string };

/**
 * A program gets every notification. A reader, in chat or by email, gets fewer. A pager holds an alert open until it
 * is resolved.
 */
export type Audience = 'program' | 'reader' | 'pager';

/** One type of endpoint. It tries once; retries, order and rate limits are the caller's. */
export interface Destination<Config> {
  schema: TSchema;
  audience: Audience;
  /** For a pager: `send` takes a message with `acknowledged`, and acknowledges the page of its key. */
  acknowledges?: boolean;
  /** The keys in which `{{…}}` may stand, for `faults` to check. Under any other key it is a fault. */
  takesBraces?: string[];
  /** Checks what the schema cannot express. A fault must not quote the config's values, since most are secret. */
  faults(config: Config): Fault[];
  /** Throws only where the service could not be reached. */
  send(config: Config, message: Message, signal: AbortSignal): Promise<Outcome>;
  /**
   * For a pager: the account or routing key that owns its open pages. Only a config with the same scope can resolve
   * them.
   */
  scope?(config: Config): string;
  /** For a service that forgets an alert unless it hears of it again every `RESEND_MILLIS`. */
  resend?(config: Config, messages: Message[], signal: AbortSignal): Promise<Outcome>;
}

export const RESEND_MILLIS = 60_000;

/** The schema of one type of endpoint: the keys that all have, and its own. */
export function endpointSchema<const Name extends string, Own extends Record<string, TSchema>>(type: Name, own: Own) {
  return Strict({
    type: Type.Unsafe<Name>({ type: 'string', const: type, default: type }),
    retryForMillis: Duration({
      default: 86_400_000,
      description: 'How long a notification is retried before it becomes a dead letter',
    }),
    groupBy: Type.Optional(
      List(Type.String(), {
        description: 'Firings alike in these are one message: alertName, source, severity, labels.NAME or group.NAME',
      }),
    ),
    groupWaitMillis: Type.Optional(
      Duration({ description: "How long a group's first firing waits for others; 30s by default" }),
    ),
    ...own,
  });
}

export function maxPerMinute(limit: number) {
  const description = 'The most messages in any minute; more are folded into digests. 0 is no limit';
  return Type.Integer({ minimum: 0, default: limit, description });
}

export function repeatMillis(millis: number) {
  return Duration({ default: millis, description: 'One firing per group in this time; one message counts the rest' });
}

export const readerKeys = { maxPerMinute: maxPerMinute(20), repeatMillis: repeatMillis(300_000) };

export const resolveAfterMillis = Duration({
  least: 1,
  default: 3_600_000,
  description: 'An alert that has no resolve of its own is closed after this much quiet',
});
