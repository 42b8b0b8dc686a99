// A dead letter may be days old, and later messages of its key may have got through. Sending it again must leave the
// endpoint believing what is true now.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Endpoint, Message } from '@logbuddy/notify';
import type { Delivery } from '../../store/outbox.ts';
import type { Store } from '../../store/store.ts';
import { lastEntry, toldOf } from '../incidents/incident.ts';
import { isLasting } from '../incidents/step.ts';
import { isMemberEntry } from '../schedule/groups.ts';
import { PAGE } from '../schedule/schedule.ts';
import { digestKeyOf } from '../schedule/waiting.ts';

type Stores = Pick<Store, 'incidents' | 'outbox'>;

/** `over`: the incident has expired after an hour with no firing, which no endpoint is told of. */
type Truth = 'firing' | 'acknowledged' | 'resolved' | 'over';

/** What an endpoint should believe of the key of each of these letters. */
async function truthsOf(letters: Delivery[], endpoint: string, openGroups: Set<string>, { incidents, outbox }: Stores) {
  const messages = await outbox.messages(letters.map(({ id }) => id));
  const current = await incidents.current(letters.map(({ key }) => key));
  const own = await incidents.find(messages.flatMap(({ incident }) => incident ?? []));
  const resolved = new Set(own.flatMap(({ incident }) => (lastEntry(incident, 'resolved') ? incident.id : [])));

  async function truthOf({ key, source, alert, groupKey, digest }: Delivery, message: Message): Promise<Truth> {
    const incident = current.get(key);
    if (incident && incident.state !== 'resolved' && toldOf(incident).includes(endpoint)) return incident.state;
    const isStorm = digest === 'storm' && (groupKey !== null || key === digestKeyOf(source, alert));
    if (openGroups.has(key) || (isStorm && (await incidents.anyLasting(source, alert)))) return 'firing';
    return isLasting(message) || resolved.has(message.incident!) ? 'resolved' : 'over';
  }

  const truths: Truth[] = [];
  for (const [i, letter] of letters.entries()) truths.push(await truthOf(letter, messages[i]!));
  return truths;
}

function isTrue({ status }: Delivery, truth: Truth): boolean {
  if (status === 'acknowledged') return truth === 'acknowledged';
  return status === 'firing' ? truth !== 'resolved' : truth === 'resolved' || truth === 'over';
}

/**
 * The ids of those of one endpoint's dead letters, given oldest first, that are not to be sent again. An outdated
 * letter still goes if a true one of its key follows it, but not to a pager, where it would wake somebody for nothing.
 */
export async function outdatedLetters(letters: Delivery[], id: string, endpoint: Endpoint | undefined, stores: Stores) {
  const { notificationLog } = await stores.outbox.memory(id);
  const openGroups = new Set(notificationLog.filter(isMemberEntry).map(({ member }) => member.groupKey));
  // A report or a digest of old lines says nothing of the present.
  const claims = letters.filter(({ status, digest }) => status !== 'report' && digest !== 'backfill');
  const outdated: number[] = [];
  const endsTrue = new Set<string>();
  for (let end = claims.length; end > 0; end -= PAGE) {
    const page = claims.slice(Math.max(0, end - PAGE), end);
    const truths = await truthsOf(page, id, openGroups, stores);
    for (const [i, letter] of [...page.entries()].reverse()) {
      if (isTrue(letter, truths[i]!)) endsTrue.add(letter.key);
      else if (endpoint?.audience === 'pager' || !endsTrue.has(letter.key)) outdated.push(letter.id);
    }
    await nextTurn();
  }
  return outdated;
}
