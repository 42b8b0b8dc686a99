import type { FedEpoch } from '@logbuddy/protocol';
import type { ServiceContext } from '@logbuddy/server';

/** Times and traces the epochs whose answers a reader waits for. */
export class EpochTelemetry {
  readonly #context: Pick<ServiceContext, 'metrics' | 'tracer'>;

  constructor(context: Pick<ServiceContext, 'metrics' | 'tracer'>) {
    this.#context = context;
  }

  get isTracing(): boolean {
    return this.#context.tracer !== undefined;
  }

  /** Returns a function to call when the epoch is answered. Empty epochs are left out, as they would skew the figures. */
  observe(epoch: FedEpoch): ((failure?: string) => void) | undefined {
    const { source, number, counts } = epoch;
    if (counts.read === 0) return undefined;
    const { metrics, tracer } = this.#context;
    const help = 'The time from sending an epoch with records to its answer, where the reader waits for that.';
    const stop = metrics
      .histogram('logbuddy_epoch_duration_seconds', help, ['source', 'result'])
      .startTimer({ source });
    const span = tracer?.start('epoch', {
      kind: 'client',
      attributes: {
        'logbuddy.source': source,
        'logbuddy.epoch': number,
        'logbuddy.records': counts.read,
        'logbuddy.parsed': counts.parsed,
      },
    });
    epoch.traceparent = span?.traceparent;
    return (failure) => {
      stop({ result: failure === undefined ? 'committed' : 'failed' });
      span?.end(failure);
    };
  }
}
