import { messageOf } from '@logbuddy/base';
import type { Logs } from '@logbuddy/context';
import type { ContextAnswer, ContextQuestion } from '@logbuddy/protocol';
import type { ContextMessage, grpc } from '@logbuddy/protocol/grpc';
import type { Logger } from '@logbuddy/server';

/** Answers a rule service's questions about the context of firings, for as long as the call lasts. */
export function answerContext(call: grpc.ClientDuplexStream<ContextMessage, ContextMessage>, logs: Logs, log: Logger) {
  const onError = (error: unknown) =>
    log.warn({ reason: messageOf(error) }, 'a notification goes out with less context');
  let unsent: ContextAnswer[] = [];
  const send = () => {
    call.write({ json: JSON.stringify(unsent) });
    unsent = [];
  };
  async function take({ json }: ContextMessage): Promise<void> {
    const ids = new Map((JSON.parse(json) as ContextQuestion[]).map(({ id, request }) => [request, id]));
    const { findLive } = await import('@logbuddy/context');
    await findLive([...ids.keys()], {
      logs,
      onError,
      answer(request, found) {
        if (unsent.push({ id: ids.get(request)!, found }) === 1) setImmediate(send);
      },
    });
  }
  // The attachment reports a broken connection, and opens both calls again.
  call.on('data', (message: ContextMessage) => take(message).catch(onError)).on('error', () => {});
}
