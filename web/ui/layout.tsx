import type { ReactNode } from 'react';
import { CopyButton } from './button.tsx';
import styles from './layout.module.css';

type Gap = 1 | 2 | 3 | 4 | 5 | 6;

interface ScreenProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen that scrolls as one column. One that fills the frame, like the map, lays itself out. */
export function Screen({ title, description, actions, children }: ScreenProps): ReactNode {
  return (
    <div className={styles.screen}>
      <header className={styles.header}>
        <div>
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </div>
  );
}

export function Section({
  title,
  count,
  actions,
  children,
}: Omit<ScreenProps, 'description'> & { count?: number }): ReactNode {
  return (
    <section className={styles.section}>
      <div className={styles.heading}>
        <h2>{title}</h2>
        {count !== undefined && <span className={styles.count}>{count.toLocaleString('en')}</span>}
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Card({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.card}>{children}</div>;
}

export function Stack({ gap = 3, children }: { gap?: Gap; children: ReactNode }): ReactNode {
  return (
    <div className={styles.stack} style={{ gap: `var(--space-${gap})` }}>
      {children}
    </div>
  );
}

export function Row({
  gap = 2,
  justify,
  wraps,
  children,
}: {
  gap?: Gap;
  justify?: 'end' | 'space-between';
  wraps?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      className={styles.row}
      style={{ gap: `var(--space-${gap})`, justifyContent: justify, flexWrap: wraps ? 'wrap' : undefined }}
    >
      {children}
    </div>
  );
}

/** Names and their values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Text to copy, such as a command or a configuration. */
export function CodeBlock({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.code}>
      <pre>{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}
