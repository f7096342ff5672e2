'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ComponentProps, CSSProperties, MouseEvent, ReactNode } from 'react';
import { packageNameOfId, pathOfId, qualifiedNameOfId } from '../../contracts/graph.ts';
import { READER, type Target, useAddress, useGoTo, useSelection } from '../api/view.ts';
import { capitalised } from './format.tsx';
import styles from './links.module.css';
import { NodeIcon } from './node-icon.tsx';

type AnchorProps = Omit<ComponentProps<'a'>, 'href' | 'id' | 'target'>;

/** Selects a node on the current screen, which opens it in the inspector. */
export function NodeLink({ id, repo, children, ...rest }: AnchorProps & { id: string; repo?: string }): ReactNode {
  return (
    <ViewLink target={{ node: id, repo }} title={id} className={styles.code} {...rest}>
      {children ?? shortName(id)}
    </ViewLink>
  );
}

/** Opens `path:line` in the reader. */
export function PlaceLink({
  path,
  line,
  end,
  repo,
  children,
  ...rest
}: AnchorProps & { path: string; line?: number; end?: number; repo?: string }): ReactNode {
  const lines = line && (end && end !== line ? `${line}-${end}` : `${line}`);
  const place = lines ? `${path}:${lines}` : path;
  return (
    <ViewLink
      target={{ screen: READER, node: path, line: lines || undefined, repo }}
      title={place}
      className={styles.code}
      {...rest}
    >
      {children ?? place}
    </ViewLink>
  );
}

/** A real link to any view, so it can be copied or opened in another tab. */
export function ViewLink({ target, onClick, ...rest }: AnchorProps & { target: Target }): ReactNode {
  const screen = usePathname();
  const { select } = useSelection();
  const goTo = useGoTo();
  const href = useAddress()(target);
  const follow = (event: MouseEvent<HTMLAnchorElement>): void => {
    onClick?.(event);
    if (!isPlainClick(event)) return;
    // Within a screen the router need not ask the server for anything.
    if (target.node && !target.repo && !target.keys && (target.screen ?? screen) === screen)
      select(target.node, target.line);
    else if (!event.defaultPrevented) void goTo(target, { scroll: false });
    event.preventDefault();
  };
  return <Link href={href} prefetch={false} scroll={false} onClick={follow} {...rest} />;
}

/** Any other is the browser's, which opens a tab or a window. */
export function isPlainClick({ metaKey, ctrlKey, shiftKey, altKey }: MouseEvent): boolean {
  return !(metaKey || ctrlKey || shiftKey || altKey);
}

interface NodeRowProps {
  /** Without a type it has no icon. */
  node: { id: string; type?: string; name?: string };
  label?: string;
  /** Indents it. */
  depth?: number;
  repo?: string;
  /** In place of the name of its file. */
  detail?: ReactNode;
  /** Shown under the name. */
  children?: ReactNode;
}

/** An item of a `ul` of nodes. */
export function NodeRow({
  node: { id, type, name },
  label,
  depth = 0,
  repo,
  detail,
  children,
}: NodeRowProps): ReactNode {
  const symbol = qualifiedNameOfId(id);
  const folders = pathOfId(id).split('/');
  const place = symbol ? folders.at(-1) : (type === 'File' || type === 'Directory') && folders.slice(0, -1).join('/');
  return (
    <li className={styles.row} style={{ '--depth': depth } as CSSProperties}>
      <div className={styles.line}>
        <NodeLink id={id} repo={repo} className={styles.name}>
          {type && <NodeIcon type={type} />}
          <span className="truncate">{label ?? symbol ?? ((type !== 'Package' && name) || shortName(id))}</span>
        </NodeLink>
        <span className={`${styles.detail} truncate`}>{detail ?? place}</span>
      </div>
      {children && <div className={styles.below}>{children}</div>}
    </li>
  );
}

/** `Class.method` of a symbol, the last part of a path, and a package as it is imported. */
export function shortName(id: string): string {
  return packageNameOfId(id)?.replace(/^[^:]*:/, '') ?? qualifiedNameOfId(id) ?? id.slice(id.lastIndexOf('/') + 1);
}

/** `npm package`, for the id of one. */
export function packageKindOf(id: string): string {
  const ecosystem = packageNameOfId(id)!.split(':', 1)[0]!;
  return `${ecosystem === 'npm' ? ecosystem : capitalised(ecosystem)} package`;
}
