import { Lightbulb, X } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { GoalView } from '../../../contracts/operations/ideas/ideas.ts';
import { useAction, usePages } from '../../api/operations.ts';
import { IconButton } from '../../ui/button.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { useMayWrite } from '../feature/rights.ts';
import styles from './across.module.css';
import { IdeaList, PAGE_BYTES, TurnedDown } from './ideas.tsx';
import { type Chosen, Limits, LineForm, NoModel, useAsking } from './parts.tsx';

export function Brainstorm({ chosen }: { chosen: Chosen }): ReactNode {
  const mayWrite = useMayWrite();
  const [showsTurnedDown, setShowsTurnedDown] = useQueryState('turned_down', parseAsBoolean.withDefault(false));
  const input = { ...chosen, source: 'brainstorm' } as const;
  const query = usePages('list_ideas', { ...input, budget: PAGE_BYTES });
  const { ask, isBusy, answer, state } = useAsking('brainstorm');
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const { goals, model, turned_down, page } = pages[0]!;
        const options = [
          { value: 'open', label: 'Concepts', count: page.total },
          { value: 'turned_down', label: 'Turned down', count: turned_down },
        ];
        return (
          <div className={styles.columns}>
            <Stack gap={3}>
              <NoModel model={model} fallback="" />
              {mayWrite && !model && (
                <LineForm
                  isMain
                  label="Topic"
                  placeholder="A topic (optional)"
                  verb="Brainstorm"
                  longest={500}
                  isBusy={isBusy}
                  onSend={(topic) => ask({ ...chosen, topic: topic || undefined }, () => setShowsTurnedDown(null))}
                />
              )}
              {state}
              <Limits notes={answer?.notes ?? []} />
              {(page.total + turned_down > 0 || showsTurnedDown) && (
                <Row>
                  <Segmented
                    label="Which concepts"
                    options={options}
                    value={showsTurnedDown ? 'turned_down' : 'open'}
                    onChange={(value) => setShowsTurnedDown(value !== 'open')}
                  />
                </Row>
              )}
              {showsTurnedDown ? (
                <TurnedDown input={input} />
              ) : page.total > 0 ? (
                <>
                  <IdeaList label="Concepts" ideas={pages.flatMap(({ ideas }) => ideas)} />
                  <More query={query} />
                </>
              ) : (
                <Empty icon={Lightbulb} title="No concepts yet">
                  A model is sent the names, signatures and summaries of some code, and proposes what could be built on
                  it. Likes and dislikes steer the next round.
                </Empty>
              )}
            </Stack>
            <Goals goals={goals} chosen={chosen} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Goals({ goals, chosen }: { goals: readonly GoalView[]; chosen: Chosen }): ReactNode {
  const mayWrite = useMayWrite();
  const adding = useAction('add_goal');
  const removing = useAction('remove_goal');
  return (
    <aside className={styles.aside} aria-label="Standing goals">
      <Section title="Standing goals">
        <p className={styles.remark}>Every brainstorm is asked to serve them.</p>
        <ul className={styles.wishes}>
          {goals.map(({ id, text, repositories }) => (
            <li key={id}>
              <span>
                {text}
                {repositories && <span className={styles.remark}> for {repositories.join(', ')}</span>}
              </span>
              {mayWrite && (
                <IconButton size="small" icon={X} label="Remove goal" onClick={() => removing.mutate({ id })} />
              )}
            </li>
          ))}
        </ul>
        {mayWrite && (
          <LineForm
            label="Goal"
            placeholder="What to work towards"
            verb="Add"
            longest={300}
            isBusy={adding.isPending}
            onSend={(text, clear) => adding.mutate({ ...chosen, text }, { onSuccess: clear })}
          />
        )}
      </Section>
    </aside>
  );
}
