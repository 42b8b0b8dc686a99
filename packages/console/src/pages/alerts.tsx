import { parseQueryInstant } from '@logbuddy/base/instant';
import type { Covering, Recorded, Timeline, TimelineRange } from '@logbuddy/rules/answers';
import { queryOf } from '../api.ts';
import { figure, localInput, sum } from '../format.ts';
import { useLive } from '../live.ts';
import type { PageProps } from '../page.ts';
import { Card, Empty, Heading, Loaded, Notice } from '../parts/basics.tsx';
import { Chart } from '../parts/chart.tsx';
import { AlertField, Field, SEVERITIES, Segments, Select, SourceSelect } from '../parts/forms.tsx';
import { List } from '../parts/list.tsx';
import { NotificationRow } from '../parts/notifications.tsx';
import { change, go, Link } from '../route.tsx';

const RANGES: Record<TimelineRange, string> = {
  '1h': '1h',
  '6h': '6h',
  '24h': '24h',
  '7d': '7d',
  '30d': '30d',
  all: 'All',
};
const STATUSES = { active: 'firing now', firing: 'fired', resolved: 'resolved', report: 'report' };
/** From the bottom of a bar. */
const STACK = [...SEVERITIES, 'report', 'resolved'];

/** A time from the address, as the API reads it: one with no offset is in UTC, so a link means the same to everybody. */
function isoOf(text: string | undefined): string | undefined {
  const time = text === undefined ? undefined : parseQueryInstant(text);
  return time === undefined ? undefined : new Date(time).toISOString();
}

function TimelineChart({ timeline }: { timeline: Timeline }) {
  const series = STACK.map((name) => ({ name, counts: timeline.counts[name]! }));
  const onPick = (from: string, to: string) => change({ from, to, range: null });
  return (
    <div class="padded">
      <Chart label="Timeline" noun="notification" axis={timeline} series={series} tall onPick={onPick} />
      <ul class="legend">
        {series.map(
          ({ name, counts }) =>
            sum(counts) > 0 && (
              <li key={name}>
                <i class={name} /> {name} <b>{figure(sum(counts))}</b>
              </li>
            ),
        )}
      </ul>
    </div>
  );
}

function TimeField({ label, name, value }: { label: string; name: 'from' | 'to'; value?: string }) {
  function onChange(text: string) {
    const date = new Date(text);
    // The field reports each digit of a year as it is typed.
    if (text === '' || (date.getFullYear() >= 1970 && date.getFullYear() <= 9999))
      change({ [name]: text && date.toISOString(), range: null }, value ? 'replaceState' : 'pushState');
  }
  return <Field label={label} type="datetime-local" value={value && localInput(value)} onChange={onChange} />;
}

export function Alerts({ route, status: service }: PageProps) {
  const { source, alertName, status, severity, range = 'all', paused } = route;
  const [from, to] = [isoOf(route.from), isoOf(route.to)];
  const unreadable = [!from && route.from, !to && route.to].flatMap((text) => text || []);
  const active = status === 'active';
  const filters = { source, alertName, severity, status: active ? 'firing' : status, active, from, to, range };
  const timeline = useLive<Timeline>(`api/v1/timeline${queryOf(filters)}`);
  const isFiltered = Boolean(source || alertName || status || severity || from || to || range !== 'all');
  const ranges = (
    <Segments
      label="Period"
      value={(from || to ? '' : range) as TimelineRange}
      options={RANGES}
      onChange={(value) => change({ range: value, from: null, to: null })}
    />
  );
  const pause = (
    <button
      type="button"
      class={paused ? 'primary' : undefined}
      onClick={() => go({ ...route, paused: !paused }, 'replaceState')}
    >
      {paused ? 'Resume' : 'Pause'}
    </button>
  );

  return (
    <>
      <Heading title="Alerts">{isFiltered && <Link to={{ page: 'alerts' }}>Clear filters</Link>}</Heading>
      <div class="filters">
        <SourceSelect status={service} value={source} onChange={(value) => change({ source: value })} />
        <AlertField source={source} value={alertName} onChange={(value) => change({ alertName: value })} />
        <Select
          label="Status"
          any="Any status"
          value={status}
          values={STATUSES}
          onChange={(value) => change({ status: value })}
        />
        <Select
          label="Severity"
          any="Any severity"
          value={severity}
          values={SEVERITIES}
          onChange={(value) => change({ severity: value })}
        />
        <TimeField label="From" name="from" value={from} />
        <TimeField label="To" name="to" value={to} />
      </div>
      {unreadable.length > 0 && (
        <Notice tone="warning" title="This in the address is not a time, so it is left out:" lines={unreadable} />
      )}
      {from && to && from >= to && <Notice tone="warning" title="“To” is not after “From”, so the period is empty." />}
      <Card title="Timeline" aside={ranges}>
        <div class="timeline-space">
          <Loaded live={timeline}>{(data) => <TimelineChart timeline={data} />}</Loaded>
        </div>
      </Card>
      <List<Recorded & Covering>
        path="api/v1/alerts"
        params={filters}
        noun="notification"
        rowClass="notification"
        keyOf={({ id }) => id}
        row={(item) => <NotificationRow item={item} />}
        gone={active ? 'no longer firing' : undefined}
        paused={Boolean(paused)}
        tools={() => pause}
        empty={
          isFiltered ? (
            <Empty title="Nothing fits these filters">
              {active && 'Only alerts that resolve by themselves stay firing, such as metric and absence.'}
            </Empty>
          ) : (
            <Empty title="No alert has fired yet">Notifications appear here as they happen.</Empty>
          )
        }
      />
    </>
  );
}
