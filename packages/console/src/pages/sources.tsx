import type { Range, SourceStatus, Throughput } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { type Params, queryOf } from '../api.ts';
import { counted, figure, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import type { PageProps } from '../page.ts';
import { Card, Empty, Heading, Loaded } from '../parts/basics.tsx';
import { RANGES } from '../parts/chart.tsx';
import { ReloadButton, SleepButton, SourceSwitch } from '../parts/controls.tsx';
import { Segments } from '../parts/forms.tsx';
import { Reading, SOURCE_TONES } from '../parts/sources.tsx';
import { Link } from '../route.tsx';
import { findingsOf } from './source/findings.ts';

/** Its count is the total of the list that it leads to: `filters` go both to the API and into the link. */
function Tile({ title, path, page, filters }: { title: string; path: string; page: string; filters: Params }) {
  const total = useLive<{ total: number }>(path + queryOf({ ...filters, limit: 1 })).data?.total;
  return (
    <Link class="card tile" to={{ page, ...filters }}>
      <span class="muted">{title}</span>
      <b>{total === undefined ? '–' : figure(total)}</b>
    </Link>
  );
}

function SourceRow({ source, throughput }: { source: SourceStatus; throughput?: Throughput }) {
  const { name, platform, state, error, warning } = source;
  const findings = findingsOf(source);
  return (
    <li class="source">
      <div class="body">
        <Link class="name" to={{ page: 'sources', source: name }}>
          {name}
        </Link>
        <div class="line">
          <span class={`state ${SOURCE_TONES[state]}`}>{state}</span>
          <span class="muted">{platform}</span>
        </div>
      </div>
      <Reading source={source} throughput={throughput} />
      <SourceSwitch source={source} />
      {(error ?? warning) && (
        <p class={`trouble ${error ? SOURCE_TONES[state] : 'warning'}`}>{visibleText(error ?? warning!)}</p>
      )}
      {findings.length > 0 && (
        <p class="trouble plain">
          <Link to={{ page: 'sources', source: name }}>{findings.map(({ title }) => title).join(' · ')}</Link>
        </p>
      )}
    </li>
  );
}

export function Sources({ status }: PageProps) {
  const [range, setRange] = useState<Range>('15m');
  const throughput = useLive<Throughput>(`api/v1/throughput?range=${range}`, { everyMillis: 5000, onTimerOnly: true });
  const sources = status.data?.sources;
  const running = sources?.filter(({ state }) => state === 'running').length;
  return (
    <>
      <Heading title="Sources">
        <ReloadButton />
        <SleepButton />
      </Heading>
      <div class="tiles">
        <Tile title="Open incidents" path="api/v1/incidents" page="" filters={{ state: 'open' }} />
        <Tile
          title="Fired in the last hour"
          path="api/v1/alerts"
          page="alerts"
          filters={{ range: '1h', status: 'firing' }}
        />
        <Tile title="Dead letters" path="api/v1/deliveries" page="dead-letters" filters={{ state: 'dead' }} />
      </div>
      <Card
        title={sources ? `${running} of ${counted(sources.length, 'source')} running` : 'Sources'}
        aside={<Segments label="Throughput over" value={range} options={RANGES} onChange={setRange} />}
      >
        <Loaded live={status}>
          {({ sources }) =>
            sources.length === 0 ? (
              <Empty title="No sources yet">
                Run <code>logbuddy init</code> on a log, or add a source to <code>ds.conf</code> and reload the config.
              </Empty>
            ) : (
              // The order is the config's, so that no button moves when a source changes its state.
              <ul class="rows">
                {sources.map((source) => (
                  <SourceRow key={source.name} source={source} throughput={throughput.data} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
