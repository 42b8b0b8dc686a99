import type { AlertNames } from '@logbuddy/rules/answers';
import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';
import { queryOf } from '../api.ts';
import { useLive } from '../live.ts';
import { type PageProps, sourceNames } from '../page.ts';

/** A browser is slow to lay out thousands of suggestions. */
const MOST_SUGGESTED = 50;

export const SEVERITIES = ['critical', 'error', 'warning', 'info'];

export const submitting = (action: () => unknown) => (submission: SubmitEvent) => {
  submission.preventDefault();
  action();
};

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

function Labelled({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface SelectProps {
  label: string;
  /** One that is not on offer is shown all the same. */
  value?: string;
  /** The values, or each value's title. */
  values: string[] | Record<string, string>;
  /** The title of a first option, which chooses none. */
  any?: string;
  onChange(value: string): void;
}

export function Select({ label, value = '', values, any, onChange }: SelectProps) {
  const titles = new Map(Array.isArray(values) ? values.map((one) => [one, one]) : Object.entries(values));
  if (value && !titles.has(value)) titles.set(value, value);
  return (
    <Labelled label={label}>
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {any && <option value="">{any}</option>}
        {[...titles].map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

export function SourceSelect({
  status,
  ...select
}: Pick<PageProps, 'status'> & Pick<SelectProps, 'value' | 'onChange'>) {
  return <Select label="Source" any="All sources" values={sourceNames(status)} {...select} />;
}

interface FieldProps {
  label: string;
  value?: string;
  type?: 'text' | 'search' | 'time' | 'datetime-local';
  placeholder?: string;
  required?: boolean;
  maxLength?: number;
  list?: string;
  onFocus?(): void;
  /** Called at every keystroke. */
  onInput?(value: string): void;
  /** Called when the user has finished: at Enter, on leaving the field, or on picking a value. */
  onChange?(value: string): void;
}

export function Field({ label, value = '', onInput, onChange, ...input }: FieldProps) {
  // The page is drawn again every few seconds, which must not undo what is being typed.
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  return (
    <Labelled label={label}>
      <input
        {...(input as { type: 'text' })}
        autocapitalize="off"
        spellcheck={false}
        value={typed?.over === value ? typed.text : value}
        onInput={({ currentTarget }) => {
          if (onChange) setTyped({ text: currentTarget.value, over: value });
          onInput?.(currentTarget.value);
        }}
        onChange={({ currentTarget }) => {
          setTyped(undefined);
          onChange?.(currentTarget.value);
        }}
      />
    </Labelled>
  );
}

/** A field for an alert's name. A config may have thousands, so it suggests those that fit what is typed. */
export function AlertField({ source, ...field }: { source?: string } & Omit<FieldProps, 'label'>) {
  const [typed, setTyped] = useState<string>();
  const path = typed === undefined ? undefined : `api/v1/catalogue/names${queryOf({ source })}`;
  const names = useLive<AlertNames>(path, { once: true }).data?.alertNames ?? [];
  const fitting = names.filter((one) => one.toLowerCase().includes(typed!.toLowerCase()));
  const id = useId();
  function onInput(text: string) {
    setTyped(text);
    field.onInput?.(text);
  }
  return (
    <>
      <Field
        {...field}
        label="Alert"
        placeholder="All alerts"
        list={id}
        onFocus={() => setTyped('')}
        onInput={onInput}
      />
      <datalist id={id}>
        {fitting.slice(0, MOST_SUGGESTED).map((one) => (
          <option key={one} value={one} />
        ))}
      </datalist>
    </>
  );
}
