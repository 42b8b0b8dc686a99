import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiError } from '../api.ts';
import { sentence, visibleText } from '../format.ts';
import { refresh } from '../live.ts';
import { shared } from '../shared.ts';
import { Dialog } from './basics.tsx';

/** What came of an action. */
export interface Outcome {
  text: string;
  failed?: boolean;
  undo?(): Promise<Outcome>;
}

const SHOWN_MILLIS = 10_000;
const latest = shared<Outcome | undefined>(undefined);

/** A failure stays until it is dismissed. */
export function announce(outcome: Outcome): void {
  latest.set(outcome);
  if (!outcome.failed) setTimeout(() => latest.get() === outcome && latest.set(undefined), SHOWN_MILLIS);
}

interface ActionProps {
  run(): Promise<Outcome | undefined>;
  class?: string;
  /** For a button whose text does not name its object. */
  label?: string;
  children: ComponentChildren;
}

/** A button that changes something, once however often it is clicked, and says what came of it. */
export function Action({ run, label, children, ...rest }: ActionProps) {
  const [isBusy, setBusy] = useState(false);
  async function click() {
    if (isBusy) return;
    setBusy(true);
    const outcome = await run().catch((error: ApiError) => ({ text: sentence(error.message), failed: true }));
    setBusy(false);
    if (outcome) announce(outcome);
    refresh();
  }
  return (
    <button type="button" aria-label={label} aria-disabled={isBusy} onClick={click} {...rest}>
      {children}
    </button>
  );
}

interface AskProps {
  question: string;
  consequence: string;
  /** What each button of the dialog does. */
  answers: Record<string, ActionProps['run']>;
  danger?: boolean;
  children: string;
}

/** A button for what cannot be undone. It asks first, and Cancel has the focus. */
export function Ask({ question, consequence, answers, danger, children }: AskProps) {
  const [isAsking, setAsking] = useState(false);
  const dismiss = () => setAsking(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {children}
      </button>
      {isAsking && (
        <Dialog title={question} onClose={dismiss}>
          <p>{consequence}</p>
          <div class="actions">
            {Object.entries(answers).map(([title, run]) => (
              <Action key={title} class={danger ? 'danger' : undefined} run={() => run().finally(dismiss)}>
                {title}
              </Action>
            ))}
            <button type="button" class="bare" autofocus onClick={dismiss}>
              Cancel
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function CopyButton({ text, children }: { text: string; children: string }) {
  async function copy() {
    // Browsers offer the clipboard only on HTTPS and localhost, and the older command everywhere.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else {
      const fill = (copying: ClipboardEvent) => {
        copying.clipboardData!.setData('text/plain', text);
        copying.preventDefault();
      };
      document.addEventListener('copy', fill, { once: true });
      if (!document.execCommand('copy')) throw new Error('the browser does not allow copying: select the text instead');
    }
    return { text: 'Copied.' };
  }
  return <Action run={copy}>{children}</Action>;
}

export function Toast() {
  const outcome = latest.use();
  return (
    <div class="toasts" aria-live="polite">
      {outcome && (
        <div class={outcome.failed ? 'toast failed' : 'toast'}>
          <span>{visibleText(outcome.text)}</span>
          {outcome.undo && <Action run={outcome.undo}>Undo</Action>}
          <button type="button" aria-label="Dismiss" onClick={() => latest.set(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
