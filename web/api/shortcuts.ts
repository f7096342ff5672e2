import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input, textarea, select, [contenteditable], [role=dialog], [role=menu]';

/** A plain key that works anywhere, except while typing or in a dialog or menu. */
export function useShortcut(key: string, act: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || event.defaultPrevented || event.metaKey || event.ctrlKey) return;
    if ((event.target as Element).closest(TAKES_KEYS)) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
