import { outcomeOf, request } from './http.ts';
import { errorReason, safeReason } from './reasons.ts';

/** Calls a dead man's switch. Returns why that failed, if it did, in words that are safe to log. */
export async function sendHeartbeat(url: string, signal: AbortSignal): Promise<string | undefined> {
  try {
    const outcome = outcomeOf(await request({ url }, {}, signal));
    return outcome.result === 'sent' ? undefined : safeReason(outcome.reason, { url });
  } catch (error) {
    return errorReason(error, { url });
  }
}
