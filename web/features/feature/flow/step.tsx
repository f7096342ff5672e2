import type { CSSProperties, ReactNode } from 'react';
import { qualifiedNameOfId } from '../../../../contracts/graph.ts';
import { NodeLink, PlaceLink, shortName } from '../../../ui/links.tsx';
import styles from './flow.module.css';

/** Past this, indentation would take the room of the names. */
const DEEPEST = 6;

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
  return (
    <NodeLink id={id} className={styles.link}>
      <Name id={id} />
    </NodeLink>
  );
}

/** Of `Class.method`, the class gives way first, since the steps of a chain often share it. */
export function Name({ id }: { id: string }): ReactNode {
  const name = shortName(id);
  const cut = qualifiedNameOfId(id) ? name.lastIndexOf('.') + 1 : 0;
  return (
    <span className={styles.name} title={id}>
      {cut > 0 && <span className={`${styles.owner} truncate`}>{name.slice(0, cut)}</span>}
      <span className={`${styles.member} truncate`}>{name.slice(cut)}</span>
    </span>
  );
}

export function StepRemarks({ texts }: { texts: (string | false | 0 | undefined)[] }): ReactNode {
  const text = texts.filter(Boolean).join(' · ');
  return text && <p className={styles.remark}>{text}</p>;
}
