import { MessageCircleQuestion, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { usePaidChoice } from '../../api/paid-choice.ts';
import { useRepo } from '../../api/view.ts';
import { ModelMark } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Row, Section, Stack } from '../../ui/layout.tsx';
import { NodeLink } from '../../ui/links.tsx';
import { NodeIcon } from '../../ui/node-icon.tsx';
import { BlindSpots, Empty, Loaded } from '../../ui/states.tsx';
import { Remarks } from '../inspector/parts.tsx';
import { useLens } from '../lens/lenses.ts';
import styles from './ask.module.css';
import { Claims } from './claims.tsx';
import { EvidenceCard } from './evidence.tsx';
import { isPending, ModelState } from './model-use.tsx';
import { FromLink, Prompt, UnknownWords } from './prompt.tsx';

const EXAMPLE = 'What does this repository do?';

export function Question(): ReactNode {
  const repo = useRepo();
  const { lens } = useLens();
  const { offered, chosen: question, choose: setQuestion } = usePaidChoice('question');
  const query = useOperation('ask_codebase', question ? { repo, question, lens, budget: LARGEST_BUDGET } : undefined, {
    repeatsWhile: isPending,
  });
  return (
    <>
      <Prompt
        label="Question"
        placeholder="How does … work? Who calls …? Where is … decided?"
        verb="Ask"
        sent={offered}
        isBusy={query.isFetching}
        onSend={(text) => void (text === question ? query.refetch() : setQuestion(text))}
      />
      {question ? (
        <Loaded query={query} label="Looking for the answer">
          {({ model, answer, evidence, groups, notes, unknown_words, blind_spots }) => (
            <>
              <Stack gap={2}>
                {answer && <Claims title="Answer" written={answer} model={model.name} isThroughLens />}
                {evidence.length > 0 && (
                  <ModelState
                    model={model}
                    fallback="This is the evidence, not an answer."
                    isRetrying={query.isFetching}
                    retry={query.refetch}
                  />
                )}
                <Remarks texts={notes} />
                <UnknownWords words={unknown_words} />
                <BlindSpots spots={blind_spots} />
              </Stack>
              {groups.length > 0 && (
                <Section title="Parts that bear on it">
                  <Row wraps>
                    {groups.map(({ id, level, name, name_source }) => (
                      <NodeLink key={id} id={id} className={styles.part}>
                        <NodeIcon type={level === 'feature' ? 'Feature' : 'Component'} /> {name}{' '}
                        {name_source === 'model' && <ModelMark />}
                      </NodeLink>
                    ))}
                  </Row>
                </Section>
              )}
              {evidence.length > 0 ? (
                <Section title="Evidence" count={evidence.length}>
                  <ul className={styles.cards} aria-label="Evidence">
                    {evidence.map((each) => (
                      <EvidenceCard key={each.id} evidence={each} />
                    ))}
                  </ul>
                </Section>
              ) : (
                <Empty icon={SearchX} title="Nothing in the index bears on this">
                  Try the words that the code itself would use, or the name of a function.
                </Empty>
              )}
            </>
          )}
        </Loaded>
      ) : offered ? (
        <FromLink noun="question" verb="Ask" />
      ) : (
        <Empty
          icon={MessageCircleQuestion}
          title="Ask in plain language"
          action={<Button onClick={() => setQuestion(EXAMPLE)}>{EXAMPLE}</Button>}
        >
          Codeatlas finds the code that bears on a question. If a model is connected, it is sent that code and answers
          from it.
        </Empty>
      )}
    </>
  );
}
