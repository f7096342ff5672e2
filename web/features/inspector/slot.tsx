import dynamic from 'next/dynamic';
import { usePathname } from 'next/navigation';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useShortcut } from '../../api/shortcuts.ts';
import { READER, useSelection } from '../../api/view.ts';
import { isSetting } from '../frame/screens.ts';
import styles from './inspector.module.css';

const Inspector = dynamic(async () => (await import('./inspector.tsx')).Inspector, { loading: () => null });

export function InspectorSlot(): ReactNode {
  const { node } = useSelection();
  const { isOpen, close } = useInspector();
  return isOpen && <Panel id={node!} onClose={close} />;
}

/** Closing it ends the selection, except in the reader, which would lose its file. */
export function useInspector(): { isOpen: boolean; open(): void; close(): void } {
  const screen = usePathname();
  const { node, select } = useSelection();
  const [state, setState] = useQueryState('inspector', { history: 'replace' });
  return {
    isOpen: node !== undefined && state !== 'closed' && !isSetting(screen),
    open: () => void setState(null),
    close: () => void (screen === READER ? setState('closed') : select(undefined)),
  };
}

function Panel({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const close = (): void => {
    if (document.activeElement?.closest('aside')) document.querySelector('main')!.focus();
    onClose();
  };
  useShortcut('Escape', close);
  return (
    <aside className={styles.inspector} aria-label="Inspector">
      <Inspector id={id} onClose={close} />
    </aside>
  );
}
