import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { NodeIcon } from '../../ui/node-icon.tsx';
import styles from './map.module.css';

export interface Crumb {
  id: string;
  name: string;
  type?: string;
  onOpen(): void;
}

/** The crumbs after `current` are the selection that is carried along. */
export function Breadcrumb({ crumbs, current }: { crumbs: readonly Crumb[]; current: number }): ReactNode {
  return (
    <nav className={styles.crumbs} aria-label="Breadcrumb">
      <ol>
        {crumbs.map(({ id, name, type, onOpen }, at) => (
          <li key={id} data-carried={at > current || undefined}>
            {at > 0 && <ChevronRight size={13} className="muted" />}
            <button type="button" title={name} aria-current={at === current ? 'location' : undefined} onClick={onOpen}>
              {type && <NodeIcon type={type} size={13} />}
              <span className="truncate">{name}</span>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
