import type { Covering, Detail, Incident } from '@logbuddy/rules/answers';
import { relativeTime, shortTime, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import type { PageProps } from '../page.ts';
import { Heading, Loaded, NotInHistory, Pairs } from '../parts/basics.tsx';
import { Deliveries } from '../parts/deliveries.tsx';
import { Evidence, Facts } from '../parts/evidence.tsx';
import { IncidentPanel, incidentPath } from '../parts/incidents.tsx';
import { StatusBadge } from '../parts/notifications.tsx';
import { SilenceButton, SilenceLink } from '../parts/silencing.tsx';
import { Link } from '../route.tsx';

export function NotificationPage({ route }: PageProps) {
  const path = `api/v1/alerts/${encodeURIComponent(route.notification!)}`;
  const live = useLive<Detail & Covering>(path, { everyMillis: 3000 });
  // A firing from stored format 1 does not name its incident, which has the firing's own id.
  const id = live.data?.notification.incident ?? (live.data?.active ? route.notification : undefined);
  const { data: incident, error } = useLive<Incident>(id && incidentPath(id), { everyMillis: 3000 });
  if (live.error?.status === 404) return <NotInHistory noun="notification" />;
  // The page waits for the incident, whose buttons would otherwise push the rest down as they came.
  return (
    <Loaded live={id && !incident && !error ? {} : live}>
      {(detail) => {
        const { notification, coveredBy } = detail;
        const { alertName, dataSource: source, group, summary, timestamp } = notification;
        const hint = (
          <span class="line">
            <StatusBadge notification={notification} />
            <Pairs pairs={group} />
            {shortTime(timestamp, true)}, {relativeTime(timestamp)}
          </span>
        );
        return (
          <>
            <Heading title={alertName} hint={hint}>
              {(!incident || incident.state === 'resolved') && (
                <>
                  <SilenceButton subject={{ ...notification, coveredBy }} />
                  <SilenceLink subject={notification} />
                </>
              )}
            </Heading>
            <p class="lead">{visibleText(summary)}</p>
            {incident && <IncidentPanel incident={incident} detail={detail} />}
            <p class="line links">
              {incident && <Link to={{ incident: id }}>Its incident and timeline</Link>}
              <Link to={{ page: 'alerts', source, alertName }}>This alert’s history</Link>
            </p>
            <div class="columns">
              <div class="stack">
                <Evidence notification={notification} />
                <Deliveries title="Deliveries" detail={detail} />
              </div>
              <Facts detail={detail} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
