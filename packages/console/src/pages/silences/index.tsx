import { useState } from 'preact/hooks';
import type { ListedSilence } from '../../api.ts';
import { relativeTime, shortTime, visibleText } from '../../format.ts';
import type { PageProps } from '../../page.ts';
import { Action } from '../../parts/actions.tsx';
import { Badge, Empty, Heading, Pairs } from '../../parts/basics.tsx';
import { List } from '../../parts/list.tsx';
import { endSilence } from '../../parts/silencing.tsx';
import { go } from '../../route.tsx';
import { useRole } from '../../session.ts';
import { NewSilence } from './new-silence.tsx';

const anyOf = (patterns: string | string[]) => [patterns].flat().join(' or ');

function pairsOf({ severity, labels, group }: ListedSilence): Record<string, string> {
  const pairs = Object.entries({ ...(severity && { severity }), ...labels, ...group });
  return Object.fromEntries(pairs.map(([name, patterns]) => [name, anyOf(patterns)]));
}

function timesText({ startsAt, endsAt, weekly }: ListedSilence): string {
  const hours = weekly && `${weekly.days.join(', ')}, ${weekly.from} to ${weekly.to} ${weekly.timeZone}`;
  const start = Date.parse(startsAt) > Date.now() && `from ${shortTime(startsAt)}`;
  return [hours, start, endsAt && `until ${shortTime(endsAt)}, ${relativeTime(endsAt)}`].filter(Boolean).join(' · ');
}

function SilenceRow({ silence }: { silence: ListedSilence }) {
  const { id, alertName, dataSource, active, warning, createdBy, comment } = silence;
  return (
    <>
      <div class="body">
        <div class="line">
          <strong>{anyOf(alertName ?? 'All alerts')}</strong>
          <span class="muted">{anyOf(dataSource ?? 'all sources')}</span>
          <Pairs pairs={pairsOf(silence)} />
          <span class="progress">
            <Badge tone={active ? 'warning' : 'plain'}>{active ? 'in force' : 'planned'}</Badge>
          </span>
        </div>
        <p>{timesText(silence)}</p>
        {warning && <p class="trouble warning">It covers nothing: {visibleText(warning)}</p>}
        <p class="muted">{visibleText([createdBy && `By ${createdBy}`, comment].filter(Boolean).join(': '))}</p>
      </div>
      <div class="side">
        <Action needs="respond" run={() => endSilence(id)}>
          End
        </Action>
      </div>
    </>
  );
}

export function Silences(props: PageProps) {
  const [isAdding, setAdding] = useState(props.route.alertName !== undefined);
  const mayAdd = useRole('respond');
  function dismiss() {
    setAdding(false);
    if (props.route.alertName) go({ page: 'silences' }, 'replaceState');
  }
  return (
    <>
      <Heading
        title="Silences"
        hint="A silence holds notifications back. They are still recorded, and what is still firing at its end is sent then."
      >
        {mayAdd && (
          <button type="button" class="primary" onClick={() => setAdding(true)}>
            New silence
          </button>
        )}
      </Heading>
      {isAdding && mayAdd && <NewSilence {...props} onClose={dismiss} />}
      <List<ListedSilence>
        path="api/v1/silences"
        noun="silence"
        keyOf={({ id }) => id}
        row={(silence) => <SilenceRow silence={silence} />}
        gone="has ended"
        empty={
          <Empty title="Nothing is silenced">
            Silence an alert from its incident, or plan one here for maintenance.
          </Empty>
        }
      />
    </>
  );
}
