import { Lightbulb, NotebookText, Sparkles, Trash2 } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Plan, Scouted } from '../../../contracts/operations/ideas/plans.ts';
import { useAction, usePages } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Time } from '../../ui/format.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Empty, Loaded, Notice, Progress } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { useMayWrite } from '../feature/rights.ts';
import styles from './across.module.css';
import { IdeaList, PAGE_BYTES, PlanLink, TurnedDown } from './ideas.tsx';
import { type Chosen, Limits, NoModel, useAsking } from './parts.tsx';

export function Scout({ chosen }: { chosen: Chosen }): ReactNode {
  const [folder, setFolder] = useQueryState('folder');
  const mayWrite = useMayWrite();
  const forgetting = useAction('forget_plans');
  const source = folder ? { folder } : chosen;
  const query = usePages('scout_plans', { ...source, ask: false, budget: PAGE_BYTES });
  const first = query.data?.pages[0];
  const folders = first?.folders ?? (folder ? [folder] : []);
  return (
    <Stack gap={4}>
      {folders.length > 0 && (
        <Row wraps>
          <SelectField
            label="Plans of"
            isLabelHidden
            options={[
              { value: '', label: 'Indexed repositories' },
              ...folders.map((value) => ({ value, label: value })),
            ]}
            value={folder ?? ''}
            onChange={(next) => setFolder(next || null)}
          />
          {first?.folder && (
            <span className={styles.remark}>
              Sent <Time at={first.folder.sent_at} />. Run <code>codeatlas scout</code> on it again after edits.
            </span>
          )}
          {first?.folder && mayWrite && (
            <Button
              size="small"
              variant="ghost"
              icon={Trash2}
              onClick={() => setFolder(null).then(() => forgetting.mutate({ folder: first.folder!.name }))}
            >
              Forget
            </Button>
          )}
        </Row>
      )}
      <Loaded query={query} label="Looking for plans">
        {({ pages }) => (
          <>
            {pages[0]!.total_plans === 0 ? (
              <Empty icon={NotebookText} title="No plans here">
                Scout reads files that are named like <code>*plan*.md</code>. For a folder that is not indexed, run{' '}
                <code>codeatlas scout DIR</code>.
              </Empty>
            ) : (
              <div className={styles.halves}>
                <Section title="Plans" count={pages[0]!.total_plans}>
                  <ul className={styles.list} aria-label="Plans">
                    {pages
                      .flatMap(({ plans }) => plans)
                      .map((plan) => (
                        <PlanRow key={`${plan.repository} ${plan.path}`} plan={plan} />
                      ))}
                  </ul>
                  <More query={query} />
                </Section>
                <Review key={folder} pages={pages} source={source} />
              </div>
            )}
            {pages[0]!.total_plans === 0 && <Limits span={pages[0]!.span} notes={pages[0]!.notes} />}
          </>
        )}
      </Loaded>
    </Stack>
  );
}

function Review({ pages, source }: { pages: Scouted[]; source: Chosen | { folder: string } }): ReactNode {
  const [showsDismissed, setShowsDismissed] = useQueryState('turned_down', parseAsBoolean.withDefault(false));
  const { ask, isBusy, state } = useAsking('scout_plans');
  const { model, review, turned_down, span, notes } = pages[0]!;
  const ideas = pages.flatMap((page) => page.ideas);
  const isCurrent = review && !review.is_stale;
  const button = model?.state !== 'not_asked' && (
    <Button
      size={review ? 'small' : 'medium'}
      variant={review ? 'secondary' : 'primary'}
      icon={Sparkles}
      isBusy={isBusy}
      onClick={() => ask({ ...source, redo: isCurrent })}
    >
      {review ? 'Review again' : 'Summarise and review'}
    </Button>
  );
  const options = [
    { value: 'open', label: 'Open', count: ideas.length },
    { value: 'dismissed', label: 'Dismissed', count: turned_down },
  ];
  return (
    <Section title="Ideas and patterns" actions={review && button}>
      <NoModel model={model} fallback="The plans are summarised from their own words." />
      {state}
      {review?.is_stale && <Notice>The plans have changed since this review.</Notice>}
      {(turned_down > 0 || showsDismissed) && (
        <Row>
          <Segmented
            label="Which ideas"
            options={options}
            value={showsDismissed ? 'dismissed' : 'open'}
            onChange={(value) => setShowsDismissed(value === 'dismissed')}
          />
        </Row>
      )}
      {showsDismissed ? (
        <TurnedDown input={{ source: 'scout' }} />
      ) : ideas.length > 0 ? (
        <IdeaList label="Ideas and patterns" ideas={ideas} />
      ) : review ? (
        <Empty icon={Lightbulb} title="No open ideas" />
      ) : (
        button && (
          <Empty icon={Lightbulb} title="Not reviewed yet" action={button}>
            The model is sent these plans. It summarises each, and looks for what they have in common and what they
            miss.
          </Empty>
        )
      )}
      <Limits span={span} notes={notes} />
    </Section>
  );
}

function PlanRow({ plan }: { plan: Plan }): ReactNode {
  const { title, opening, summary, headings, checklist, is_cut } = plan;
  const [next] = checklist?.next ?? [];
  return (
    <li className={styles.entry}>
      <div className={styles.heading}>
        <h3>{title}</h3>
        {checklist && (
          <div className={`${styles.actions} ${styles.remark}`}>
            <Progress label="Steps done" done={checklist.done} total={checklist.total} />
            {checklist.done} of {checklist.total}
          </div>
        )}
      </div>
      {summary ? <Prose text={summary.text} model={summary.model} /> : opening && <Prose text={opening} />}
      {!summary && headings.length > 0 && (
        <p className={`${styles.remark} truncate`}>{headings.map(({ text }) => text).join(' · ')}</p>
      )}
      {next && <p className={styles.remark}>Next: {next.text}</p>}
      {is_cut && <p className={styles.remark}>Only its start was read.</p>}
      <div className={styles.spots}>
        <PlanLink plan={plan} />
      </div>
    </li>
  );
}
