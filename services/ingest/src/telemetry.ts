import { messageOf } from '@logbuddy/base';
import type { ReadEpoch } from '@logbuddy/protocol';
import type { ServiceContext } from '@logbuddy/server';

/** Times and traces one attempt to have an epoch committed. An idle reader's empty epochs would drown the others. */
export async function observeEpoch(
  { metrics, tracer }: Pick<ServiceContext, 'metrics' | 'tracer'>,
  { dsName: source, number }: { dsName: string; number: number },
  epoch: ReadEpoch,
  send: (epoch: ReadEpoch) => Promise<unknown>,
): Promise<void> {
  if (epoch.counts.read === 0) return void (await send(epoch));
  const help = 'The time from sending an epoch with records to the answer of the rule service.';
  const stop = metrics.histogram('logbuddy_epoch_duration_seconds', help, ['source', 'result']).startTimer({ source });
  const span = tracer?.start('epoch', {
    kind: 'client',
    attributes: {
      'logbuddy.source': source,
      'logbuddy.epoch': number,
      'logbuddy.records': epoch.counts.read,
      'logbuddy.parsed': epoch.counts.parsed,
    },
  });
  let failure: string | undefined;
  try {
    await send(span ? { ...epoch, traceparent: span.traceparent } : epoch);
  } catch (error) {
    failure = messageOf(error);
    throw error;
  } finally {
    stop({ result: failure === undefined ? 'committed' : 'failed' });
    span?.end(failure);
  }
}
