'use client';

import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import styles from './overlays.module.css';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose(): void;
  /** Enter in a field, or a button of the type `submit`. */
  onSubmit?(): void;
  /** The buttons at the foot, with the main one last. */
  actions?: ReactNode;
  isWide?: boolean;
  children?: ReactNode;
}

/** It is open for as long as it is rendered. */
export function Dialog({ title, description, onClose, onSubmit, actions, isWide, children }: DialogProps): ReactNode {
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    onSubmit?.();
  };
  return (
    <Modal onClose={onClose} className={styles.dialog} isWide={isWide} holdsInput={onSubmit !== undefined}>
      <form onSubmit={submit}>
        <div>
          <Radix.Title className={styles.title}>{title}</Radix.Title>
          {description && <p className="muted">{description}</p>}
        </div>
        {children}
        {actions && <div className={styles.actions}>{actions}</div>}
      </form>
      <Button variant="ghost" size="small" icon={X} aria-label="Close" className={styles.close} onClick={onClose} />
    </Modal>
  );
}

/** A bare panel over the page, which holds the focus and gives it back. It needs a `ModalTitle`. */
export function Modal({
  onClose,
  className = '',
  isWide,
  holdsInput,
  children,
}: Pick<DialogProps, 'onClose' | 'isWide' | 'children'> & {
  className?: string;
  /** A stray click beside it then does not close it. */ holdsInput?: boolean;
}): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} />
        <Radix.Content
          className={`${styles.modal} ${className}`}
          data-wide={isWide || undefined}
          aria-describedby={undefined}
          onInteractOutside={(event) => holdsInput && event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const ModalTitle = Radix.Title;
