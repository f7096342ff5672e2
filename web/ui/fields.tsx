'use client';

import { Switch as RadixSwitch } from 'radix-ui';
import { type ComponentProps, type ReactNode, useId } from 'react';
import styles from './fields.module.css';

interface FieldProps<Value> {
  label: string;
  isLabelHidden?: boolean;
  hint?: ReactNode;
  error?: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

type Native<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

export function TextField({
  label,
  isLabelHidden,
  hint,
  error,
  onChange,
  ...rest
}: FieldProps<string> & Native<'input'>): ReactNode {
  return (
    <Field {...{ label, isLabelHidden, hint, error }}>
      {(control) => (
        <input autoComplete="off" {...control} {...rest} onChange={({ target }) => onChange(target.value)} />
      )}
    </Field>
  );
}

/** Ctrl+Enter or Cmd+Enter submits its form. */
export function TextArea({
  label,
  isLabelHidden,
  hint,
  error,
  onChange,
  ...rest
}: FieldProps<string> & Native<'textarea'>): ReactNode {
  return (
    <Field {...{ label, isLabelHidden, hint, error }}>
      {(control) => (
        <textarea
          rows={3}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
          }
          {...control}
          {...rest}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

export function SelectField<Value extends string>({
  label,
  isLabelHidden,
  hint,
  error,
  onChange,
  options,
  ...rest
}: FieldProps<Value> & Native<'select'> & { options: readonly { value: Value; label: string }[] }): ReactNode {
  return (
    <Field {...{ label, isLabelHidden, hint, error }}>
      {(control) => (
        <select {...control} {...rest} onChange={({ target }) => onChange(target.value as Value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type ToggleProps = Pick<FieldProps<boolean>, 'value' | 'onChange'> & { label: ReactNode; disabled?: boolean };

/** For a choice in a form. */
export function Checkbox({ label, value, onChange, disabled }: ToggleProps): ReactNode {
  return (
    <label className={styles.toggle}>
      <input type="checkbox" checked={value} disabled={disabled} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

/** For a choice that takes effect at once. */
export function Switch({ label, value, onChange, disabled }: ToggleProps): ReactNode {
  return (
    <label className={styles.toggle}>
      <RadixSwitch.Root className={styles.switch} checked={value} disabled={disabled} onCheckedChange={onChange} />
      {label}
    </label>
  );
}

function Field({
  label,
  isLabelHidden,
  hint,
  error,
  children,
}: Omit<FieldProps<never>, 'value' | 'onChange'> & { children(control: object): ReactNode }): ReactNode {
  const id = useId();
  const remark = error ?? hint;
  const remarkId = remark ? `${id}-remark` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id} className={isLabelHidden ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {children({ id, className: styles.control, 'aria-invalid': Boolean(error), 'aria-describedby': remarkId })}
      {remark && (
        <p id={remarkId} className={styles.remark} role={error ? 'alert' : undefined}>
          {remark}
        </p>
      )}
    </div>
  );
}
