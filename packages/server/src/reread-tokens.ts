import { messageOf } from '@logbuddy/base';
import type { Tokens } from '@logbuddy/config';
import type { Logger } from 'pino';
import { isUnset, type TokenSource } from './access.ts';

/** How long a token that was taken out of app.conf may still work. */
const FRESH_MILLIS = 2000;
/** A caller with an unknown token makes this process read app.conf at most this often. */
const FRESH_FOR_UNKNOWN_MILLIS = 100;

/**
 * The tokens for a process with no rule service, which may never hear of a reload. It reads them again when a request
 * finds them too old, and keeps the last ones while app.conf has faults.
 */
export function rereadTokens(
  first: Tokens,
  load: () => Tokens,
  log: Logger,
  now = () => performance.now(),
): TokenSource {
  let tokens = first;
  let readAt = now();
  const unset = Object.keys(first).filter((name) => isUnset(first[name]!.token));
  if (unset.length > 0) log.warn({ names: unset }, 'these tokens have no value in this process, which refuses them');
  return (isMissing) => {
    if (now() - readAt < (isMissing ? FRESH_FOR_UNKNOWN_MILLIS : FRESH_MILLIS)) return tokens;
    try {
      tokens = load();
    } catch (error) {
      log.debug({ reason: messageOf(error) }, 'the tokens were not read again');
    }
    readAt = now();
    return tokens;
  };
}
