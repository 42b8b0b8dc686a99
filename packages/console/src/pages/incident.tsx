import type { Detail, Incident } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { counted, relativeTime, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import type { PageProps } from '../page.ts';
import { Badge, Card, Heading, Loaded, NotInHistory, Pairs, Time } from '../parts/basics.tsx';
import { Deliveries } from '../parts/deliveries.tsx';
import { Evidence, Facts } from '../parts/evidence.tsx';
import { HoldText, IncidentPanel, incidentPath } from '../parts/incidents.tsx';
import { Link } from '../route.tsx';

/** The event `sent` means that deliveries were queued. Whether they got through is in their own card. */
function eventText({ event, by, endpoints = [], hold }: Incident['timeline'][number]): ComponentChildren {
  const to = endpoints.join(', ');
  return {
    opened: 'Opened',
    held: hold && <HoldText hold={hold} />,
    sent: to ? `Queued for ${to}` : 'No endpoint was due to get it',
    escalated: `Escalated to ${to}`,
    acknowledged: `Acknowledged by ${by}`,
    resolved: by ? `Resolved by ${by}` : 'Resolved by the alert',
    expired: 'Ended with no more firings',
  }[event];
}

function Timeline({ incident: { timeline } }: { incident: Incident }) {
  return (
    <Card title="Timeline">
      <ol class="timeline">
        {timeline.map((entry, i) => (
          <li key={i}>
            <Time at={entry.at} />
            <div>
              <p>{eventText(entry)}</p>
              {entry.comment && <p class="muted prose">“{visibleText(entry.comment)}”</p>}
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function IncidentPage({ route }: PageProps) {
  const live = useLive<Incident>(incidentPath(route.incident!), { everyMillis: 2000 });
  const newest = live.data?.notification;
  const firing = useLive<Detail>(newest && `api/v1/alerts/${newest}`, { everyMillis: 2000 });
  if (live.error?.status === 404) return <NotInHistory noun="incident" />;
  return (
    <Loaded live={live}>
      {(incident) => {
        const { alertName, dataSource: source, severity, group, summary, count, openedAt, lastFiredAt } = incident;
        const hint = (
          <span class="line">
            <Badge tone={severity}>{severity}</Badge>
            {source}
            <Pairs pairs={group} />
          </span>
        );
        return (
          <>
            <Heading title={alertName} hint={hint} />
            <p class="lead summary">{visibleText(summary)}</p>
            <IncidentPanel incident={incident} detail={firing.data} />
            <p class="muted">
              Opened {relativeTime(openedAt)}. {counted(count, 'firing')}
              {count > 1 && `, of which this is the newest, ${relativeTime(lastFiredAt)}`}.{' '}
              <Link to={{ page: 'alerts', source, alertName }}>This alert’s history</Link>
            </p>
            <div class="columns">
              <div class="stack">
                {/* In a storm the newest firing changes every second, and the one before stands in with no sign. */}
                <Loaded live={{ ...firing, isStale: false }}>
                  {(detail) => (
                    <>
                      <Evidence notification={detail.notification} />
                      <Deliveries
                        title={count > 1 ? 'Deliveries of the newest firing' : 'Deliveries'}
                        detail={detail}
                      />
                    </>
                  )}
                </Loaded>
              </div>
              <div class="stack">
                <Timeline incident={incident} />
                {firing.data && <Facts detail={firing.data} />}
              </div>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
