import type { Covering, Recorded } from '@logbuddy/rules/answers';
import { visibleText } from '../format.ts';
import { Link } from '../route.tsx';
import { Badge, Pairs, Time, type Tone } from './basics.tsx';
import { SilenceButton } from './silencing.tsx';

const toneOf = ({ status, severity }: Recorded): Tone =>
  status === 'firing' ? severity : status === 'resolved' ? 'good' : 'plain';

export function StatusBadge({ notification }: { notification: Recorded }) {
  const { status, severity } = notification;
  return <Badge tone={toneOf(notification)}>{status === 'firing' ? severity : status}</Badge>;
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

/** The content of a list's row. A back-test's notification is a `trial`: it has no page, and cannot be silenced. */
export function NotificationRow({ item, trial }: { item: Recorded & Covering; trial?: boolean }) {
  const line = item.data.at(-1)?.logs.at(-1);
  return (
    <>
      <StatusBadge notification={item} />
      <div class="body">
        <div class="line">
          {trial ? (
            <strong>{item.alertName}</strong>
          ) : (
            <Link class="row-link" to={{ notification: item.id }}>
              {item.alertName}
            </Link>
          )}
          <span class="muted">{item.dataSource}</span>
          <Pairs pairs={item.group} />
          {item.silenced && <Badge>held by a silence</Badge>}
          {item.inhibited && <Badge>inhibited</Badge>}
          {item.backfill && <Badge>from old lines</Badge>}
        </div>
        <p class="summary">{visibleText(item.summary)}</p>
        {line && <code class="preview">{visibleText(gistOf(line).slice(0, 300))}</code>}
      </div>
      <div class="side">
        <Time at={item.timestamp} />
        {!trial && item.status === 'firing' && <SilenceButton subject={item} />}
      </div>
    </>
  );
}
