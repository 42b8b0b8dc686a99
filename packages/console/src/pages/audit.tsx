import type { AuditEntry } from '@logbuddy/rules/answers';
import { visibleText } from '../format.ts';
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
  stop: 'stopped the source',
  start: 'started the source',
  sleep: 'put LogBuddy to sleep',
  wake: 'woke LogBuddy',
  reload: 'reloaded the config',
  restart: 'restarted the engines',
};

function AuditRow({ entry: { at, by, action, target } }: { entry: AuditEntry }) {
  const isOneIncident = action.startsWith('incident.') && /^[\w-]+$/.test(target);
  return (
    <>
      <p class="body line">
        <strong>{by}</strong> {ACTIONS[action] ?? action}
        {isOneIncident ? (
          <Link to={{ incident: target }}>an incident</Link>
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
