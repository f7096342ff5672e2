import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from '../../../ui/button.tsx';
import styles from './panels.module.css';

interface PanelProps {
  label: string;
  title?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** It takes the focus when it opens, and gives it back. */
export function Panel({ label, title = label, onClose, children }: PanelProps): ReactNode {
  const own = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    own.current!.focus();
    return () => void (document.activeElement === document.body && opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <aside
      ref={own}
      className={styles.panel}
      aria-label={label}
      tabIndex={-1}
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.defaultPrevented) return;
        event.preventDefault();
        onClose();
      }}
    >
      <header>
        <h2>{title}</h2>
        <IconButton size="small" icon={X} label="Close the panel" onClick={onClose} />
      </header>
      <div className={styles.body} tabIndex={0}>
        {children}
      </div>
    </aside>
  );
}
