import { FileText, ThumbsDown, ThumbsUp, Undo2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Idea } from '../../../contracts/operations/ideas/ideas.ts';
import { type Input, useAction, usePages } from '../../api/operations.ts';
import { Badge, ModelMark } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { capitalised, counted } from '../../ui/format.tsx';
import { PlaceLink, shortName } from '../../ui/links.tsx';
import { More } from '../../ui/paging.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useMayWrite } from '../feature/rights.ts';
import styles from './across.module.css';
import { spotKey } from './parts.tsx';

export const PAGE_BYTES = 40_000;

export function IdeaList({ label, ideas }: { label: string; ideas: readonly Idea[] }): ReactNode {
  return (
    <ul className={styles.list} aria-label={label}>
      {ideas.map((idea) => (
        <IdeaRow key={idea.id} idea={idea} />
      ))}
    </ul>
  );
}

export function TurnedDown({ input }: { input: Input<'list_ideas'> }): ReactNode {
  const query = usePages('list_ideas', { ...input, turned_down: true, budget: PAGE_BYTES });
  return (
    <Loaded query={query}>
      {({ pages }) =>
        pages[0]!.page.total > 0 ? (
          <>
            <IdeaList label="Turned down" ideas={pages.flatMap(({ ideas }) => ideas)} />
            <More query={query} />
          </>
        ) : (
          <Empty title="Nothing is turned down">What you turn down waits here, and is not proposed again.</Empty>
        )
      }
    </Loaded>
  );
}

function IdeaRow({ idea }: { idea: Idea }): ReactNode {
  const { id, kind, title, text, model, status, reason, nodes, other_nodes, plans } = idea;
  const mayWrite = useMayWrite();
  const { mutate, isPending } = useAction('rate_idea');
  const rating = (value: Input<'rate_idea'>['rating']): object => ({
    size: 'small',
    disabled: isPending,
    onClick: () => mutate({ id, rating: value }),
  });
  const isLiked = status === 'liked';
  const isTurnedDown = !isLiked && status !== 'open';
  return (
    <li className={styles.entry}>
      <div className={styles.heading}>
        <h3>{title}</h3>
        {kind === 'pattern' && <Badge>Pattern</Badge>}
        {status !== 'open' && <Badge tone={isLiked ? 'good' : 'neutral'}>{capitalised(status)}</Badge>}
        <ModelMark model={model} />
        {mayWrite && (
          <div className={styles.actions}>
            {isTurnedDown ? (
              <Button icon={Undo2} {...rating('undo')}>
                Undo
              </Button>
            ) : (
              <>
                <IconButton
                  icon={ThumbsUp}
                  label="Like"
                  aria-pressed={isLiked}
                  {...rating(isLiked ? 'undo' : 'like')}
                />
                {kind === 'concept' && <IconButton icon={ThumbsDown} label="Dislike" {...rating('dislike')} />}
                <IconButton icon={X} label="Dismiss" {...rating('dismiss')} />
              </>
            )}
          </div>
        )}
      </div>
      <Prose text={text} />
      {reason && <p className={styles.remark}>Because: {reason}</p>}
      <div className={styles.spots}>
        {nodes.map((node) => (
          <PlaceLink
            key={spotKey(node)}
            repo={node.repository}
            path={node.path}
            line={node.line}
            className={styles.spot}
          >
            <span>{node.repository} </span>
            {shortName(node.id)}
          </PlaceLink>
        ))}
        {plans.map((plan) => (
          <PlanLink key={`${plan.repository} ${plan.path}`} plan={plan} />
        ))}
        {other_nodes > 0 && (
          <span className={styles.remark}>{counted(other_nodes, 'node')} now gone, or in another repository</span>
        )}
      </div>
    </li>
  );
}

/** A plan that was sent from a folder is in no graph, so there is nothing to open. */
export function PlanLink({ plan: { repository, path } }: { plan: { repository?: string; path: string } }): ReactNode {
  return repository ? (
    <PlaceLink repo={repository} path={path} className={styles.spot}>
      <span>{repository} </span>
      {path}
    </PlaceLink>
  ) : (
    <span className={styles.spot}>
      <FileText size={11} /> {path}
    </span>
  );
}
