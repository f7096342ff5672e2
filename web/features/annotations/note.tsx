import { Bot, Check, Ellipsis, RotateCcw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AnnotationView } from '../../../contracts/operations/intent/annotations.ts';
import { useAction } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { sentenceOf, Time } from '../../ui/format.tsx';
import { NodeLink, PlaceLink, shortName } from '../../ui/links.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { Prose } from '../../ui/prose.tsx';
import { signFor } from '../live/session.ts';
import styles from './annotations.module.css';
import { colourOf } from './kinds.ts';

const DOUBTS: Partial<Record<AnnotationView['target']['state'], string>> = {
  gone: 'Its code is gone',
  unknown: 'Could not tell where it is',
};

/** One annotation, with the ways to close or reopen it. */
export function Note({ note, showsPlace }: { note: AnnotationView; showsPlace?: boolean }): ReactNode {
  const { id, type, status, text, author, target, to, lines, kind } = note;
  const repo = useRepo();
  const update = useAction('update_annotation');
  const change = async (status: 'active' | 'resolved' | 'dismissed'): Promise<void> => {
    if (await signFor(author)) update.mutate({ repo, id, status });
  };
  const doubt = DOUBTS[target.state] ?? (target.changed && 'Code edited since');
  return (
    <article className={styles.note} style={colourOf(type)} aria-label={`${sentenceOf(type)} ${id}`}>
      <div className={styles.head}>
        <strong>{sentenceOf(type)}</strong>
        {status !== 'active' && <Badge>{sentenceOf(status)}</Badge>}
        <div className={styles.actions}>
          {status === 'active' && (
            <>
              <Button
                size="small"
                variant="ghost"
                icon={Check}
                isBusy={update.isPending}
                onClick={() => change('resolved')}
              >
                Resolve
              </Button>
              <Menu align="end" trigger={<IconButton size="small" icon={Ellipsis} label="More" />}>
                <MenuItem icon={X} onSelect={() => change('dismissed')}>
                  Dismiss as wrong or outdated
                </MenuItem>
              </Menu>
            </>
          )}
          {(status === 'resolved' || status === 'dismissed') && (
            <Button
              size="small"
              variant="ghost"
              icon={RotateCcw}
              isBusy={update.isPending}
              onClick={() => change('active')}
            >
              Reopen
            </Button>
          )}
        </div>
      </div>
      <Prose text={text} />
      <div className={styles.foot}>
        {author.kind === 'agent' && (
          <Badge tone="model" icon={Bot}>
            Agent
          </Badge>
        )}
        <span>
          {author.name}, <Time at={author.at} />
        </span>
        {doubt && <Badge tone="warning">{doubt}</Badge>}
        {showsPlace && kind === 'range' && lines && (
          <PlaceLink path={lines.path} line={lines.start} end={lines.end}>
            {shortName(lines.path)}:{lines.start}
          </PlaceLink>
        )}
        {showsPlace &&
          !(kind === 'range' && lines) &&
          (target.now ? <NodeLink id={target.now.id} /> : <code>{target.named}</code>)}
        {showsPlace && to && <>to {to.now ? <NodeLink id={to.now.id} /> : <code>{to.named}</code>}</>}
      </div>
    </article>
  );
}
