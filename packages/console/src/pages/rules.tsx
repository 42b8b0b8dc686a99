import { formatDuration } from '@logbuddy/base/duration';
import type { Axis, ListedAlert, ListedRule, Range, RulePage } from '@logbuddy/rules/answers';
import { counted, figure, flowText, sum, visibleText } from '../format.ts';
import { type PageProps, sourceNames } from '../page.ts';
import { Badge, Empty, Heading, Notice, Time } from '../parts/basics.tsx';
import { Chart, RANGES } from '../parts/chart.tsx';
import { Field, Segments, Select } from '../parts/forms.tsx';
import { List } from '../parts/list.tsx';
import { change, Link } from '../route.tsx';

const LISTS = { rules: 'Rules', alerts: 'Alerts' };
const SORTS = { most: 'Most matches', latest: 'Latest match', name: 'Name', config: 'As in the config' };
const ALERT_SORTS = { most: 'Most notifications', name: 'Name', config: 'As in the config' };
const SHOWS = { matched: 'Has matched', never: 'Never matched', unused: 'Used by no source' };
const KINDS = { named: 'Named rules', inline: 'Inline checks', imported: 'Sigma and Loki rules' };
const SHOWN = { characters: 300, names: 3 };
const POLLING = { everyMillis: 5000, onTimerOnly: true };

const shortened = (text: string) => (text.length > SHOWN.characters ? `${text.slice(0, SHOWN.characters)}…` : text);

function few(names: string[]): string {
  const more = names.length - SHOWN.names;
  return names.slice(0, SHOWN.names).join(', ') + (more > 0 ? ` and ${figure(more)} more` : '');
}

function RuleRow({ rule, axis }: { rule: ListedRule; axis: Axis }) {
  const { name, kind, file, check, logTargetCount, uses, matches, lastMatch, counts } = rule;
  const isUsed = uses.length > 0;
  const usage = few(uses.map(({ source, alerts }) => `${few(alerts) || 'only counted'} on ${source}`));
  return (
    <>
      <div class="body">
        <div class="line">
          <strong>{visibleText(shortened(name))}</strong>
          {kind !== 'named' && <Badge>{kind}</Badge>}
          {logTargetCount > 1 && <Badge>× {logTargetCount}</Badge>}
        </div>
        <code class="check">{visibleText(shortened(flowText(check)))}</code>
        <p class="muted">
          {visibleText([usage || 'No source uses it, so it is not counted.', file].filter(Boolean).join(' · '))}
        </p>
      </div>
      <dl class="figures">
        <div>
          <dt>In the chart</dt>
          <dd>{isUsed ? figure(sum(counts)) : '–'}</dd>
        </div>
        <div>
          <dt>In all</dt>
          <dd>{isUsed ? figure(matches) : '–'}</dd>
        </div>
        <div>
          <dt>Last</dt>
          <dd>{lastMatch ? <Time at={lastMatch} /> : isUsed ? 'never' : '–'}</dd>
        </div>
      </dl>
      {isUsed ? (
        <Chart label={`Matches of ${name}`} noun="line" axis={axis} series={[{ name: 'accent', counts }]} />
      ) : (
        <div />
      )}
      <Link
        class="button"
        aria-label={`Try a change to ${name}`}
        to={{ page: 'workbench', tool: 'draft', rule: rule.id, source: uses[0]?.source }}
      >
        Try
      </Link>
    </>
  );
}

function AlertRow({ alert }: { alert: ListedAlert }) {
  const { source, alertName, severity, type, rules, distinct, measure, timeWindowMillis, groupBy } = alert;
  const { groups, notifications } = alert;
  const shape = [
    `${type} of ${few(rules)}`,
    distinct && `with different ${distinct}`,
    measure && `with ${measure}`,
    timeWindowMillis && `within ${formatDuration(timeWindowMillis)}`,
    groupBy.length > 0 && `by ${groupBy.join(', ')}`,
  ];
  return (
    <>
      <Badge tone={severity}>{severity}</Badge>
      <div class="body">
        <div class="line">
          <Link class="row-link" to={{ page: 'alerts', source, alertName }}>
            {alertName}
          </Link>
          <span class="muted">{source}</span>
        </div>
        <p class="summary muted">{visibleText(shape.filter(Boolean).join(', '))}</p>
      </div>
      <div class="side muted">
        {counted(notifications, 'notification')} · {counted(groups, 'group')}
      </div>
    </>
  );
}

function LeftOut({ status }: Pick<PageProps, 'status'>) {
  return status.data?.sources.map(
    ({ name, imported }) =>
      !!imported?.leftOutCount && (
        <Notice
          key={name}
          tone="warning"
          title={`${name} cannot run ${counted(imported.leftOutCount, 'imported rule')}.`}
        >
          <Link to={{ page: 'sources', source: name }}>See which, and why</Link>
        </Notice>
      ),
  );
}

export function Rules({ route, status }: PageProps) {
  const { search, source, show, kind, sort = 'most', range = '1h' } = route;
  const list = route.list === 'alerts' ? 'alerts' : 'rules';
  const select = (label: string, name: string, values: Parameters<typeof Select>[0]['values'], any?: string) => (
    <Select
      label={label}
      any={any}
      value={{ ...route, sort }[name]}
      values={values}
      onChange={(value) => change({ [name]: value })}
    />
  );
  const empty = <Empty title={search || source || show || kind ? 'Nothing fits these filters' : `No ${list} yet`} />;
  return (
    <>
      <Heading title="Rules" hint="A rule picks out lines. An alert says when its matches are worth telling somebody.">
        <Segments
          label="List"
          value={list}
          options={LISTS}
          onChange={(value) => change({ list: value, sort: null, show: null, kind: null })}
        />
        <Link class="button primary" to={{ page: 'workbench', tool: 'draft', source }}>
          Draft a rule
        </Link>
      </Heading>
      <LeftOut status={status} />
      <div class="filters">
        <Field
          label="Search"
          type="search"
          value={search}
          onInput={(value) => change({ search: value }, 'replaceState')}
        />
        {select('Source', 'source', sourceNames(status), 'All sources')}
        {list === 'rules' && select('Matches', 'show', SHOWS, 'Any')}
        {list === 'rules' && select('Kind', 'kind', KINDS, 'Any kind')}
        {select('Sort by', 'sort', list === 'rules' ? SORTS : ALERT_SORTS)}
      </div>
      {list === 'rules' ? (
        <List<ListedRule, RulePage>
          key={list}
          path="api/v1/catalogue/rules"
          params={{ search, source, show, kind, sort, range }}
          live={POLLING}
          noun="rule"
          rowClass="rule"
          keyOf={({ id }) => id}
          row={(rule, axis) => <RuleRow rule={rule} axis={axis} />}
          tools={() => (
            <Segments
              label="Chart over"
              value={range as Range}
              options={RANGES}
              onChange={(value) => change({ range: value })}
            />
          )}
          empty={empty}
        />
      ) : (
        <List<ListedAlert>
          key={list}
          path="api/v1/catalogue/alerts"
          params={{ search, source, sort }}
          live={POLLING}
          noun="alert"
          rowClass="notification"
          keyOf={(alert) => `${alert.source} ${alert.key}`}
          row={(alert) => <AlertRow alert={alert} />}
          empty={empty}
        />
      )}
    </>
  );
}
