import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ApiError } from '../api.ts';
import { figure, fullTime, relativeTime, sentence, visibleText } from '../format.ts';
import type { Live } from '../live.ts';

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

export function Notice({ tone, title, lines = [] }: { tone: Tone; title: string; lines?: string[] }) {
  return (
    <div class={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <strong>{title}</strong>
      {lines.length > 0 && <pre>{lines.map(visibleText).join('\n')}</pre>}
    </div>
  );
}

export function Failure({ error }: { error: ApiError }) {
  return <Notice tone="error" title={sentence(visibleText(error.message))} lines={error.faults} />;
}

/** Draws an answer, or says why there is none. That a service is down is said once, above the page. */
export function Loaded<T>({
  live: { data, error },
  children,
}: {
  live: Live<T>;
  children(data: T): ComponentChildren;
}) {
  const isOutage = error?.status === 0 || error?.status === 502;
  return (
    <>
      {error && !isOutage && <Failure error={error} />}
      {data !== undefined
        ? children(data)
        : (!error || isOutage) && (
            <p class="empty" aria-busy={!error}>
              {error ? 'Not known just now' : 'Loading…'}
            </p>
          )}
    </>
  );
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={fullTime(at)}>
      {relativeTime(at)}
    </time>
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
        <LogLine key={i} line={line} />
      ))}
    </ol>
  );
}

interface Choice<T extends string> {
  label: string;
  value: T;
  /** Each value's title. */
  options: Record<T, string>;
  onChange(value: NoInfer<T>): void;
}

export function Segments<T extends string>({ label, value, options, onChange }: Choice<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {(Object.entries(options) as [T, string][]).map(([option, title]) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {title}
        </button>
      ))}
    </fieldset>
  );
}

/** With `any`, the first option is to choose none. A `value` that is not on offer is shown all the same. */
export function Select({
  label,
  value = '',
  values,
  any,
  onChange,
}: {
  label: string;
  value?: string;
  values: string[];
  any?: string;
  onChange(value: string): void;
}) {
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {any && <option value="">{any}</option>}
        {[...new Set([...values, value])].filter(Boolean).map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Open for as long as it is drawn. The browser keeps the focus inside, and closes it at Escape. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void } & Children) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
