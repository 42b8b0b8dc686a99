// What the pages of incidents and notifications share: an incident's state, and the ways to respond to it.
import type { Detail, Incident } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { api } from '../api.ts';
import { relativeTime, shortTime } from '../format.ts';
import { Link } from '../route.tsx';
import { me, useRole } from '../session.ts';
import { Action, type Outcome } from './actions.tsx';
import { outcomeOf } from './deliveries.tsx';
import { Field } from './forms.tsx';
import { SilenceButton, SilenceLink } from './silencing.tsx';

export const INCIDENTS = 'api/v1/incidents';

export const incidentPath = (id: string): string => `${INCIDENTS}/${encodeURIComponent(id)}`;

export function stateText({ state, acknowledgedBy, resolvedBy, timeline }: Incident): string {
  if (state === 'firing') return 'Not acknowledged';
  if (state === 'acknowledged') return `Acknowledged by ${acknowledgedBy}`;
  if (resolvedBy) return `Resolved by ${resolvedBy}`;
  return timeline.some(({ event }) => event === 'expired') ? 'Ended with no more firings' : 'Resolved';
}

export function IncidentState({ incident }: { incident: Incident }) {
  const tone = { firing: 'error', acknowledged: 'warning', resolved: 'good' }[incident.state];
  return <span class={`state ${tone}`}>{stateText(incident)}</span>;
}

/** The outcome is read from the answer, as somebody else may have been quicker. */
export async function respond({ id }: Incident, type: 'acknowledge' | 'resolve', comment?: string): Promise<Outcome> {
  const body = { comment: comment?.trim() || undefined };
  const after = await api<Incident>(`${incidentPath(id)}/${type}`, { method: 'POST', body });
  return { text: `${after.alertName}: ${stateText(after).replace(/^./, (first) => first.toLowerCase())}.` };
}

export function HoldText({ hold }: { hold: NonNullable<Incident['heldBy']> }) {
  if (hold.by === 'backfill') return <>Held until {hold.id} has caught up, as it comes from old lines</>;
  if (hold.by === 'silence')
    return (
      <>
        Held by <Link to={{ page: 'silences' }}>a silence</Link>
      </>
    );
  return (
    <>
      Inhibited by{' '}
      <Link to={{ incident: hold.id }}>
        {hold.alertName} of {hold.dataSource}
      </Link>
    </>
  );
}

/** What follows if nobody acknowledges it. */
export function escalationText({ nextEscalation, heldBy, coveredBy }: Incident): string | undefined {
  if (!nextEscalation) return undefined;
  const { at, endpoints } = nextEscalation;
  const to = endpoints.join(', ');
  if (heldBy || coveredBy) return `Its escalation to ${to} waits while it is held.`;
  return `Escalates to ${to} at ${shortTime(at, true)}, ${Date.parse(at) > Date.now() + 5000 ? relativeTime(at) : 'any moment now'}.`;
}

function endText(incident: Incident): string {
  if (!incident.resolvesByItself)
    return 'It ends when somebody resolves it, or after an hour with no firing. The next firing then opens a new one.';
  return 'It resolves by itself when the alert no longer holds. If you resolve it sooner and the alert goes on firing, a new incident opens.';
}

/** An incident's state and its buttons. `detail` is the notification whose deliveries the page shows. */
export function IncidentPanel({ incident, detail }: { incident: Incident; detail?: Detail }) {
  const [comment, setComment] = useState('');
  const mayRespond = useRole('respond');
  const { state, heldBy, endedAt, reopensAt, successor } = incident;
  const isOpen = state !== 'resolved';
  const escalation = escalationText(incident);
  const failing = detail?.deliveries.filter((receipt) => outcomeOf(receipt).reason).map(({ endpoint }) => endpoint);
  const run = (type: 'acknowledge' | 'resolve') => () =>
    respond(incident, type, comment).then((outcome) => {
      setComment('');
      return outcome;
    });
  return (
    <section class="card form response" aria-label="Response" tabIndex={-1}>
      <p role="status">
        <IncidentState incident={incident} />
        {endedAt && <span class="muted"> at {shortTime(endedAt, true)}</span>}
      </p>
      {reopensAt && <p>The alert is still firing. If that lasts until {shortTime(reopensAt)}, a new incident opens.</p>}
      {successor && (
        <p class="trouble error">
          It has fired again since. Go to the <Link to={{ incident: successor }}>open incident</Link>.
        </p>
      )}
      {isOpen && mayRespond && (
        <>
          {/* Acknowledge stays after it is done, so that Resolve does not move into its place. */}
          <div class="actions main-actions">
            <Action needs="respond" class="primary" isDone={state === 'acknowledged'} run={run('acknowledge')}>
              {state === 'acknowledged' ? 'Acknowledged' : 'Acknowledge'}
            </Action>
            <Action needs="respond" run={run('resolve')}>
              Resolve
            </Action>
            <SilenceButton subject={incident} />
            <SilenceLink subject={incident} />
          </div>
          <Field label="Note for the timeline, if any" maxLength={1000} value={comment} onInput={setComment} />
        </>
      )}
      {isOpen && (
        <div class="outlook">
          {!!failing?.length && <p class="trouble error">This has not got through to {failing.join(', ')}.</p>}
          {heldBy && (
            <p>
              <HoldText hold={heldBy} />.
            </p>
          )}
          {escalation && <p>{escalation}</p>}
          <p class="muted">{endText(incident)}</p>
          {!mayRespond && me.get() && (
            <p class="muted">Your token may only look. To respond, it needs the role “respond”.</p>
          )}
        </div>
      )}
    </section>
  );
}
