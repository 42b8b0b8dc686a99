import type { Page, Recorded, RulesAnswer, Timeline, TimelineRange } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { type Params, queryOf } from '../api.ts';
import type { PageProps } from '../app.tsx';
import { shortTime } from '../format.ts';
import { useLive } from '../live.ts';
import { Card, Empty, Heading, Loaded, Segments, Select } from '../parts/basics.tsx';
import { NotificationList, TimelineChart, useSilences } from '../parts/notifications.tsx';
import { go, Link } from '../route.tsx';

const RANGES: Record<TimelineRange, string> = { '1h': '1h', '6h': '6h', '24h': '24h', '7d': '7d', '30d': '30d' };
const PAGE = 50;

export function Alerts({ route, status: service }: PageProps) {
  const { source, alertName, status, severity, from, to, cursor, range = '24h' } = route;
  const [paused, setPaused] = useState(false);
  const active = status === 'active';
  const filter = { source, alertName, severity, status: active ? 'firing' : status };
  const list = useLive<Page<Recorded>>(
    `api/v1/alerts${queryOf({ ...filter, active, from, to, cursor, limit: PAGE })}`,
    { paused },
  );
  const timeline = useLive<Timeline>(`api/v1/timeline${queryOf({ ...filter, range })}`, { paused });
  const alerts = useLive<RulesAnswer>('api/v1/rules', { paused: true }).data?.alerts ?? [];
  const silences = useSilences().data?.items ?? [];
  const change = (changes: Params) => go({ ...route, cursor: undefined, ...changes });
  const isFiltered = Boolean(source || alertName || status || severity || from || to);
  const names = alerts.filter((alert) => !source || alert.source === source).map((alert) => alert.alertName);

  function turnPage(next?: string): void {
    change({ cursor: next });
    window.scrollTo(0, 0);
  }

  return (
    <>
      <Heading title="Alerts" />
      <div class="filters">
        <Select
          label="Source"
          any="All sources"
          value={source}
          values={service.data?.sources.map(({ name }) => name) ?? []}
          onChange={(value) => change({ source: value })}
        />
        <Select
          label="Alert"
          any="All alerts"
          value={alertName}
          values={[...names, 'logbuddy-health']}
          onChange={(value) => change({ alertName: value })}
        />
        <Select
          label="Status"
          any="Any status"
          value={active ? 'firing now' : status}
          values={['firing now', 'firing', 'resolved', 'report']}
          onChange={(value) => change({ status: value === 'firing now' ? 'active' : value })}
        />
        <Select
          label="Severity"
          any="Any severity"
          value={severity}
          values={['critical', 'error', 'warning', 'info']}
          onChange={(value) => change({ severity: value })}
        />
        {isFiltered && <Link to={{ page: 'alerts', range: route.range }}>Clear filters</Link>}
      </div>
      <Card
        title="Timeline"
        aside={
          <Segments
            label="Timeline over"
            value={range as TimelineRange}
            options={RANGES}
            onChange={(value) => change({ range: value })}
          />
        }
      >
        <Loaded live={timeline}>
          {(data) => (
            <TimelineChart
              timeline={data}
              picked={from}
              onPick={(start, end) => change(start === from ? { from: null, to: null } : { from: start, to: end })}
            />
          )}
        </Loaded>
      </Card>
      <Card
        title="Notifications"
        aside={
          <>
            {from && to && (
              <button type="button" title="Show all times" onClick={() => change({ from: null, to: null })}>
                {shortTime(from)} to {shortTime(to)} ×
              </button>
            )}
            <button type="button" class={paused ? 'primary' : undefined} onClick={() => setPaused(!paused)}>
              {paused ? 'Resume updates' : 'Pause updates'}
            </button>
          </>
        }
      >
        <Loaded live={list}>
          {({ items, next }) => (
            <>
              {items.length > 0 ? (
                <NotificationList items={items} silences={silences} />
              ) : isFiltered ? (
                <Empty title="Nothing fits these filters">
                  {active && 'Only alerts that resolve stay firing: metric, absence and LogBuddy’s own health.'}
                </Empty>
              ) : (
                <Empty title="No alert has fired yet">Notifications appear here as they happen.</Empty>
              )}
              {(next || cursor) && (
                <footer class="actions">
                  {cursor && (
                    <button type="button" onClick={() => turnPage()}>
                      Newest
                    </button>
                  )}
                  {next && (
                    <button type="button" onClick={() => turnPage(next)}>
                      Older
                    </button>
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
