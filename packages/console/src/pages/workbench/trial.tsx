import { useRef, useState } from 'preact/hooks';
import { type ApiError, api } from '../../api.ts';

/** A POST that changes nothing. Only the answer to the latest counts. */
export function useTrial<T>(path: string) {
  const [state, setState] = useState<{ data?: T; error?: ApiError; isBusy?: boolean }>({});
  const latest = useRef<object>(null);
  async function run(body: object): Promise<void> {
    latest.current = body;
    setState((before) => ({ ...before, isBusy: true }));
    const outcome = await api<T>(path, { method: 'POST', body }).then(
      (data) => ({ data }),
      (error) => ({ error }),
    );
    if (latest.current === body) setState(outcome);
  }
  return { ...state, run };
}

interface EditorProps {
  label: string;
  value: string;
  rows: number;
  placeholder?: string;
  onChange(value: string): void;
}

/** A field for several lines of text. Ctrl+Enter submits its form. */
export function Editor({ label, onChange, ...rest }: EditorProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <textarea
        aria-label={label}
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form!.requestSubmit()
        }
        {...rest}
      />
    </label>
  );
}
