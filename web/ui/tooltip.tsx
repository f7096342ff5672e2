'use client';

import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './overlays.module.css';

export function Tooltip({
  text,
  side,
  children,
}: {
  text: ReactNode;
  side?: Radix.TooltipContentProps['side'];
  children: ReactElement;
}): ReactNode {
  return (
    <Radix.Root>
      {/* Focus that comes back from a closed menu or dialog is no request for help. */}
      <Radix.Trigger
        asChild
        onFocus={(event) => event.currentTarget.matches(':focus-visible') || event.preventDefault()}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.tooltip} side={side} sideOffset={6} collisionPadding={8}>
          {text}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
