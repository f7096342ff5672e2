'use client';

import type { ReactNode } from 'react';
import { ModelMark } from './badge.tsx';
import styles from './prose.module.css';

interface ProseProps {
  text: string;
  /** A model wrote it: its name, or `true` when that is not known. */
  model?: string | boolean;
}

/** Every explanation that the viewer shows goes through here: summaries, doc comments, notes and rules. */
export function Prose({ text, model }: ProseProps): ReactNode {
  return (
    <p className={styles.prose}>
      {text.split(/`+([^`\n]+)`+/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
      {model && (
        <>
          {' '}
          <ModelMark model={model === true ? undefined : model} />
        </>
      )}
    </p>
  );
}
