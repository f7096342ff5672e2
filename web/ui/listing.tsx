import type { ComponentProps, ReactNode } from 'react';
import type { Actor } from '../../contracts/operation.ts';
import { useShortcut } from '../api/shortcuts.ts';
import { Panel } from '../features/map/panels/panel.tsx';
import styles from './listing.module.css';

/** A `Screen`, and beside it the `RowPanel` of its chosen row. */
export function WithPanel({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.split}>{children}</div>;
}

/** Escape closes it also while the focus is in the list. */
export function RowPanel(props: ComponentProps<typeof Panel>): ReactNode {
  useShortcut('Escape', props.onClose);
  return <Panel {...props} />;
}

/** The filters above a list. */
export function Filters({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.filters}>{children}</div>;
}

/** Holds a `Table` that drops its columns after the second when a panel leaves it little room. */
export function Narrowing({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.narrowing}>{children}</div>;
}

/** The main cell of a row: two lines of title at most, and one fainter line. */
export function Subject({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      <div className={styles.title}>{title}</div>
      <div className={`${styles.remark} truncate`}>{children}</div>
    </>
  );
}

export function Remark({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.remark}>{children}</div>;
}

/** A list with a hairline between its items. */
export function Ruled({ children }: { children: ReactNode }): ReactNode {
  return <ul className={styles.ruled}>{children}</ul>;
}

export function actorName({ kind, name }: Pick<Actor, 'kind' | 'name'>): string {
  return kind === 'agent' ? `${name} (agent)` : name;
}
