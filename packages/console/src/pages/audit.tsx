import type { AuditEntry } from '@logbuddy/rules/answers';
import { counted, visibleText } from '../format.ts';
import type { PageProps } from '../page.ts';
import { Empty, Heading, Time } from '../parts/basics.tsx';
import { Field } from '../parts/forms.tsx';
import { List } from '../parts/list.tsx';
import { change, Link } from '../route.tsx';

/** Any other action is shown by its name in the API. */
const ACTIONS: Record<string, string> = {
  'incident.acknowledge': 'acknowledged',
  'incident.resolve': 'resolved',
  'silence.add': 'added a silence',
  'silence.end': 'ended a silence',
  'delivery.retry': 'sent dead letters again',
  'delivery.purge': 'discarded deliveries',
  'source.stop': 'stopped the source',
  'source.start': 'started the source',
  'backup.begin': 'began a backup',
  'backup.end': 'ended a backup',
  sleep: 'put LogBuddy to sleep',
  wake: 'woke LogBuddy',
  reload: 'reloaded the config',
  restart: 'restarted the engines',
};

/** A response has one incident's id as its target or, for several, `ids=A,B`. */
function Incidents({ target }: { target: string }) {
  const ids = (/\bids=(\S*)/.exec(target)?.[1] ?? target).split(',');
  if (ids.length === 1) return <Link to={{ incident: ids[0] }}>an incident</Link>;
  return <Link to={{ incident: ids[0] }}>{counted(ids.length, 'incident')}, such as this one</Link>;
}

function AuditRow({ entry: { at, by, action, target } }: { entry: AuditEntry }) {
  return (
    <>
      <p class="body line">
        <strong>{by}</strong> {ACTIONS[action] ?? action}
        {action.startsWith('incident.') ? (
          <Incidents target={target} />
        ) : (
          <code class="muted">{visibleText(target)}</code>
        )}
      </p>
      <Time at={at} />
    </>
  );
}

export function Audit({ route: { by } }: PageProps) {
  return (
    <>
      <Heading title="Audit log" hint="Who changed what, through the console or the API." />
      <div class="filters">
        <Field label="By" placeholder="Anybody" value={by} onChange={(value) => change({ by: value })} />
      </div>
      <List<AuditEntry>
        path="api/v1/audit"
        params={{ by }}
        noun="change"
        keyOf={(entry) => JSON.stringify(entry)}
        row={(entry) => <AuditRow entry={entry} />}
        empty={<Empty title={by ? `No change by ${by} is on record` : 'No change is on record'} />}
      />
    </>
  );
}
