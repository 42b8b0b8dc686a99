import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ApiError } from '../api.ts';
import { figure, fullTime, relativeTime, sentence, shortTime, visibleText } from '../format.ts';
import type { Live } from '../live.ts';
import { Link } from '../route.tsx';

type Children = { children?: ComponentChildren };
export type Tone = 'good' | 'info' | 'warning' | 'error' | 'critical' | 'plain';

/** A longer line starts folded. */
const FOLDED = { characters: 600, lines: 8 };

export function Badge({ tone = 'plain', children }: { tone?: Tone } & Children) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Heading({ title, hint, children }: { title: string; hint?: ComponentChildren } & Children) {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {hint && <p class="muted">{hint}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ComponentChildren } & Children) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="actions">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string } & Children) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Notice({
  tone,
  title,
  lines = [],
  children,
}: { tone: Tone; title: string; lines?: string[] } & Children) {
  return (
    <div class={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <strong>{title}</strong>
      {lines.length > 0 && <pre>{lines.map(visibleText).join('\n')}</pre>}
      {children}
    </div>
  );
}

export function Failure({ error }: { error: ApiError }) {
  return <Notice tone="error" title={sentence(visibleText(error.message))} lines={error.faults} />;
}

/**
 * Draws an answer, or says why there is none. During an outage an earlier answer stays, and only the page's banner
 * reports the outage.
 */
export function Loaded<T>({ live, children }: { live: Live<T>; children(data: T): ComponentChildren }) {
  const { data, error, isStale = false } = live;
  const isOutage = error?.status === 0 || error?.status === 502;
  return (
    <div class="loaded" aria-busy={isStale && data !== undefined}>
      {error && (!isOutage || data === undefined) && <Failure error={error} />}
      {data !== undefined ? children(data) : !error && <p class="empty">Loading…</p>}
    </div>
  );
}

export function NotInHistory({ noun }: { noun: string }) {
  return (
    <div class="card">
      <Empty title={`This ${noun} is not in history`}>
        It may be older than <code>historyMillis</code>, or the link may be cut short. See the{' '}
        <Link to={{}}>open incidents</Link>.
      </Empty>
    </div>
  );
}

export function Time({ at }: { at: string }) {
  // The tooltip is made when it is wanted, as formatting times is most of the cost of drawing a list.
  const describe = (pointer: PointerEvent) => {
    (pointer.currentTarget as HTMLElement).title = `${fullTime(at)}, ${relativeTime(at)}`;
  };
  return (
    <time dateTime={at} onPointerEnter={describe}>
      {shortTime(at, true)}
    </time>
  );
}

/** Names and their values. One with no value is left out. */
export function FactList({ facts, mono }: { facts: [string, ComponentChildren][]; mono?: boolean }) {
  return (
    <dl class={mono ? 'facts mono' : 'facts'}>
      {facts.map(
        ([name, fact], i) =>
          fact !== undefined &&
          fact !== false && (
            <div key={i}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Pairs({ pairs }: { pairs: Record<string, string> }) {
  return (
    <>
      {Object.entries(pairs).map(([name, value]) => (
        <span class="pair" key={name} title={visibleText(`${name}=${value.slice(0, 1000)}`)}>
          <span class="muted">{name}=</span>
          <bdi>{visibleText(value.slice(0, 200)) || '""'}</bdi>
        </span>
      ))}
    </>
  );
}

function LogLine({ line }: { line: string }) {
  const [isOpen, setOpen] = useState(false);
  const start = line.slice(0, FOLDED.characters).split('\n', FOLDED.lines).join('\n');
  return (
    <li>
      <code>{visibleText(isOpen ? line : start)}</code>
      {start !== line && (
        <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : `Show all ${figure(line.length)} characters`}
        </button>
      )}
    </li>
  );
}

export function LogLines({ lines }: { lines: string[] }) {
  return (
    <ol class="logs">
      {lines.map((line, i) => (
        <LogLine key={`${i} ${line.length}`} line={line} />
      ))}
    </ol>
  );
}

/** Open for as long as it is drawn. The browser keeps the focus inside, and closes it at Escape. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void } & Children) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    return () => void setTimeout(() => (opener?.isConnected ? opener : document.querySelector('main'))?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
