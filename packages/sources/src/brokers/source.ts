import { type Json, messageOf, printable } from '@logbuddy/base';
import type { Source, SourceContext } from '../source.ts';
import type { BrokerSettings } from './broker.ts';
import { Subscription } from './subscription.ts';

const MAX_REASON = 500;

/** A broker as a source. Each `seek` starts afresh, and no message leaves with a secret in it. */
export function brokerSource<Position extends Json>(
  settings: BrokerSettings<Position>,
  context: SourceContext,
): Source {
  let subscription: Subscription<Position> | undefined;
  const safe = (text: string) => {
    for (const secret of settings.secrets) if (secret) text = text.replaceAll(secret, '***');
    return printable(text.replace(/\s+/g, ' ').slice(0, MAX_REASON).toWellFormed());
  };
  const fail = (error: unknown): never => {
    throw new Error(safe(messageOf(error)));
  };
  const { group } = settings;
  const close = async () => subscription?.close();

  return {
    // Messages are whole records, so no line is ever left half written.
    partialLineMillis: 0,
    async seek(committed) {
      await close();
      const stopping = context.team?.share().outdated ?? context.stopping;
      stopping?.throwIfAborted();
      subscription = new Subscription(settings, context);
      stopping?.addEventListener('abort', close);
      try {
        return await subscription.start(committed as ReadonlyMap<string, Position> | undefined).catch(fail);
      } finally {
        stopping?.removeEventListener('abort', close);
      }
    },
    async poll() {
      const poll = subscription!.poll();
      return { ...poll, error: poll.error && safe(poll.error) };
    },
    read: (part, maxBytes) => subscription!.read(part, maxBytes).catch(fail),
    committed: (positions) => subscription?.committed(positions as ReadonlyMap<string, Position>),
    async close() {
      await Promise.all([close(), group?.close()]);
    },
    membership: group && {
      get share() {
        return group.share;
      },
      get error() {
        return group.error && safe(group.error);
      },
    },
  };
}
