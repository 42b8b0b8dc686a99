import type { SourceStatus, Throughput } from '@logbuddy/rules/answers';
import { counted, fullTime, visibleText } from '../../format.ts';
import { useLive } from '../../live.ts';
import type { PageProps } from '../../page.ts';
import { Card, Empty, FactList, Heading, Loaded, Notice } from '../../parts/basics.tsx';
import { SourceSwitch } from '../../parts/controls.tsx';
import { Reading, SOURCE_TONES } from '../../parts/sources.tsx';
import { Link } from '../../route.tsx';
import { findingsOf } from './findings.ts';
import { RecentLines } from './recent-lines.tsx';

function Details({ source }: { source: SourceStatus }) {
  const { platform, format, preset, clock, imported, ruleService, readers } = source;
  const throughput = useLive<Throughput>('api/v1/throughput?range=15m', { everyMillis: 5000, onTimerOnly: true });
  return (
    <Card title="Reading">
      <div class="padded stack">
        <Reading source={source} throughput={throughput.data} />
      </div>
      <FactList
        facts={[
          ['Platform', platform],
          ['Format', format],
          ['Preset', preset ?? 'none'],
          ['Judged up to', clock && fullTime(clock)],
          ['Imported', imported && `${counted(imported.running, 'rule')} running`],
          ['Judged by', ruleService ?? undefined],
          ['Read by', readers?.join(', ')],
        ]}
      />
    </Card>
  );
}

export function SourcePage({ route, status }: PageProps) {
  return (
    <Loaded live={status}>
      {({ sources }) => {
        const source = sources.find(({ name }) => name === route.source);
        if (!source) {
          return (
            <Empty title="The config has no source of this name">
              See <Link to={{ page: 'sources' }}>all sources</Link>.
            </Empty>
          );
        }
        const { name, state, error, warning } = source;
        return (
          <>
            <Heading title={name} hint={<span class={`state ${SOURCE_TONES[state]}`}>{state}</span>}>
              <Link class="button" to={{ page: 'alerts', source: name }}>
                Its alerts
              </Link>
              <Link class="button" to={{ page: 'rules', source: name }}>
                Its rules
              </Link>
              <SourceSwitch source={source} />
            </Heading>
            {error && <Notice tone={SOURCE_TONES[state]} title={visibleText(error)} />}
            {warning && <Notice tone="warning" title={visibleText(warning)} />}
            <div class="columns aside-first">
              <div class="stack">
                {findingsOf(source).map(({ title, lines }) => (
                  <Card key={title} title={title}>
                    <ul class="rows capped">
                      {lines.map((line, i) => (
                        <li key={i}>{visibleText(line)}</li>
                      ))}
                    </ul>
                  </Card>
                ))}
                <Details source={source} />
              </div>
              <RecentLines source={name} query={route.query} isFollowing={Boolean(route.follow)} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
