import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './map.module.css';

/** What the map leaves out or could not tell. */
export function Notes({ notes, children }: { notes: readonly string[]; children?: ReactNode }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <div className={styles.strip} role="status">
      <Info size={13} />
      <span className={styles.says}>{notes.join(' ')}</span>
      {children}
    </div>
  );
}
