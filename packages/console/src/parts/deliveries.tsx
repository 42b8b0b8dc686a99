// What became of a notification at each endpoint.
import type { DeliveryState, Detail, Receipt, WaitReason } from '@logbuddy/rules/answers';
import { api } from '../api.ts';
import { counted, shortTime, visibleText } from '../format.ts';
import { Action, type Outcome } from './actions.tsx';
import { Badge, Card, Empty, type Tone } from './basics.tsx';

export const DELIVERIES = 'api/v1/deliveries';

const STATES: Record<DeliveryState['state'], [tone: Tone, title: string, meaning?: string]> = {
  sent: ['good', 'sent'],
  pending: ['warning', 'not sent yet'],
  dead: ['error', 'not delivered'],
  folded: ['plain', 'in a digest', 'What became of that digest is not on record.'],
  moved: ['plain', 'moved', 'The alert no longer goes here, so it went to the alert’s present endpoints.'],
  unneeded: ['plain', 'not needed', 'No page was open for it to resolve.'],
  grouped: ['plain', 'not needed', 'Others in its group were still firing.'],
  acknowledged: ['plain', 'not needed', 'Somebody had acknowledged its incident.'],
  backfill: ['plain', 'not paged', 'It comes from old lines, which page nobody.'],
  outdated: ['plain', 'outdated', 'It was no longer true when it was to be sent again.'],
  purged: ['plain', 'discarded', 'It was deleted before it got through.'],
};

const WAITS: Record<WaitReason['why'], string> = {
  retry: 'The last attempt failed, and it will be tried again',
  sending: 'It is being sent',
  backfill: 'It comes from old lines, which are being gathered into one digest',
  group: 'It waits for others to join its group',
  repeat: 'This endpoint was told of the same alert and group a short while ago, so the repeat is held',
  paused: 'The endpoint has asked for a pause',
  'rate-limit': 'The endpoint has had its maxPerMinute',
  'endpoint-failing': 'Other deliveries to this endpoint are failing',
  queued: 'Others go first',
};

export async function retry(path: string): Promise<Outcome> {
  const { retried } = await api<{ retried: number }>(`${path}/retry`, { method: 'POST' });
  return { text: `Trying ${counted(retried, 'dead letter')} again.` };
}

export function RetryButton({ id }: { id: string }) {
  return (
    <Action needs="respond" run={() => retry(`${DELIVERIES}/${id}`)}>
      Send again
    </Action>
  );
}

/** Why a delivery has not got through. */
export function Obstacles({
  state,
  reason,
  waiting,
}: Pick<DeliveryState, 'state' | 'waiting'> & { reason?: string | null }) {
  return (
    <>
      {reason && <p class={`trouble ${STATES[state][0]}`}>{visibleText(reason)}</p>}
      {waiting && (
        <p class="trouble plain">
          {WAITS[waiting.why]}.{waiting.until && ` It is due at ${shortTime(waiting.until, true)}.`}
        </p>
      )}
    </>
  );
}

/** A notification that went into a digest has got as far as the digest has. */
export const outcomeOf = (receipt: Receipt): DeliveryState => receipt.digest ?? receipt;

function ReceiptRow({ receipt }: { receipt: Receipt }) {
  const outcome = outcomeOf(receipt);
  const { id, state, at, attempts } = outcome;
  const [tone, title, meaning] = STATES[state];
  return (
    <li tabIndex={-1}>
      <div class="body">
        <div class="line">
          <strong>{receipt.endpoint}</strong> <Badge tone={tone}>{title}</Badge>
          {receipt.digest && <span class="muted">in a digest</span>}
        </div>
        <p class="muted">
          {id && 'queued '}
          {shortTime(at, true)}
          {attempts > 0 && ` · ${counted(attempts, 'attempt')}`}
        </p>
        <Obstacles {...outcome} />
        {meaning && <p class="trouble plain">{meaning}</p>}
      </div>
      {state === 'dead' && <RetryButton id={id!} />}
    </li>
  );
}

function whyNone({ silenced, inhibited, backfill, status }: Detail['notification']): string {
  if (silenced) return 'A silence held it back.';
  if (inhibited) return 'Another alert that was firing held it back.';
  if (status === 'resolved') return 'No endpoint was waiting for this resolve.';
  if (backfill) return 'It comes from old lines, which were in the log before LogBuddy first read it.';
  return 'No entry of alertEndpoints or routes took it.';
}

export function Deliveries({ detail: { deliveries, notification }, title }: { detail: Detail; title: string }) {
  return (
    <Card title={title}>
      {deliveries.length === 0 && <Empty title="It was sent to nobody">{whyNone(notification)}</Empty>}
      <ul class="rows">
        {deliveries.map((receipt) => (
          <ReceiptRow key={`${receipt.endpoint} ${receipt.id}`} receipt={receipt} />
        ))}
      </ul>
    </Card>
  );
}
