import type { DeliveryItem } from '@logbuddy/rules/answers';
import { api } from '../api.ts';
import { counted, visibleText } from '../format.ts';
import type { PageProps } from '../page.ts';
import { Action, Ask, type Outcome } from '../parts/actions.tsx';
import { Empty, Heading, Time } from '../parts/basics.tsx';
import { DELIVERIES, Obstacles, RetryButton, retry } from '../parts/deliveries.tsx';
import { Segments } from '../parts/forms.tsx';
import { List } from '../parts/list.tsx';
import { StatusBadge } from '../parts/notifications.tsx';
import { change, Link } from '../route.tsx';

const STATES = { dead: 'Given up on', pending: 'Not sent yet' };

function DiscardButton({ path, what, children }: { path: string; what: string; children: string }) {
  async function discard(): Promise<Outcome> {
    const { purged } = await api<{ purged: number }>(path, { method: 'DELETE' });
    return { text: `Discarded ${counted(purged, 'notification')}.` };
  }
  return (
    <Ask
      needs="admin"
      question={`Discard ${what}?`}
      consequence="What is discarded is never sent. History keeps the notifications."
      answers={{ Discard: discard }}
      danger
    >
      {children}
    </Ask>
  );
}

/** Neither a digest nor an acknowledgement is in history, so each leads to what it stands for. */
function targetOf({ id, digest, acknowledged, incident, dataSource }: DeliveryItem['notification']) {
  if (digest) return { page: 'alerts', source: dataSource };
  return acknowledged ? { incident } : { notification: id };
}

function Letter({ item }: { item: DeliveryItem }) {
  const { id, state, endpoint, attempts, createdAt, notification } = item;
  const { alertName, summary, digest, acknowledged } = notification;
  return (
    <>
      <StatusBadge notification={notification} />
      <div class="body">
        <div class="line">
          <Link class="row-link" to={targetOf(notification)}>
            {alertName}
          </Link>
          <span class="muted">{acknowledged ? 'acknowledgement to' : digest ? 'digest to' : 'to'}</span>
          <strong>{endpoint}</strong>
          <span class="muted">
            {counted(attempts, 'attempt')} · queued <Time at={createdAt} />
          </span>
        </div>
        <p class="summary">{visibleText(summary)}</p>
        <Obstacles {...item} />
      </div>
      <div class="side">
        {state === 'dead' && <RetryButton id={id} />}
        <DiscardButton path={`${DELIVERIES}/${id}`} what="this delivery">
          Discard
        </DiscardButton>
      </div>
    </>
  );
}

export function DeadLetters({ route, status }: PageProps) {
  const state = route.state === 'pending' ? 'pending' : 'dead';
  const pending = status.data?.deliveries?.pending ?? 0;
  const forAll = ({ total = 0 }) =>
    state === 'dead' &&
    total > 0 && (
      <>
        <Action needs="respond" run={() => retry(DELIVERIES)}>
          Send all again
        </Action>
        <DiscardButton path={`${DELIVERIES}?state=dead`} what={counted(total, 'dead letter')}>
          Discard all
        </DiscardButton>
      </>
    );
  return (
    <>
      <Heading
        title="Dead letters"
        hint="Notifications that an endpoint refused, or that ran out of time. Mend the endpoint, then send them again."
      >
        <Segments label="State" value={state} options={STATES} onChange={(value) => change({ state: value })} />
      </Heading>
      <List<DeliveryItem>
        path={DELIVERIES}
        params={{ state }}
        live={{ everyMillis: 3000 }}
        noun={state === 'dead' ? 'dead letter' : 'waiting message'}
        rowClass="notification"
        keyOf={({ id }) => id}
        row={(item) => <Letter item={item} />}
        tools={forAll}
        empty={
          <Empty title={state === 'dead' ? 'No dead letters' : 'Nothing is waiting'}>
            {state === 'dead' && pending > 0 && `Not sent yet: ${counted(pending, 'message')}.`}
          </Empty>
        }
      />
    </>
  );
}
