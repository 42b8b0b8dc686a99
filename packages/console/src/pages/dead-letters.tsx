import type { DeliveryItem, Page } from '@logbuddy/rules/answers';
import { api, queryOf } from '../api.ts';
import type { PageProps } from '../app.tsx';
import { counted, figure, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import { Action, Ask, type Outcome } from '../parts/actions.tsx';
import { Card, Empty, Heading, Loaded, Segments, Time } from '../parts/basics.tsx';
import { StatusBadge } from '../parts/notifications.tsx';
import { go, Link } from '../route.tsx';

const PATH = 'api/v1/deliveries';

async function retry(path: string): Promise<Outcome> {
  const { retried } = await api<{ retried: number }>(`${path}/retry`, { method: 'POST' });
  return { text: `Sending ${counted(retried, 'notification')} again.` };
}

export function RetryButton({ id }: { id: string }) {
  return <Action run={() => retry(`${PATH}/${id}`)}>Send again</Action>;
}

function DiscardButton({ path, what, children }: { path: string; what: string; children: string }) {
  async function discard(): Promise<Outcome> {
    const { purged } = await api<{ purged: number }>(path, { method: 'DELETE' });
    return { text: `Discarded ${counted(purged, 'notification')}.` };
  }
  return (
    <Ask
      question={`Discard ${what}?`}
      consequence="What is discarded is never sent. History keeps the notifications."
      answers={{ Discard: discard }}
      danger
    >
      {children}
    </Ask>
  );
}

function Letter({ item: { id, state, endpoint, attempts, reason, createdAt, notification } }: { item: DeliveryItem }) {
  const { alertName, dataSource: source, digest } = notification;
  return (
    <li class="notification">
      <StatusBadge notification={notification} />
      <div class="body">
        <div class="line">
          {/* A digest is in no history, so it leads to what it stands for. */}
          <Link class="row-link" to={digest ? { page: 'alerts', source } : { notification: notification.id }}>
            {alertName}
          </Link>
          <span class="muted">to</span> <strong>{endpoint}</strong>
          <span class="muted">
            {counted(attempts, 'attempt')} · queued <Time at={createdAt} />
          </span>
        </div>
        <p class="summary">{visibleText(notification.summary)}</p>
        {reason && <p class={state === 'dead' ? 'trouble error' : 'trouble warning'}>{visibleText(reason)}</p>}
      </div>
      <div class="side">
        {state === 'dead' && <RetryButton id={id} />}
        <DiscardButton path={`${PATH}/${id}`} what="this delivery">
          Discard
        </DiscardButton>
      </div>
    </li>
  );
}

export function DeadLetters({ route: { cursor, ...route }, status }: PageProps) {
  const state = route.state === 'pending' ? 'pending' : 'dead';
  const live = useLive<Page<DeliveryItem>>(PATH + queryOf({ state, cursor, limit: 50 }), { everyMillis: 3000 });
  const { dead = 0, pending = 0 } = status.data?.deliveries ?? {};
  const states = { dead: `Dead (${figure(dead)})`, pending: `Waiting (${figure(pending)})` };
  const forAll = (
    <>
      <Action run={() => retry(PATH)}>Send all again</Action>
      <DiscardButton path={`${PATH}?state=dead`} what={counted(dead, 'dead letter')}>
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
        <Segments label="State" value={state} options={states} onChange={(value) => go({ ...route, state: value })} />
      </Heading>
      <Card
        title={state === 'dead' ? 'Given up on' : 'Still being tried'}
        aside={state === 'dead' && dead > 0 && forAll}
      >
        <Loaded live={live}>
          {({ items, next }) => (
            <>
              {items.length === 0 && (
                <Empty title={state === 'dead' ? 'No dead letters' : 'Nothing is waiting'}>
                  {state === 'dead' && pending > 0 && `Still being tried: ${counted(pending, 'notification')}.`}
                </Empty>
              )}
              <ul class="rows">
                {items.map((item) => (
                  <Letter key={item.id} item={item} />
                ))}
              </ul>
              {(next || cursor) && (
                <footer class="actions">
                  {cursor && (
                    <Link class="button" to={route}>
                      Newest
                    </Link>
                  )}
                  {next && (
                    <Link class="button" to={{ ...route, cursor: next }}>
                      Older
                    </Link>
                  )}
                </footer>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
