import { type LucideIcon, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './badge.module.css';

export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger' | 'model';

export function Badge({
  tone = 'neutral',
  icon: Icon,
  title,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`${styles.badge} ${styles.toned}`} data-tone={tone} title={title}>
      {Icon && <Icon size={11} />}
      {children}
    </span>
  );
}

/** Goes beside anything that a model wrote. */
export function ModelMark({ model }: { model?: string }): ReactNode {
  return (
    <Badge tone="model" icon={Sparkles} title={`Written by ${model ?? 'a model'}. It may be wrong.`}>
      By a model
    </Badge>
  );
}

/** Colour alone says nothing, so words go beside it. */
export function Dot({ tone }: { tone: Tone }): ReactNode {
  return <span className={`${styles.dot} ${styles.toned}`} data-tone={tone} />;
}

export function Key({ children }: { children: ReactNode }): ReactNode {
  return <kbd className={styles.key}>{children}</kbd>;
}
