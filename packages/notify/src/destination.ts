import { Duration, type Fault, Strict, type TSchema, Type } from '@logbuddy/base';
import type { Message } from './message.ts';

/** The end of one attempt. A `reason` is safe to log and to store. */
export type Outcome =
  | { result: 'sent'; pauseMillis?: number }
  | { result: 'retry'; reason: string; retryAfterMillis?: number }
  | { result: 'failed'; reason: string };

/** A program gets every notification. A reader, in chat or by email, and a pager get fewer. */
export type Audience = 'program' | 'reader' | 'pager';

/** One type of endpoint. It tries once; retries, order and pace are the caller's. */
export interface Destination<Config> {
  schema: TSchema;
  audience: Audience;
  /** What the schema cannot say. No message repeats a value, since most are secret. */
  faults(config: Config): Fault[];
  /** Throws only where the service could not be reached. */
  send(config: Config, message: Message, signal: AbortSignal): Promise<Outcome>;
}

export const RETRY_FOR_MILLIS = 86_400_000;

/** The schema of one type of endpoint: the keys that all have, and its own. */
export function endpointSchema<const Name extends string, Own extends Record<string, TSchema>>(type: Name, own: Own) {
  return Strict({
    type: Type.Unsafe<Name>({ type: 'string', const: type, default: type }),
    retryForMillis: Duration({
      default: RETRY_FOR_MILLIS,
      description: 'How long a notification is retried before it becomes a dead letter',
    }),
    ...own,
  });
}
