'use client';

import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../contracts/errors.ts';
import styles from './overlays.module.css';

interface Toast {
  text: string;
  isFailure: boolean;
}

const MOST_TOASTS = 3;
const MILLISECONDS_SHOWN = 4000;
let show: ((toast: Toast) => void) | undefined;

/** Says briefly that something is done. */
export function toast(text: string): void {
  show?.({ text, isFailure: false });
}

/** It stays until it is dismissed. */
export function toastFailure(error: unknown): void {
  show?.({ text: messageOf(error), isFailure: true });
}

export function Toasts(): ReactNode {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const dismiss = (gone: Toast): void => setToasts((all) => all.filter((each) => each !== gone));
  useEffect(() => {
    show = (added) => {
      setToasts((all) => [...all.filter(({ text }) => text !== added.text), added].slice(-MOST_TOASTS));
      if (!added.isFailure) setTimeout(dismiss, MILLISECONDS_SHOWN, added);
    };
  }, []);
  return (
    <div className={styles.toasts} aria-live="polite">
      {toasts.map((each) => (
        <div key={each.text} className={styles.toast} data-failure={each.isFailure || undefined}>
          {each.isFailure ? <CircleAlert size={16} /> : <CircleCheck size={16} />}
          <p>{each.text}</p>
          <button type="button" aria-label="Dismiss" onClick={() => dismiss(each)}>
            <X size={14} />
          </button>
        </div>
      ))}
    </div>
  );
}
