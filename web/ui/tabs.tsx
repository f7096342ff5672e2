'use client';

import { Tabs as Radix, ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './tabs.module.css';

interface ChoiceProps<Value extends string> {
  /** For screen readers. */
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
  options: readonly { value: Value; label: string; count?: number }[];
}

/** `children` is the panel of the chosen tab. It scrolls when the parent is a flex column of limited height. */
export function Tabs<Value extends string>({
  label,
  value,
  onChange,
  options,
  children,
}: ChoiceProps<Value> & { children: ReactNode }): ReactNode {
  return (
    <Radix.Root className={styles.tabs} value={value} onValueChange={(next) => onChange(next as Value)}>
      <Radix.List className={styles.list} aria-label={label}>
        {options.map((option) => (
          <Radix.Trigger key={option.value} value={option.value} className={styles.tab}>
            {option.label} {option.count !== undefined && <span className={styles.count}>{option.count}</span>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content key={value} value={value} className={styles.panel}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** One of a few, such as a filter or a way to show something. */
export function Segmented<Value extends string>({ label, value, onChange, options }: ChoiceProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className={styles.segments}
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value} className={styles.segment}>
          {option.label} {option.count !== undefined && <span className={styles.count}>{option.count}</span>}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
