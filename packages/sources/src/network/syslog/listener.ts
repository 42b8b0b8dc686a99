import { messageOf, UserError } from '@logbuddy/base';
import type { Source, SourceContext } from '../../source.ts';
import { Inbox } from '../inbox.ts';
import { listenForDatagrams } from './datagrams.ts';
import type { Intake, Place } from './intake.ts';
import { listenForStreams } from './streams.ts';

/** How often each kind of trouble is logged. */
const WARN_MILLIS = 30_000;
const NO_FIELDS = {};

/** One object serves a run of messages from one peer, since the inbox joins only batches with the same `fieldsOf`. */
function senderAt(peer: string) {
  const fields = { _peer: peer };
  return { peer, fieldsOf: () => fields };
}

/** Opens a SYSLOG source: a listener on UDP, TCP or TLS that fills an inbox. */
export async function openSyslog(place: Place, context: SourceContext): Promise<Source> {
  const inbox = new Inbox(context.wake);
  const quietUntil = new Map<string, number>();
  let sender = senderAt('');
  const intake: Intake = {
    inbox,
    wake: context.wake,
    maxRecordBytes: context.maxRecordBytes ?? (() => 1 << 20),
    allows(peer) {
      const allowed = place.allows(peer);
      if (!allowed) intake.warn(peer, 'is not in the option allow');
      return allowed;
    },
    take(peer, { bytes, ends, oneLineEach }) {
      if (ends.length === 0) return;
      if (peer !== sender.peer) sender = senderAt(peer);
      inbox.add(peer, { bytes, fields: NO_FIELDS, records: { ends, oneLineEach, fieldsOf: sender.fieldsOf } });
    },
    drop: () => inbox.markGap('messages came faster than they could be committed, and some were dropped'),
    warn(peer, trouble) {
      if ((quietUntil.get(trouble) ?? 0) > performance.now()) return;
      quietUntil.set(trouble, performance.now() + WARN_MILLIS);
      context.service?.warn(`${peer} ${trouble}`);
    },
  };
  try {
    inbox.feed = await (place.scheme === 'udp' ? listenForDatagrams : listenForStreams)(place, intake);
  } catch (error) {
    const causes: Record<string, string> = { EADDRINUSE: 'it is in use', EACCES: 'this user may not use that port' };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UserError(`cannot listen on ${place.scheme}://${place.host}:${place.port}: ${cause}`, 1);
  }
  return inbox;
}
