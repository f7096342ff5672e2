'use client';

import { type ReactNode, useState } from 'react';
import { LensMark } from '../features/lens/lens-mark.tsx';
import { useReworded } from '../features/lens/use-reworded.ts';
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

/** Every explanation that the viewer shows goes through here, and so through the lens: summaries, notes and rules. */
export function Prose({ text, model, isWrapped }: ProseProps): ReactNode {
  const original = isWrapped ? text.replace(LINE_BREAK_IN_SENTENCE, ' ') : text;
  const { ref, rewording, isWaiting, refusal } = useReworded(original);
  const [dismissed, setDismissed] = useState<string>();
  const shown = rewording?.text === dismissed ? undefined : rewording;
  return (
    <p ref={ref} className={styles.prose} aria-busy={isWaiting || undefined}>
      {shown ? withPoints(shown.text) : withCode(original)}
      {model && shown?.source !== 'model' && (
        <>
          {' '}
          <ModelMark model={model === true ? undefined : model} />
        </>
      )}
      {(rewording || refusal) && (
        <>
          {' '}
          <LensMark {...{ rewording, refusal }} showsOriginal={!shown} onToggle={() => setDismissed(shown?.text)} />
        </>
      )}
    </p>
  );
}

/** For words that no lens may change, such as a text that is about to be approved. */
export function ExactProse({ text }: { text: string }): ReactNode {
  return <p className={styles.prose}>{withCode(text)}</p>;
}

function withPoints(text: string): ReactNode {
  const [first, ...points] = text.split(/(?:^|\n)- /);
  return [
    ...withCode(first!),
    ...points.map((point, index) => (
      <span key={`point ${index}`} className={styles.point}>
        {withCode(point)}
      </span>
    )),
  ];
}

function withCode(text: string): ReactNode[] {
  return text.split(/`+([^`\n]+)`+/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
