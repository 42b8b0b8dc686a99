import type { Page, Recorded, Timeline } from '@logbuddy/rules/answers';
import { useMemo } from 'preact/hooks';
import { api, type ListedSilence } from '../api.ts';
import { shortTime, sum, visibleText } from '../format.ts';
import { useLive } from '../live.ts';
import { Link } from '../route.tsx';
import { Action, type Outcome } from './actions.tsx';
import { Badge, Pairs, Time, type Tone } from './basics.tsx';
import { Chart } from './chart.tsx';

const HOUR = 3_600_000;
/** From the bottom of a bar. */
const STACK = ['critical', 'error', 'warning', 'info', 'report', 'resolved'];

export const useSilences = () => useLive<Page<ListedSilence>>('api/v1/silences');

const toneOf = ({ status, severity }: Recorded): Tone =>
  status === 'firing' ? severity : status === 'resolved' ? 'good' : 'plain';

export function StatusBadge({ notification }: { notification: Recorded }) {
  const { status, severity } = notification;
  return <Badge tone={toneOf(notification)}>{status === 'firing' ? severity : status}</Badge>;
}

export async function endSilence(id: string): Promise<Outcome> {
  await api(`api/v1/silences/${id}`, { method: 'DELETE' });
  return { text: 'The silence has ended.' };
}

export const silencedText = (text: string, warning?: string): string =>
  warning ? `The silence is set, but covers nothing: ${warning}.` : text;

/** The silence's pattern that matches only this text. A star from a log line must not become a wildcard. */
const asPattern = (text: string) => text.trim().replace(/\*{3}|\*/g, (stars) => (stars === '*' ? '\\*' : stars));

async function silenceForAnHour({ alertName, dataSource, group }: Recorded): Promise<Outcome> {
  const endsAt = new Date(Date.now() + HOUR).toISOString();
  const literal = Object.fromEntries(Object.entries(group).map(([name, value]) => [name, asPattern(value)]));
  const body = {
    alertName: asPattern(alertName),
    dataSource: asPattern(dataSource),
    group: literal,
    endsAt,
    comment: 'From the console',
  };
  // The button is about to go, and with it the keyboard's place in the list.
  document.activeElement?.closest('li')?.querySelector<HTMLElement>('.row-link')?.focus({ preventScroll: true });
  const { id, warning } = await api<ListedSilence>('api/v1/silences', { method: 'POST', body });
  const scope = Object.keys(group).length > 0 ? ' for this group' : '';
  return {
    text: silencedText(`${alertName} is silenced${scope} until ${shortTime(endsAt)}.`, warning),
    undo: () => endSilence(id),
  };
}

/** Silences this notification's alert and group, or says that they are. */
export function SilenceButton({ notification, silences }: { notification: Recorded; silences: ListedSilence[] }) {
  const { alertName, dataSource, group } = notification;
  const covering = silences.find(
    (silence) =>
      silence.active &&
      (silence.alertName ?? alertName) === alertName &&
      (silence.dataSource ?? dataSource) === dataSource &&
      Object.entries(silence.group ?? {}).every(([name, value]) => asPattern(group[name] ?? '') === value),
  );
  if (!covering) return <Action run={() => silenceForAnHour(notification)}>Silence 1h</Action>;
  return (
    <Link class="quiet" to={{ page: 'silences' }}>
      Silenced{covering.endsAt && !covering.weekly && ` until ${shortTime(covering.endsAt)}`}
    </Link>
  );
}

/** A JSON line begins with its time, which would fill a preview. */
function gistOf(line: string): string {
  try {
    const { message, msg } = JSON.parse(line);
    return [message, msg].find((text) => text && typeof text === 'string') ?? line;
  } catch {
    return line;
  }
}

interface ListProps {
  items: Recorded[];
  silences?: ListedSilence[];
}

/** Without `silences`, the notifications are a back-test's: they have no page, and there is nothing to silence. */
export function NotificationList({ items, silences }: ListProps) {
  // Each of a page's answers draws the page again. The rows follow only their own, and the clock for "5s ago".
  const tick = Math.floor(Date.now() / 5000);
  return useMemo(() => <Rows items={items} silences={silences} />, [items, JSON.stringify(silences), tick]);
}

function Rows({ items, silences }: ListProps) {
  return (
    <ul class="rows">
      {items.map((item) => {
        const line = item.data.at(-1)?.logs.at(-1);
        return (
          <li key={item.id} class="notification">
            <StatusBadge notification={item} />
            <div class="body">
              <div class="line">
                {silences ? (
                  <Link class="row-link" to={{ notification: item.id }}>
                    {item.alertName}
                  </Link>
                ) : (
                  <strong>{item.alertName}</strong>
                )}
                <span class="muted">{item.dataSource}</span>
                <Pairs pairs={item.group} />
                {item.silenced && <Badge>held by a silence</Badge>}
                {item.backfill && <Badge>backfill</Badge>}
              </div>
              <p class="summary">{visibleText(item.summary)}</p>
              {line && <code class="preview">{visibleText(gistOf(line).slice(0, 300))}</code>}
            </div>
            <div class="side">
              {silences ? <Time at={item.timestamp} /> : <span class="muted">{shortTime(item.timestamp, true)}</span>}
              {silences && item.status === 'firing' && <SilenceButton notification={item} silences={silences} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function TimelineChart({
  timeline,
  ...rest
}: {
  timeline: Timeline;
  picked?: string;
  onPick(from: string, to: string): void;
}) {
  const series = STACK.map((name) => ({ name, counts: timeline.counts[name]! }));
  return (
    <div class="padded">
      <Chart label="Timeline" noun="notification" axis={timeline} series={series} tall {...rest} />
      <ul class="legend">
        {series.map(
          ({ name, counts }) =>
            sum(counts) > 0 && (
              <li key={name}>
                <i class={name} /> {name} <b>{sum(counts).toLocaleString('en')}</b>
              </li>
            ),
        )}
      </ul>
    </div>
  );
}
