import { parseDuration } from '@logbuddy/base/duration';
import type { AlertNames } from '@logbuddy/rules/answers';
import { useState } from 'preact/hooks';
import { ApiError, queryOf } from '../../api.ts';
import { useLive } from '../../live.ts';
import type { PageProps } from '../../page.ts';
import { useAction } from '../../parts/actions.tsx';
import { Dialog, Failure } from '../../parts/basics.tsx';
import { AlertField, Field, SEVERITIES, Segments, Select, SourceSelect, submitting } from '../../parts/forms.tsx';
import { addSilence, asPattern } from '../../parts/silencing.tsx';

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const KINDS = { once: 'For a while', weekly: 'Every week' };
const LONGEST_MILLIS = 3650 * 86_400_000;
/** Any more group fields are offered in a list. */
const MOST_FIELDS = 5;

const START = {
  kind: 'once' as keyof typeof KINDS,
  duration: '2h',
  start: '',
  days: [] as string[],
  from: '22:00',
  to: '06:00',
  severity: '',
  comment: '',
};
type Form = typeof START & { alertName: string; source: string; timeZone: string };

/** The form is checked here, so that a fault is told in the form's words and not the API's. */
function refuse(message: string): never {
  throw new ApiError(400, message);
}

function weeklyHoursOf({ days, from, to, timeZone }: Form): object {
  if (days.length === 0) refuse('choose at least one day');
  try {
    new Intl.DateTimeFormat('en', { timeZone: timeZone.trim() });
  } catch {
    refuse(`“${timeZone}” is not a time zone: give one such as Europe/Berlin or UTC`);
  }
  return { weekly: { days: DAYS.filter((day) => days.includes(day)), from, to, timeZone: timeZone.trim() } };
}

function periodOf({ duration, start }: Form): object {
  // A bare number would be read as milliseconds, which nobody means here.
  const millis = /[a-z]/i.test(duration) ? parseDuration(duration.trim()) : undefined;
  if (!millis || millis < 1000) refuse('give a duration with its unit, such as 30m, 2h or 7d');
  if (millis > LONGEST_MILLIS) refuse('a silence can last ten years at most');
  const startsAt = start ? new Date(start) : undefined;
  if (startsAt && !(startsAt.getFullYear() < 9000)) refuse('the start is too far ahead');
  const end = (startsAt?.getTime() ?? Date.now()) + millis;
  if (end <= Date.now()) refuse('with this start and duration, the silence would be over already');
  return { startsAt: startsAt?.toISOString(), endsAt: new Date(end).toISOString() };
}

/** The group that a link to this form names, as patterns. An empty value stands for entries that lack the field. */
function groupIn(json = '{}'): Record<string, string> {
  try {
    return Object.fromEntries(
      Object.entries(JSON.parse(json)).map(([name, value]) => [name, asPattern(String(value))]),
    );
  } catch {
    return {};
  }
}

function scopeText({ alertName, source, severity }: Form, group: [string, string][]): string {
  const alerts = alertName || `every ${severity && `${severity} `}alert`;
  const conditions = group.map(([name, value]) => `${name} is ${value.trim() || 'absent'}`);
  if (alertName && severity) conditions.unshift(`its severity is ${severity}`);
  return `This silences ${alerts} of ${source || 'all sources'}${conditions.length > 0 ? `, where ${conditions.join(' and ')}` : ''}.`;
}

export function NewSilence({ route, status, onClose }: PageProps & { onClose(): void }) {
  const [form, setForm] = useState<Form>({
    ...START,
    alertName: asPattern(route.alertName ?? ''),
    source: route.source ?? '',
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const [given] = useState(() => groupIn(route.group));
  // A value stays in the form, and so in the silence, whatever alert or source is chosen after it is typed.
  const [values, setValues] = useState(() => new Map(Object.entries(given)));
  const [error, setError] = useState<ApiError>();
  const { source, severity, comment, kind, days } = form;
  const alertName = form.alertName.trim();
  const names = useLive<AlertNames>(`api/v1/catalogue/names${queryOf({ source, alertName })}`, { once: true });
  const offered = names.data?.groupFields ?? [];
  const fields = [...new Set([...offered.slice(0, MOST_FIELDS), ...values.keys()])];
  const others = offered.filter((name) => !fields.includes(name));
  const group = [...values].filter(([name, value]) => value.trim() || given[name] === '');
  const set = (changes: Partial<Form>) => setForm((before) => ({ ...before, ...changes }));
  const setValue = (name: string, value: string) => setValues((before) => new Map(before).set(name, value));
  const text = (name: 'alertName' | 'duration' | 'start' | 'from' | 'to' | 'timeZone' | 'comment') => ({
    value: form[name],
    onInput: (value: string) => set({ [name]: value }),
  });

  const save = useAction(async () => {
    const body = {
      ...{ alertName: alertName || undefined, dataSource: asPattern(source) || undefined },
      ...{ severity: severity || undefined, group: Object.fromEntries(group), comment: comment || undefined },
      ...(kind === 'weekly' ? weeklyHoursOf(form) : periodOf(form)),
    };
    const outcome = await addSilence(body, 'The silence is set.');
    onClose();
    return outcome;
  }, setError);

  return (
    <Dialog title="New silence" onClose={onClose}>
      <form class="form" onSubmit={submitting(save.start)}>
        <div class="filters">
          <SourceSelect status={status} value={source} onChange={(value) => set({ source: value })} />
          <AlertField source={source} maxLength={1000} {...text('alertName')} />
          <Select
            label="Severity"
            any="Any severity"
            value={severity}
            values={SEVERITIES}
            onChange={(value) => set({ severity: value })}
          />
        </div>
        <div class="filters">
          {fields.map((name) => (
            <Field
              key={name}
              label={`Only where ${name} is`}
              maxLength={1000}
              value={values.get(name)}
              placeholder={given[name] === '' ? 'absent' : 'any, or db-*'}
              onInput={(value) => setValue(name, value)}
            />
          ))}
          {others.length > 0 && (
            <Select label="Another field" any="Choose" values={others} onChange={(name) => setValue(name, '')} />
          )}
        </div>
        <Segments label="When" value={kind} options={KINDS} onChange={(value) => set({ kind: value })} />
        {kind === 'once' ? (
          <div class="filters" key="once">
            <Field label="Duration" required {...text('duration')} />
            <Field label="Start, if not now" type="datetime-local" {...text('start')} />
          </div>
        ) : (
          <>
            <div class="actions days">
              {DAYS.map((day) => (
                <label key={day} class="check">
                  <input
                    type="checkbox"
                    checked={days.includes(day)}
                    onChange={() =>
                      set({ days: days.includes(day) ? days.filter((one) => one !== day) : [...days, day] })
                    }
                  />
                  {day}
                </label>
              ))}
            </div>
            <div class="filters">
              <Field label="From" type="time" required {...text('from')} />
              <Field label="To" type="time" required {...text('to')} />
              <Field label="Time zone" required {...text('timeZone')} />
            </div>
          </>
        )}
        <Field label="Comment" placeholder="Why, and who to ask" maxLength={1000} {...text('comment')} />
        <p role="status">{scopeText({ ...form, alertName }, group)}</p>
        {error && <Failure error={error} />}
        <div class="actions">
          <button type="submit" class="primary" {...save.attributes}>
            {alertName || source || severity || group.length > 0 ? 'Silence' : 'Silence everything'}
          </button>
          <button type="button" class="bare" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}
