import dynamic from 'next/dynamic';
import { usePathname } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { type ReactNode, useRef } from 'react';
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
  const own = useRef<HTMLElement>(null);
  const left = useRef<HTMLElement>(null);
  const hasFocus = (): boolean => own.current!.contains(document.activeElement);
  const leave = (): void => (left.current?.isConnected ? left.current : document.querySelector('main')!).focus();
  const close = (): void => {
    if (hasFocus()) leave();
    onClose();
  };
  useShortcut('Escape', close);
  // With Tab alone, the whole screen lies between a selection and its inspector.
  useShortcut('i', () => {
    if (hasFocus()) return leave();
    left.current = document.activeElement as HTMLElement;
    own.current!.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
  });
  return (
    <aside ref={own} aria-keyshortcuts="i" className={styles.inspector} aria-label="Inspector">
      <Inspector id={id} onClose={close} />
    </aside>
  );
}
