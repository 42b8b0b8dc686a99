import type { Incident } from '@logbuddy/rules/answers';
import { api, queryOf } from '../api.ts';
import { counted, visibleText } from '../format.ts';
import type { PageProps } from '../page.ts';
import { Action, type Outcome } from '../parts/actions.tsx';
import { Badge, Empty, Heading, NotInHistory, Pairs, Time } from '../parts/basics.tsx';
import { AlertField, Segments, SourceSelect } from '../parts/forms.tsx';
import { escalationText, INCIDENTS, IncidentState, respond } from '../parts/incidents.tsx';
import { List, type Listed } from '../parts/list.tsx';
import { change, Link } from '../route.tsx';

const STATES = { open: 'Open', firing: 'Not acknowledged', resolved: 'Ended' };
const NOUNS = { open: 'open incident', firing: 'unacknowledged incident', resolved: 'ended incident' };
/** Said of a row that has left the list. */
const GONE = { open: 'has ended', firing: 'acknowledged or ended', resolved: 'has left history' };
const HOLDS = { silence: 'silenced', inhibitor: 'inhibited', backfill: 'from old lines' };

function IncidentRow({ incident }: { incident: Incident }) {
  const { id, state, severity, alertName, dataSource, group, summary, count, openedAt, heldBy, coveredBy } = incident;
  const hold = heldBy ? HOLDS[heldBy.by] : state !== 'resolved' && coveredBy && HOLDS.silence;
  return (
    <>
      <Badge tone={severity}>{severity}</Badge>
      <div class="body">
        <div class="line">
          <Link class="row-link" to={{ incident: id }}>
            {alertName}
          </Link>
          <span class="muted">{dataSource}</span>
          <Pairs pairs={group} />
          {hold && <Badge>{hold}</Badge>}
        </div>
        <p class="summary">{visibleText(summary)}</p>
        <p class="progress">
          <IncidentState incident={incident} />{' '}
          <span class="muted">
            · {counted(count, 'firing')}. {escalationText(incident)}
          </span>
        </p>
      </div>
      <div class="side">
        <Time at={openedAt} />
        {state !== 'resolved' && (
          <Action needs="respond" isDone={state === 'acknowledged'} run={() => respond(incident, 'acknowledge')}>
            {state === 'acknowledged' ? 'Acknowledged' : 'Acknowledge'}
          </Action>
        )}
      </div>
    </>
  );
}

/** Responds to all of a group's incidents, which may be more than the page shows. */
async function respondToGroup(groupKey: string, type: 'acknowledge' | 'resolve'): Promise<Outcome> {
  const state = type === 'acknowledge' ? 'firing' : 'open';
  let [count, cursor]: [number, string | null] = [0, null];
  do {
    const page: Listed<Incident> = await api(INCIDENTS + queryOf({ groupKey, state, cursor, limit: 1000 }));
    const ids = page.items.map(({ id }) => id);
    if (ids.length > 0) await api(`${INCIDENTS}/${type}`, { method: 'POST', body: { ids } });
    [count, cursor] = [count + ids.length, page.next];
  } while (cursor);
  return { text: count > 0 ? `${counted(count, 'incident')} ${type}d.` : `There was none left to ${type}.` };
}

const rows = {
  path: INCIDENTS,
  rowClass: 'notification',
  keyOf: ({ id }: Incident) => id,
  row: (incident: Incident) => <IncidentRow incident={incident} />,
  live: { everyMillis: 3000 },
};

/** Where the link in a group's message leads. */
function Group({ groupKey }: { groupKey: string }) {
  if (!/^[0-9a-f]{32}$/.test(groupKey)) return <NotInHistory noun="group" />;
  const forAll = ({ total = 0 }) =>
    total > 0 && (
      <>
        <Action needs="respond" class="primary" run={() => respondToGroup(groupKey, 'acknowledge')}>
          Acknowledge all
        </Action>
        <Action needs="respond" run={() => respondToGroup(groupKey, 'resolve')}>
          Resolve all
        </Action>
      </>
    );
  return (
    <>
      <Heading title="Incidents of one group" hint={<Link to={{}}>All incidents</Link>} />
      <List
        {...rows}
        params={{ groupKey, state: 'open' }}
        noun={NOUNS.open}
        gone={GONE.open}
        tools={forAll}
        empty={
          <Empty title="Nothing in this group is open">
            The <Link to={{ state: 'resolved' }}>ended incidents</Link> say when each ended, and who resolved it.
          </Empty>
        }
      />
    </>
  );
}

export function Incidents({ route: { groupKey, source, alertName, ...route }, status }: PageProps) {
  if (groupKey) return <Group groupKey={groupKey} />;
  const state = route.state === 'firing' || route.state === 'resolved' ? route.state : 'open';
  return (
    <>
      <Heading title="Incidents">
        <Segments label="State" value={state} options={STATES} onChange={(value) => change({ state: value })} />
      </Heading>
      <div class="filters">
        <SourceSelect status={status} value={source} onChange={(value) => change({ source: value })} />
        <AlertField source={source} value={alertName} onChange={(value) => change({ alertName: value })} />
      </div>
      <List
        {...rows}
        params={{ state, source, alertName }}
        noun={NOUNS[state]}
        gone={GONE[state]}
        empty={
          <Empty title={source || alertName ? 'No incident fits these filters' : `No ${NOUNS[state]}s`}>
            Expected one? Paste a line into the <Link to={{ page: 'workbench' }}>workbench</Link> to see what the rules
            make of it.
          </Empty>
        }
      />
    </>
  );
}
