import { Refusal } from '../refusal.ts';
import type { RuleService } from '../rule-service.ts';
import { Pushes } from './pushes.ts';
import { headOf } from './requests.ts';

/**
 * One `ingest` stream, with a plain client's entries. Reading it slowly is the back-pressure. Returns the number of
 * requests, once all that they hold is committed. `mayForward` lets them go on to another rule service.
 */
export async function takePushes(service: RuleService, requests: AsyncIterable<Buffer>, mayForward: boolean) {
  const pushes = new Pushes(mayForward ? service.deployment : undefined);
  let received = 0;
  try {
    for await (const request of requests) {
      received++;
      const { dsName, isOfEpoch, entries } = headOf(request);
      if (isOfEpoch) throw new Refusal('unreadable', 'this ingest service is older than the rule service: upgrade it');
      await pushes.add(service.session(dsName), request, entries);
    }
    await pushes.commit();
    return received;
  } finally {
    pushes.close();
  }
}
