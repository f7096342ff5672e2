'use client';

import type { ReactNode } from 'react';
import { ModelMark } from './badge.tsx';
import styles from './prose.module.css';

/** After a full line, and before one that starts no list item, tag or example. */
const LINE_BREAK_IN_SENTENCE = /(?<=.{50})\n(?=[\p{L}`'"(])/gu;

interface ProseProps {
  text: string;
  /** A model wrote it: its name, or `true` when that is not known. */
  model?: string | boolean;
  /** Its lines were broken to fit a source file, and are joined again. */
  isWrapped?: boolean;
}

/** Every explanation that the viewer shows goes through here: summaries, doc comments, notes and rules. */
export function Prose({ text, model, isWrapped }: ProseProps): ReactNode {
  const flowing = isWrapped ? text.replace(LINE_BREAK_IN_SENTENCE, ' ') : text;
  return (
    <p className={styles.prose}>
      {flowing.split(/`+([^`\n]+)`+/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
      {model && (
        <>
          {' '}
          <ModelMark model={model === true ? undefined : model} />
        </>
      )}
    </p>
  );
}
