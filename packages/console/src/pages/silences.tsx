import { parseDuration } from '@logbuddy/base/duration';
import type { RulesAnswer } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { ApiError, api, type ListedSilence } from '../api.ts';
import type { PageProps } from '../app.tsx';
import { relativeTime, shortTime, visibleText } from '../format.ts';
import { refresh, useLive } from '../live.ts';
import { Action, announce } from '../parts/actions.tsx';
import { Badge, Card, Dialog, Empty, Failure, Heading, Loaded, Pairs, Segments, Select } from '../parts/basics.tsx';
import { endSilence, silencedText, useSilences } from '../parts/notifications.tsx';
import { go } from '../route.tsx';

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const KINDS = { once: 'For a while', weekly: 'Every week' };
const LONGEST_MILLIS = 3650 * 86_400_000;

/** The times of a silence, as the API takes them. */
function timesOf(form: FormData): object {
  if (form.has('from')) {
    const days = form.getAll('day');
    if (days.length === 0) throw new ApiError(400, 'choose at least one day');
    return { weekly: { days, from: form.get('from'), to: form.get('to'), timeZone: form.get('timeZone') } };
  }
  const millis = parseDuration(String(form.get('duration')).trim());
  // A bare number would be milliseconds, which nobody means here.
  if (!millis || millis < 1000 || millis > LONGEST_MILLIS)
    throw new ApiError(400, 'give a duration such as 30m, 2h or 7d');
  const start = form.get('start') ? new Date(String(form.get('start'))) : undefined;
  return { startsAt: start?.toISOString(), endsAt: new Date((start?.getTime() ?? Date.now()) + millis).toISOString() };
}

function groupIn(json = '{}'): Record<string, string> {
  try {
    return Object.fromEntries(Object.entries(JSON.parse(json)).map(([name, value]) => [name, String(value)]));
  } catch {
    return {};
  }
}

function Field({
  label,
  ...input
}: {
  label: string;
  name: string;
  type?: 'text' | 'time' | 'datetime-local';
  defaultValue?: string;
  placeholder?: string;
  required?: boolean;
}) {
  return (
    <label class="field">
      <span>{label}</span>
      <input {...(input as { type: 'text' })} />
    </label>
  );
}

function NewSilence({ route, status, onClose }: PageProps & { onClose(): void }) {
  const alerts = useLive<RulesAnswer>('api/v1/rules', { paused: true }).data?.alerts ?? [];
  const [alertName, setAlertName] = useState(route.alertName ?? '');
  const [source, setSource] = useState(route.source ?? '');
  const [kind, setKind] = useState<keyof typeof KINDS>('once');
  const [error, setError] = useState<ApiError>();
  const given = alertName === route.alertName ? groupIn(route.group) : {};
  const offered = alerts.filter((alert) => !source || alert.source === source);
  const fields = [
    ...new Set([
      ...Object.keys(given),
      ...offered.flatMap((alert) => (alert.alertName === alertName ? alert.groupBy : [])),
    ]),
  ];

  async function submit(submission: SubmitEvent) {
    submission.preventDefault();
    const form = new FormData(submission.target as HTMLFormElement);
    const values = fields.map((name) => [name, form.get(`group.${name}`)] as const);
    const group = Object.fromEntries(values.filter(([name, value]) => value || given[name] === ''));
    try {
      const matchers = { alertName: alertName || undefined, dataSource: source || undefined, group };
      const body = { ...matchers, ...timesOf(form), comment: form.get('comment') || undefined };
      const { id, warning } = await api<ListedSilence>('api/v1/silences', { method: 'POST', body });
      announce({ text: silencedText('The silence is set.', warning), undo: () => endSilence(id) });
      refresh();
      onClose();
    } catch (failure) {
      setError(failure as ApiError);
    }
  }

  return (
    <Dialog title="New silence" onClose={onClose}>
      <form class="form" onSubmit={submit}>
        <div class="filters">
          <Select
            label="Source"
            any="All sources"
            value={source}
            values={status.data?.sources.map(({ name }) => name) ?? []}
            onChange={setSource}
          />
          <Select
            label="Alert"
            any="All alerts"
            value={alertName}
            values={[...offered.map((alert) => alert.alertName), 'logbuddy-health']}
            onChange={setAlertName}
          />
        </div>
        {fields.map((name) => (
          <Field
            key={name}
            label={`Only where ${name} is`}
            name={`group.${name}`}
            defaultValue={given[name]}
            placeholder={given[name] === '' ? 'absent' : 'any value'}
          />
        ))}
        <Segments label="When" value={kind} options={KINDS} onChange={setKind} />
        {kind === 'once' ? (
          <div class="filters" key="once">
            <Field label="Duration" name="duration" defaultValue="2h" required />
            <Field label="Start, if not now" name="start" type="datetime-local" />
          </div>
        ) : (
          <>
            <div class="actions">
              {DAYS.map((day) => (
                <label key={day} class="check">
                  <input type="checkbox" name="day" value={day} /> {day}
                </label>
              ))}
            </div>
            <div class="filters">
              <Field label="From" name="from" type="time" defaultValue="22:00" required />
              <Field label="To" name="to" type="time" defaultValue="06:00" required />
              <Field
                label="Time zone"
                name="timeZone"
                defaultValue={Intl.DateTimeFormat().resolvedOptions().timeZone}
                required
              />
            </div>
          </>
        )}
        <Field label="Comment" name="comment" placeholder="Why, and who to ask" />
        {error && <Failure error={error} />}
        <div class="actions">
          <button type="submit" class="primary">
            {alertName || source ? 'Silence' : 'Silence everything'}
          </button>
          <button type="button" class="bare" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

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

export function Silences(props: PageProps) {
  const live = useSilences();
  const [isAdding, setAdding] = useState(props.route.alertName !== undefined);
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
        <button type="button" class="primary" onClick={() => setAdding(true)}>
          New silence
        </button>
      </Heading>
      {isAdding && <NewSilence {...props} onClose={dismiss} />}
      <Card title="In force and planned">
        <Loaded live={live}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty title="Nothing is silenced">
                Silence an alert from its notification, or plan one here for maintenance.
              </Empty>
            ) : (
              <ul class="rows">
                {items.map((silence) => (
                  <li key={silence.id}>
                    <div class="body">
                      <div class="line">
                        <strong>{anyOf(silence.alertName ?? 'All alerts')}</strong>
                        <span class="muted">{anyOf(silence.dataSource ?? 'all sources')}</span>
                        <Pairs pairs={pairsOf(silence)} />
                        <Badge tone={silence.active ? 'warning' : 'plain'}>
                          {silence.active ? 'in force' : 'planned'}
                        </Badge>
                      </div>
                      <p>{timesText(silence)}</p>
                      {silence.warning && (
                        <p class="trouble warning">It covers nothing: {visibleText(silence.warning)}</p>
                      )}
                      {silence.comment && <p class="muted">{visibleText(silence.comment)}</p>}
                    </div>
                    <Action run={() => endSilence(silence.id)}>End</Action>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </>
  );
}
