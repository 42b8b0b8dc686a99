// Everything that changes something goes through `useAction`, which runs it once and says what came of it.
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ApiError } from '../api.ts';
import { sentence, visibleText } from '../format.ts';
import { beginAction, isGuarded } from '../input-guard.ts';
import { refresh } from '../live.ts';
import { type Role, useRole } from '../session.ts';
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
function announce(outcome: Outcome): void {
  latest.set(outcome);
  if (!outcome.failed) setTimeout(() => latest.get() === outcome && latest.set(undefined), SHOWN_MILLIS);
}

type Run = () => Promise<Outcome | undefined>;

/** True inside a row that has left its list, where there is nothing to act on any more. */
export const ActionsHidden = createContext(false);

/**
 * `start` does nothing while the action runs or the page has yet to show its result, nor just after any other action.
 * `attributes` go on its button. A failure goes to `onFailure`, or else to the toast.
 */
export function useAction(run: Run, onFailure?: (error: ApiError) => void) {
  const [isBusy, setBusy] = useState(false);
  const isBlocked = isGuarded.use() || isBusy;
  async function start(): Promise<void> {
    if (isBusy || !beginAction()) return;
    setBusy(true);
    const outcome = await run().catch((error: ApiError) =>
      onFailure ? onFailure(error) : { text: sentence(error.message), failed: true },
    );
    if (outcome) announce(outcome);
    await refresh();
    setBusy(false);
  }
  return { start, attributes: { 'data-action': true, 'aria-disabled': isBlocked, 'aria-busy': isBusy } };
}

interface ActionProps {
  run: Run;
  /** The least role that may do it. Others get no button. */
  needs: Role;
  /** The button stays in its place, and does nothing. */
  isDone?: boolean;
  class?: string;
  /** For a button whose text does not name its object. */
  label?: string;
  children: ComponentChildren;
}

function ActionButton({ run, isDone, label, children, class: className }: ActionProps) {
  const { start, attributes } = useAction(run);
  const button = useRef<HTMLButtonElement>(null);
  // When the button goes, the keyboard's focus stays in its row or card.
  useLayoutEffect(() => {
    const element = button.current!;
    return () => {
      if (document.activeElement !== element) return;
      const around = element.closest<HTMLElement>('[tabindex="-1"]') ?? document.querySelector('main');
      const link = around?.matches('li') ? around.querySelector<HTMLElement>('.row-link') : undefined;
      (link ?? around)?.focus({ preventScroll: true });
    };
  }, []);
  const state = isDone ? { class: 'done', 'aria-disabled': true } : { class: className, onClick: start };
  return (
    <button type="button" ref={button} aria-label={label} {...attributes} {...state}>
      {children}
    </button>
  );
}

function useOffered(needs: Role): boolean {
  const isHidden = useContext(ActionsHidden);
  return useRole(needs) && !isHidden;
}

/** A button that changes something. */
export function Action(props: ActionProps) {
  return useOffered(props.needs) && <ActionButton {...props} />;
}

interface AskProps {
  question: string;
  consequence: string;
  /** What each button of the dialog does. */
  answers: Record<string, Run>;
  needs: Role;
  danger?: boolean;
  children: string;
}

/** A button for what cannot be undone. It asks first, and Cancel has the focus. */
export function Ask({ question, consequence, answers, needs, danger, children }: AskProps) {
  const [isAsking, setAsking] = useState(false);
  const dismiss = () => setAsking(false);
  if (!useOffered(needs)) return null;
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
              <Action
                key={title}
                needs={needs}
                class={danger ? 'danger' : undefined}
                run={() => run().finally(dismiss)}
              >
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
  return (
    <Action needs="read" run={copy}>
      {children}
    </Action>
  );
}

export function Toast() {
  const outcome = latest.use();
  return (
    <div class="toasts" aria-live="polite">
      {outcome && (
        <div class={outcome.failed ? 'toast failed' : 'toast'}>
          <span>{visibleText(outcome.text)}</span>
          {outcome.undo && (
            <Action needs="respond" run={outcome.undo}>
              Undo
            </Action>
          )}
          <button type="button" aria-label="Dismiss" onClick={() => latest.set(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
