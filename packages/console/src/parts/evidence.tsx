// What a notification shows of its cause: its lines, their context, a report's rows, and its details.
import type { Detail, Recorded } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { counted, figure, fullTime, shortTime, visibleText } from '../format.ts';
import { go, Link } from '../route.tsx';
import { pastedLine } from '../typed.ts';
import { CopyButton } from './actions.tsx';
import { Card, Empty, FactList, LogLines, Pairs } from './basics.tsx';

const MOST_ROWS = 200;

export function Facts({ detail: { notification, recordedAt } }: { detail: Detail }) {
  const { dataSource, type, timestamp, group, value, previous, suppressed, from, to } = notification;
  const { filled = [] } = notification;
  // A runbook's address from the config is a link. One that may hold log text is not.
  const label = (path: string, text: string) =>
    /^https?:\/\/\S+$/.test(text) && !filled.includes(path) ? (
      <a href={text} target="_blank" rel="noreferrer">
        {text}
      </a>
    ) : (
      visibleText(text)
    );
  const textsOf = (key: 'labels' | 'annotations') =>
    Object.entries(notification[key] ?? {}).map(([name, text]): [string, ComponentChildren] => [
      name,
      label(`${key}.${name}`, text),
    ]);
  const facts: [string, ComponentChildren][] = [
    ['Summary', visibleText(notification.summary)],
    [
      'Source',
      dataSource ? (
        <Link key="source" to={{ page: 'sources', source: dataSource }}>
          {dataSource}
        </Link>
      ) : undefined,
    ],
    ['Type', type],
    ['Group', Object.keys(group).length > 0 && <Pairs key="group" pairs={group} />],
    ['Value', typeof value === 'number' ? figure(value) : value && visibleText(value)],
    ['Before', previous && visibleText(previous)],
    ['Window', from && `${shortTime(from, true)} to ${shortTime(to!, true)}`],
    ['Event time', fullTime(timestamp)],
    ['Recorded', fullTime(recordedAt)],
    ['Cooldown', suppressed > 0 && `held back ${counted(suppressed, 'firing')} before this`],
    ...textsOf('labels'),
    ...textsOf('annotations'),
  ];
  return (
    <Card title="Details" aside={<CopyButton text={JSON.stringify(notification, null, 2)}>Copy JSON</CopyButton>}>
      <FactList facts={facts} />
    </Card>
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

export function Evidence({ notification }: { notification: Recorded }) {
  const { aiOverview, rows, type, context = [] } = notification;
  return (
    <>
      {aiOverview && (
        <Card title="AI overview">
          <p class="padded prose">{visibleText(aiOverview)}</p>
        </Card>
      )}
      {rows ? <Report rows={rows} /> : type !== 'health' && <Lines notification={notification} />}
      {context.map(({ source, logs }, i) => (
        <Card key={i} title={`Context from ${source}`}>
          <div class="padded">
            <LogLines lines={logs} />
          </div>
        </Card>
      ))}
    </>
  );
}
