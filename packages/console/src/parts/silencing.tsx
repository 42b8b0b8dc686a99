import type { Covering, Recorded } from '@logbuddy/rules/answers';
import { api, type ListedSilence } from '../api.ts';
import { shortTime } from '../format.ts';
import { Link } from '../route.tsx';
import { useRole } from '../session.ts';
import { Action, type Outcome } from './actions.tsx';

const HOUR = 3_600_000;

/** A notification or an incident. */
type Silenceable = Pick<Recorded, 'alertName' | 'dataSource' | 'group'> & Covering;

/** The silence's pattern that matches only this text. A star from a log line must not become a wildcard. */
export const asPattern = (text: string): string =>
  text.trim().replace(/\*{3}|\*/g, (stars) => (stars === '*' ? '\\*' : stars));

export async function endSilence(id: string): Promise<Outcome> {
  await api(`api/v1/silences/${id}`, { method: 'DELETE' });
  return { text: 'The silence has ended.' };
}

/** `text` is what to say if the silence covers anything. */
export async function addSilence(body: object, text: string): Promise<Outcome> {
  const { id, warning } = await api<ListedSilence>('api/v1/silences', { method: 'POST', body });
  return { text: warning ? `The silence is set, but covers nothing: ${warning}.` : text, undo: () => endSilence(id) };
}

function silenceForAnHour({ alertName, dataSource, group }: Silenceable): Promise<Outcome> {
  const endsAt = new Date(Date.now() + HOUR).toISOString();
  const pairs = Object.entries(group);
  const body = {
    alertName: asPattern(alertName),
    dataSource: asPattern(dataSource),
    group: Object.fromEntries(pairs.map(([name, value]) => [name, asPattern(value)])),
    endsAt,
    comment: 'From the console',
  };
  const scope = pairs.map(([name, value]) => `${name}=${value.slice(0, 60)}`).join(' ');
  return addSilence(body, `${alertName} is silenced${scope && ` for ${scope}`} until ${shortTime(endsAt)}.`);
}

/** Silences this alert and group, or says that they are. */
export function SilenceButton({ subject }: { subject: Silenceable }) {
  const { coveredBy } = subject;
  if (!coveredBy) {
    return (
      <Action needs="respond" run={() => silenceForAnHour(subject)}>
        Silence 1h
      </Action>
    );
  }
  return (
    <Link class="quiet" to={{ page: 'silences' }}>
      Silenced{coveredBy.until && ` until ${shortTime(coveredBy.until)}`}
    </Link>
  );
}

/** Leads to the form for a new silence, filled in with this alert and group. */
export function SilenceLink({ subject: { alertName, dataSource: source, group } }: { subject: Silenceable }) {
  return (
    useRole('respond') && (
      <Link class="button" to={{ page: 'silences', alertName, source, group: JSON.stringify(group) }}>
        Silence…
      </Link>
    )
  );
}
