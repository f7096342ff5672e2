import { Lightbulb } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Suggestion } from '../../../contracts/operations/evidence/get-suggestions.ts';
import { found, usePages } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { asSentence } from '../../ui/format.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { PlaceLink, ViewLink } from '../../ui/links.tsx';
import { Filters, Remark } from '../../ui/listing.tsx';
import { More } from '../../ui/paging.tsx';
import { ExactProse, Prose } from '../../ui/prose.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { Remarks } from '../inspector/parts.tsx';
import styles from './review.module.css';
import { targetOf } from './target.ts';

type Choice = Suggestion['kind'] | 'all';

const LABELS: Record<Choice, string> = {
  all: 'All',
  gap: 'Gap',
  untested: 'Untested',
  churn: 'Churn',
  hidden_coupling: 'Hidden coupling',
};
const CHOICES = Object.keys(LABELS) as Choice[];
const KIND = parseAsStringLiteral(CHOICES).withDefault('all');
const SCALE = [1, 2, 3, 4, 5];

export function Suggestions(): ReactNode {
  const repo = useRepo();
  const [kind, setKind] = useQueryState('kind', KIND);
  const query = usePages('get_suggestions', { repo, kind: kind === 'all' ? undefined : kind, budget: 20_000 });
  const pages = query.data?.pages.flatMap((page) => found(page) ?? []) ?? [];
  const suggestions = pages.flatMap((page) => page.suggestions);
  return (
    <Stack gap={4}>
      <Filters>
        <Segmented
          label="Kind"
          value={kind}
          onChange={setKind}
          options={CHOICES.map((value) => ({ value, label: LABELS[value] }))}
        />
        <Remark>Ranked by value over effort. Both are estimates, from 1 to 5.</Remark>
      </Filters>
      <Loaded query={query} label="Weighing">
        {() => (
          <>
            <Remarks texts={pages[0]?.notes ?? []} />
            {suggestions.length === 0 ? (
              <Empty icon={Lightbulb} title="Nothing to suggest">
                Suggestions come from gaps in reviews, untested features, churn and hidden coupling.
              </Empty>
            ) : (
              <ol className={styles.suggestions} aria-label="Suggestions">
                {suggestions.map((suggestion, index) => (
                  <Item key={index} rank={index + 1} suggestion={suggestion} />
                ))}
              </ol>
            )}
          </>
        )}
      </Loaded>
      <More query={query as Parameters<typeof More>[0]['query']} />
    </Stack>
  );
}

function Item({ rank, suggestion }: { rank: number; suggestion: Suggestion }): ReactNode {
  const { kind, title, feature, value, effort, evidence } = suggestion;
  return (
    <li>
      <span className={styles.rank}>{rank}</span>
      <Stack gap={1}>
        <Row wraps>
          <div className={styles.name}>
            <ExactProse text={title} />
          </div>
          <Badge>{LABELS[kind]}</Badge>
          {feature && (
            <ViewLink target={targetOf(feature.id)} className={styles.feature} aria-label={`Review of ${feature.name}`}>
              Review
            </ViewLink>
          )}
        </Row>
        {evidence.map(({ path, line, text }, index) => (
          <div key={index} className={styles.evidence}>
            {path && <PlaceLink path={path} line={line} />}
            <Remark>
              <Prose text={asSentence(text)} />
            </Remark>
          </div>
        ))}
      </Stack>
      <div className={styles.meters}>
        <Meter name="Value" amount={value} />
        <Meter name="Effort" amount={effort} />
      </div>
    </li>
  );
}

function Meter({ name, amount }: { name: string; amount: number }): ReactNode {
  const label = `${name} ${amount} of ${SCALE.length}`;
  return (
    <div className={styles.meter} role="img" aria-label={label} title={label}>
      <span>{name}</span>
      {SCALE.map((step) => (
        <i key={step} data-filled={step <= amount || undefined} />
      ))}
    </div>
  );
}
