import type { CSSProperties, ReactNode } from 'react';
import { NodeLink, PlaceLink, shortName } from '../../../ui/links.tsx';
import { useMapLight } from '../../map/lights.ts';
import styles from './flow.module.css';

/** Past this, indentation would take the room of the names. */
const DEEPEST = 6;
const MOST_LIT = 1000;

export const VERBS = { calls: undefined, passes: 'passed as a value', override: 'may run in its place' };

interface StepProps {
  /** As on the map. What has no code has none. */
  number?: number;
  depth: number;
  title: ReactNode;
  path?: string;
  line?: number;
  children?: ReactNode;
}

export function Step({ number, depth, title, path, line, children }: StepProps): ReactNode {
  return (
    <li className={styles.step} style={{ '--depth': Math.min(depth, DEEPEST) } as CSSProperties}>
      <span className={styles.number} data-absent={number === undefined || undefined}>
        {number}
      </span>
      <div className={styles.body}>
        <div className={styles.line}>
          {title}
          {path && (
            <PlaceLink path={path} line={line} className={`${styles.place} truncate`}>
              {shortName(path)}:{line}
            </PlaceLink>
          )}
        </div>
        {children}
      </div>
    </li>
  );
}

export function StepName({ id }: { id: string }): ReactNode {
  return <NodeLink id={id} className={`${styles.name} truncate`} />;
}

export function StepRemarks({ texts }: { texts: (string | false | 0 | undefined)[] }): ReactNode {
  const text = texts.filter(Boolean).join(' · ');
  return text && <p className={styles.remark}>{text}</p>;
}

export function useLitSteps(ids: readonly string[]): void {
  useMapLight(ids.length > 0 ? { ids: ids.slice(0, MOST_LIT) } : undefined);
}
