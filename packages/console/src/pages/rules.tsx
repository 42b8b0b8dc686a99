import { formatDuration } from '@logbuddy/base/duration';
import type { Axis, Range, RulesAnswer } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { counted, figure, flowText, sum, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import { Badge, Card, Empty, Heading, Loaded, Segments, Time } from '../parts/basics.tsx';
import { Chart, RANGES } from '../parts/chart.tsx';
import { Link } from '../route.tsx';

/** A config may have thousands. The search finds the rest. */
const MOST_SHOWN = 100;

function RuleRow({
  rule: { name, check, logTargetCount, sources },
  axis,
}: {
  rule: RulesAnswer['rules'][number];
  axis: Axis;
}) {
  const counts = sources[0]?.counts.map((_, i) => sum(sources.map((use) => use.counts[i]!)));
  const lastMatch = sources
    .flatMap((use) => use.lastMatch ?? [])
    .sort()
    .at(-1);
  const uses = sources.map(({ source, alerts }) => `${alerts.join(', ') || 'only counted'} on ${source}`);
  return (
    <li class="rule">
      <div class="body">
        <div class="line">
          <strong>{name}</strong>
          {logTargetCount > 1 && <Badge>× {logTargetCount}</Badge>}
        </div>
        <code class="check">{visibleText(flowText(check))}</code>
        <p class="muted">{uses.join(' · ') || 'No source uses it, so it is not counted.'}</p>
      </div>
      <dl class="figures">
        <div>
          <dt>All matches</dt>
          <dd>{counts ? figure(sum(sources.map((use) => use.matches))) : '–'}</dd>
        </div>
        <div>
          <dt>Last</dt>
          <dd>{lastMatch ? <Time at={lastMatch} /> : counts ? 'never' : '–'}</dd>
        </div>
      </dl>
      {counts ? (
        <Chart label={`Matches of ${name}`} noun="line" axis={axis} series={[{ name: 'accent', counts }]} />
      ) : (
        <div />
      )}
      <Link
        class="button"
        aria-label={`Try a change to ${name}`}
        to={{ page: 'workbench', tool: 'draft', rule: name, source: sources[0]?.source }}
      >
        Try
      </Link>
    </li>
  );
}

function AlertTable({ alerts }: Pick<RulesAnswer, 'alerts'>) {
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {['Alert', 'Source', 'Severity', 'Type', 'Rules', 'Window', 'Grouped by'].map((title) => (
              <th key={title}>{title}</th>
            ))}
            <th class="number">Groups</th>
            <th class="number">Notifications</th>
          </tr>
        </thead>
        <tbody>
          {alerts.map(
            ({ source, alertName, severity, type, rules, timeWindowMillis, groupBy, groups, notifications }) => (
              <tr key={`${source} ${alertName}`}>
                <td>
                  <Link class="name" to={{ page: 'alerts', source, alertName }}>
                    {alertName}
                  </Link>
                </td>
                <td>{source}</td>
                <td>
                  <Badge tone={severity}>{severity}</Badge>
                </td>
                <td>{type}</td>
                <td>{rules.join(', ')}</td>
                <td>{timeWindowMillis ? formatDuration(timeWindowMillis) : '–'}</td>
                <td>{groupBy.join(', ') || '–'}</td>
                <td class="number">{figure(groups)}</td>
                <td class="number">{figure(notifications)}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
    </div>
  );
}

function Rest({ of, noun }: { of: unknown[]; noun: string }) {
  return (
    of.length > MOST_SHOWN && (
      <footer class="muted">Search to see {counted(of.length - MOST_SHOWN, `more ${noun}`)}.</footer>
    )
  );
}

export function Rules() {
  const [range, setRange] = useState<Range>('1h');
  const [search, setSearch] = useState('');
  const live = useLive<RulesAnswer>(`api/v1/rules?range=${range}`, { everyMillis: 5000 });
  const fits = (...texts: string[]) => texts.some((text) => text.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <>
      <Heading title="Rules" hint="A rule picks out lines. An alert says when its matches are worth telling somebody.">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <Link class="button primary" to={{ page: 'workbench', tool: 'draft' }}>
          Draft a rule
        </Link>
      </Heading>
      <Loaded live={live}>
        {(data) => {
          const rules = data.rules.filter(({ name, check }) => fits(name, JSON.stringify(check)));
          const alerts = data.alerts.filter(({ alertName, source, rules }) => fits(alertName, source, ...rules));
          return (
            <>
              <Card
                title="Matches"
                aside={<Segments label="Matches over" value={range} options={RANGES} onChange={setRange} />}
              >
                {rules.length === 0 && (
                  <Empty title={search ? 'No rule fits the search' : 'No rules yet'}>
                    {!search && 'Draft one in the workbench, and save it in conf.d.'}
                  </Empty>
                )}
                <ul class="rows">
                  {rules.slice(0, MOST_SHOWN).map((rule) => (
                    <RuleRow key={rule.name} rule={rule} axis={data} />
                  ))}
                </ul>
                <Rest of={rules} noun="rule" />
              </Card>
              <Card title="Alerts">
                {alerts.length > 0 ? (
                  <AlertTable alerts={alerts.slice(0, MOST_SHOWN)} />
                ) : (
                  <Empty title={search ? 'No alert fits the search' : 'No alerts yet'} />
                )}
                <Rest of={alerts} noun="alert" />
              </Card>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
