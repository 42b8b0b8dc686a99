import type { Page, Range, Recorded, SourceStatus, Status, Throughput, Timeline } from '@logbuddy/rules/answers';
import { useMemo, useState } from 'preact/hooks';
import type { Params } from '../api.ts';
import type { PageProps } from '../app.tsx';
import { bytes, counted, figure, sum, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import { Card, Empty, Heading, Loaded, Segments, type Tone } from '../parts/basics.tsx';
import { Chart, RANGES } from '../parts/chart.tsx';
import { ReloadButton, SleepButton, SourceSwitch } from '../parts/controls.tsx';
import { NotificationList, useSilences } from '../parts/notifications.tsx';
import { Link } from '../route.tsx';

const SHOWN = 5;
const MOST_COUNTED = 99;
/** In the order in which they need attention. */
const STATES: Record<SourceStatus['state'], Tone> = {
  failing: 'error',
  waiting: 'warning',
  stopped: 'plain',
  running: 'good',
};

function Tile({
  title,
  value = '–',
  note,
  tone,
  to,
}: {
  title: string;
  value?: string;
  note?: string;
  tone?: Tone | false;
  to?: Params;
}) {
  const content = (
    <>
      <span class="muted">{title}</span>
      <b class={tone || undefined}>{value}</b>
      <span class="muted note">{note}</span>
    </>
  );
  return to ? (
    <Link class="card tile" to={to}>
      {content}
    </Link>
  ) : (
    <div class="card tile">{content}</div>
  );
}

function Tiles({ status, firing }: { status?: Status; firing?: Recorded[] }) {
  const hour = useLive<Timeline>('api/v1/timeline?range=1h&status=firing').data?.counts;
  const { sources, deliveries } = status ?? {};
  const others = Object.keys(STATES).flatMap((state) => {
    const count = sources?.filter((source) => source.state === state).length;
    return count && state !== 'running' ? `${count} ${state}` : [];
  });
  const running = sources?.filter(({ state }) => state === 'running').length;
  const held = firing?.filter(({ silenced }) => silenced).length;
  return (
    <div class="tiles">
      <Tile
        title="Firing now"
        value={firing && (firing.length > MOST_COUNTED ? `${MOST_COUNTED}+` : String(firing.length))}
        note={
          firing &&
          (held ? `${held} held by a silence` : firing.length > 0 ? 'not yet resolved' : 'nothing is unresolved')
        }
        tone={!!firing?.length && 'error'}
        to={{ page: 'alerts', status: 'active' }}
      />
      <Tile
        title="Fired in the last hour"
        value={hour && figure(sum(Object.values(hour).flat()))}
        note={hour && `${figure(sum(hour.critical!))} critical`}
        to={{ page: 'alerts', range: '1h', status: 'firing' }}
      />
      <Tile
        title="Sources running"
        value={sources && `${running} of ${sources.length}`}
        note={sources && (others.join(', ') || (running ? 'all are being read' : 'none is set up'))}
        tone={others.length > 0 && (sources!.some(({ state }) => state === 'failing') ? 'error' : 'warning')}
      />
      <Tile
        title="Dead letters"
        value={deliveries && figure(deliveries.dead)}
        note={deliveries && `${figure(deliveries.pending)} waiting to be sent`}
        tone={!!deliveries?.dead && 'error'}
        to={{ page: 'dead-letters' }}
      />
    </div>
  );
}

/** Over the last minute of whole steps, or the last whole step if that is longer. */
function rateOf(counts: number[], stepMillis: number): number {
  const steps = Math.ceil(60_000 / stepMillis);
  return sum(counts.slice(-1 - steps, -1)) / ((steps * stepMillis) / 1000);
}

function SourceRow({ source, throughput }: { source: SourceStatus; throughput?: Throughput }) {
  const { name, platform, state, error, lag, read = 0, parseFailures, undated, late, droppedGroups, examples } = source;
  const counts = throughput?.sources.find((one) => one.name === name)?.counts;
  const troubles = [
    parseFailures && `${counted(parseFailures, 'record')} did not parse, such as: ${examples?.parseFailures}`,
    undated && `${counted(undated, 'record')} had no readable time`,
    late && `${counted(late, 'record')} came late`,
    droppedGroups && `${counted(droppedGroups, 'group')} dropped past maxGroups`,
  ].flatMap((text) => text || []);
  return (
    <li class="source">
      <div class="body">
        <Link class="name" to={{ page: 'alerts', source: name }}>
          {name}
        </Link>
        <div class="line">
          <span class={`state ${STATES[state]}`}>{state}</span>
          <span class="muted">{platform}</span>
        </div>
      </div>
      <dl class="figures">
        <div>
          <dt>Rate</dt>
          <dd>{counts ? `${figure(rateOf(counts, throughput!.stepMillis))}/s` : '–'}</dd>
        </div>
        <div>
          <dt>Lag</dt>
          <dd>
            {state !== 'running' && lag === 0
              ? '–'
              : lag === 0
                ? 'none'
                : platform === 'FILE_TEXT'
                  ? bytes(lag)
                  : figure(lag)}
          </dd>
        </div>
        <div>
          <dt>Read</dt>
          <dd>{figure(read)}</dd>
        </div>
      </dl>
      {counts ? (
        <Chart label={`Throughput of ${name}`} noun="record" axis={throughput!} series={[{ name: 'accent', counts }]} />
      ) : (
        <div />
      )}
      <SourceSwitch source={source} />
      {error && <p class={`trouble ${STATES[state]}`}>{visibleText(error)}</p>}
      {troubles.length > 0 && <p class="trouble plain">{visibleText(troubles.join(' · '))}</p>}
    </li>
  );
}

function Sources({ status }: Pick<PageProps, 'status'>) {
  const [range, setRange] = useState<Range>('15m');
  const throughput = useLive<Throughput>(`api/v1/throughput?range=${range}`, { everyMillis: 5000 });
  // A stopped source keeps its place, so that its button stays under the pointer.
  const rank = ({ state }: SourceStatus) => Number(state !== 'failing');
  return (
    <Card
      title="Sources"
      aside={<Segments label="Throughput over" value={range} options={RANGES} onChange={setRange} />}
    >
      <Loaded live={status}>
        {({ sources }) =>
          sources.length === 0 ? (
            <Empty title="No sources yet">
              Run <code>logbuddy init</code> on a log, or add a source to <code>ds.conf</code> and reload the config.
            </Empty>
          ) : (
            <ul class="rows">
              {sources
                .toSorted((a, b) => rank(a) - rank(b))
                .map((source) => (
                  <SourceRow key={source.name} source={source} throughput={throughput.data} />
                ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Overview({ status }: PageProps) {
  const firing = useLive<Page<Recorded>>(`api/v1/alerts?active=true&limit=${MOST_COUNTED + 1}`).data?.items;
  const latest = useLive<Page<Recorded>>(`api/v1/alerts?limit=${SHOWN}`);
  const silences = useSilences().data?.items ?? [];
  // The sources' charts are most of the page, and depend on none of the answers above.
  const sources = useMemo(() => <Sources status={status} />, [status]);
  return (
    <>
      <Heading title="Overview">
        <ReloadButton />
        <SleepButton />
      </Heading>
      <Tiles status={status.data} firing={firing} />
      {!!firing?.length && (
        <Card
          title="Firing now"
          aside={firing.length > SHOWN && <Link to={{ page: 'alerts', status: 'active' }}>All that are firing</Link>}
        >
          <NotificationList items={firing.slice(0, SHOWN)} silences={silences} />
        </Card>
      )}
      {sources}
      <Card title="Latest notifications" aside={<Link to={{ page: 'alerts' }}>All alerts</Link>}>
        <Loaded live={latest}>
          {({ items }) =>
            items.length > 0 ? (
              <NotificationList items={items} silences={silences} />
            ) : (
              <Empty title="No alert has fired yet">
                Expected one? Paste a line into the <Link to={{ page: 'workbench' }}>workbench</Link> to see what the
                rules make of it.
              </Empty>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
