import { PanelRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useRepo, useSelection } from '../../api/view.ts';
import { CopyButton, IconButton } from '../../ui/button.tsx';
import { NodeLink, shortName } from '../../ui/links.tsx';
import { foldersAbove, ROOT } from '../explorer/folders.ts';
import { useInspector } from '../inspector/slot.tsx';
import styles from './reader.module.css';

/** With more, each would be cut to a letter. */
const MOST_CRUMBS = 4;

/** The way down to a file or folder, and what can be done with it. */
export function Header({ path, children }: { path: string; children?: ReactNode }): ReactNode {
  const repo = useRepo() ?? 'Repository';
  const { node, select } = useSelection();
  const inspector = useInspector();
  const nameOf = (each: string): string => (each === ROOT ? repo : shortName(each));
  const above = path === ROOT ? [] : [ROOT, ...foldersAbove(path)];
  const folded = above.length > MOST_CRUMBS ? above.slice(1, -1) : [];
  return (
    <div className={styles.header}>
      <nav className={styles.crumbs} aria-label="Path">
        {above
          .filter((folder) => folder === folded.at(-1) || !folded.includes(folder))
          .map((folder) => (
            <Fragment key={folder}>
              <NodeLink id={folder} className="truncate">
                {folded.includes(folder) ? '…' : nameOf(folder)}
              </NodeLink>
              <span aria-hidden>/</span>
            </Fragment>
          ))}
        <h1 className="truncate">
          <NodeLink id={path} className="">
            {nameOf(path)}
          </NodeLink>
        </h1>
        {path !== ROOT && <CopyButton text={path} label="Copy the path" />}
      </nav>
      {children}
      {!inspector.isOpen && (
        <IconButton
          icon={PanelRight}
          label="Show the inspector"
          onClick={() => {
            if (!node) select(ROOT);
            inspector.open();
          }}
        />
      )}
    </div>
  );
}
