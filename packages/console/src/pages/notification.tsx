import type { Detail, Receipt, Recorded } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import type { PageProps } from '../app.tsx';
import { counted, figure, fullTime, relativeTime, shortTime, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import { CopyButton } from '../parts/actions.tsx';
import { Badge, Card, Empty, Heading, Loaded, LogLines, Pairs, type Tone } from '../parts/basics.tsx';
import { SilenceButton, StatusBadge, useSilences } from '../parts/notifications.tsx';
import { go, Link } from '../route.tsx';
import { RetryButton } from './dead-letters.tsx';
import { pastedLine } from './workbench/explain.tsx';

const MOST_ROWS = 200;

const RECEIPTS: Record<Receipt['state'], [tone: Tone, title: string, meaning?: string]> = {
  sent: ['good', 'sent'],
  pending: ['warning', 'waiting'],
  dead: ['error', 'dead letter'],
  folded: ['plain', 'in a digest', 'It was folded into one message with others.'],
  moved: ['plain', 'moved', 'This endpoint left the config, so it went to the alert’s present ones.'],
  unneeded: ['plain', 'not needed', 'No page was open for it to resolve.'],
  grouped: ['plain', 'not needed', 'Others in its group were still firing.'],
  acknowledged: ['plain', 'not needed', 'Somebody had acknowledged its incident.'],
  backfill: ['plain', 'backfill', 'It comes from old lines, which page nobody.'],
  outdated: ['plain', 'outdated', 'It was no longer true when it was to be sent again.'],
  purged: ['plain', 'discarded', 'It was deleted before it got through.'],
};

function Deliveries({ detail: { deliveries, notification } }: { detail: Detail }) {
  if (deliveries.length === 0) {
    return notification.silenced ? (
      <Empty title="Nobody was told">A silence held it back.</Empty>
    ) : (
      <Empty title="Nobody was told">
        {notification.backfill ? 'It comes from old lines, which page nobody. ' : ''}No entry of{' '}
        <code>alertEndpoints</code> or <code>routes</code> took it.
      </Empty>
    );
  }
  return (
    <ul class="rows">
      {deliveries.map(({ id, endpoint, state, at, attempts, reason }) => {
        const [tone, title, meaning] = RECEIPTS[state];
        return (
          <li key={`${endpoint} ${id}`}>
            <div class="body">
              <div class="line">
                <strong>{endpoint}</strong> <Badge tone={tone}>{title}</Badge>
              </div>
              <p class="muted">
                {id && 'queued '}
                {shortTime(at, true)}
                {attempts > 0 && ` · ${counted(attempts, 'attempt')}`}
              </p>
              {(reason ?? meaning) && <p class={`trouble ${tone}`}>{visibleText(reason ?? meaning!)}</p>}
            </div>
            {state === 'dead' && <RetryButton id={id!} />}
          </li>
        );
      })}
    </ul>
  );
}

function Facts({ detail: { notification, recordedAt } }: { detail: Detail }) {
  const { dataSource, type, timestamp, group, value, previous, suppressed, labels, from, to } = notification;
  // Labels come from the config, so a runbook's address may be a link. Nothing from a log ever is.
  const label = (text: string) =>
    /^https?:\/\/\S+$/.test(text) ? (
      <a href={text} target="_blank" rel="noreferrer">
        {text}
      </a>
    ) : (
      text
    );
  const facts: [string, ComponentChildren][] = [
    ['Source', dataSource],
    ['Type', type],
    ['Group', Object.keys(group).length > 0 && <Pairs key="group" pairs={group} />],
    ['Value', typeof value === 'number' ? String(Number(value.toPrecision(6))) : value && visibleText(value)],
    ['Before', previous && visibleText(previous)],
    ['Window', from && `${shortTime(from)} to ${shortTime(to!)}`],
    ['Event time', fullTime(timestamp)],
    ['Recorded', fullTime(recordedAt)],
    ['Cooldown', suppressed > 0 && `held back ${counted(suppressed, 'firing')} before this`],
    ...Object.entries(labels).map(([name, text]): [string, ComponentChildren] => [name, label(text)]),
  ];
  return (
    <dl class="facts">
      {facts.map(
        ([name, fact], i) =>
          fact && (
            <div key={i}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Report({ rows }: { rows: NonNullable<Recorded['rows']> }) {
  const columns = Object.keys(rows[0] ?? {}).filter((name) => name !== 'group');
  return (
    <Card
      title="Report"
      aside={
        rows.length > MOST_ROWS && (
          <span class="muted">
            The first {MOST_ROWS} of {figure(rows.length)} rows
          </span>
        )
      }
    >
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              <th>Group</th>
              {columns.map((name) => (
                <th key={name} class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_ROWS).map((row, i) => (
              <tr key={i}>
                <td>
                  <Pairs pairs={row.group} />
                </td>
                {columns.map((name) => (
                  <td key={name} class="number">
                    {typeof row[name] === 'number' ? figure(row[name]) : '–'}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

function Lines({ notification: { data, dataSource } }: { notification: Recorded }) {
  const lines = data.flatMap(({ logs }) => logs);
  function explain() {
    pastedLine.set(lines.at(-1)!);
    go({ page: 'workbench', source: dataSource });
  }
  const tools = (
    <>
      <button type="button" onClick={explain}>
        Explain the last
      </button>
      <CopyButton text={lines.join('\n')}>Copy</CopyButton>
    </>
  );
  return (
    <Card title="Log lines" aside={lines.length > 0 && tools}>
      {lines.length === 0 && (
        <Empty title="No lines come with this notification">
          There was none to show, or the alert has <code>includeLogs: false</code>.
        </Empty>
      )}
      {data.map(
        ({ ruleName, count, logs }, i) =>
          logs.length > 0 && (
            <div key={i} class="padded">
              <h3>
                {ruleName}{' '}
                <span class="muted">
                  {count > logs.length ? `${logs.length} of ${figure(count)} lines` : counted(logs.length, 'line')}
                </span>
              </h3>
              <LogLines lines={logs} />
            </div>
          ),
      )}
    </Card>
  );
}

export function NotificationPage({ route }: PageProps) {
  const live = useLive<Detail>(`api/v1/alerts/${encodeURIComponent(route.notification!)}`, { everyMillis: 3000 });
  const silences = useSilences().data?.items ?? [];
  if (live.error?.status === 404) {
    return (
      <div class="card">
        <Empty title="This notification is not in history">
          It may be older than <code>historyMillis</code>, or the link may be cut short. See the{' '}
          <Link to={{ page: 'alerts' }}>latest alerts</Link>.
        </Empty>
      </div>
    );
  }
  return (
    <Loaded live={live}>
      {(detail) => {
        const { notification, active } = detail;
        const { alertName, dataSource: source, status, type, summary, timestamp, aiOverview, rows } = notification;
        const isOver = !active && status === 'firing' && ['metric', 'absence', 'health'].includes(type);
        const hint = (
          <span class="line">
            <StatusBadge notification={notification} />
            {active && <span class="state error">still firing</span>}
            {isOver && <span class="state good">since resolved</span>}
            {relativeTime(timestamp)}
          </span>
        );
        return (
          <>
            <Heading title={alertName} hint={hint}>
              <SilenceButton notification={notification} silences={silences} />
              <Link
                class="button"
                to={{ page: 'silences', alertName, source, group: JSON.stringify(notification.group) }}
              >
                Silence…
              </Link>
              <Link class="button" to={{ page: 'alerts', source, alertName }}>
                History
              </Link>
            </Heading>
            <p class="lead">{visibleText(summary)}</p>
            <div class="columns">
              <div class="stack">
                {aiOverview && (
                  <Card title="AI overview">
                    <p class="padded prose">{visibleText(aiOverview)}</p>
                  </Card>
                )}
                {rows ? <Report rows={rows} /> : type !== 'health' && <Lines notification={notification} />}
                <Card title="Deliveries">
                  <Deliveries detail={detail} />
                </Card>
              </div>
              <Card
                title="Details"
                aside={<CopyButton text={JSON.stringify(notification, null, 2)}>Copy JSON</CopyButton>}
              >
                <Facts detail={detail} />
              </Card>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
