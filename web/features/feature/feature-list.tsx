import { useQuery } from '@tanstack/react-query';
import { Blocks } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Source } from '../../../contracts/features.ts';
import type { FeatureList as Listed } from '../../../contracts/operations/structure/features.ts';
import { allPages, found } from '../../api/operations.ts';
import { useRepo, useSelection } from '../../api/view.ts';
import { Badge, ModelMark } from '../../ui/badge.tsx';
import { counted } from '../../ui/format.tsx';
import { Row } from '../../ui/layout.tsx';
import { NodeLink, ViewLink } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { Empty, Failure, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Entry, List } from '../inspector/parts.tsx';
import styles from './feature.module.css';
import { plainHeadline, VerdictBadge } from './verdict.tsx';

type Feature = Listed['features'][number];

const ORIGINS: Partial<Record<Source, string>> = {
  declared: 'Declared',
  person: 'By a person',
  agent: 'By an agent',
};

export function FeatureList({ filter }: { filter: string }): ReactNode {
  const repo = useRepo();
  const { node, select } = useSelection();
  const listing = useQuery({
    queryKey: ['list_features', { repo }, 'all'],
    queryFn: ({ signal }) => allPages('list_features', { repo }, signal),
  });
  // Reviews take longer, so the list does not wait for them.
  const reviewing = useQuery({
    queryKey: ['get_review', { repo }, 'all'],
    queryFn: ({ signal }) => allPages('get_review', { repo }, signal),
    enabled: listing.isSuccess,
  });
  const reviews = new Map(
    reviewing.data?.flatMap((page) => found(page)?.reviews ?? []).map((each) => [each.feature.id, each]),
  );
  const verdictOf = ({ id }: Feature): ReactNode => {
    const review = reviews.get(id);
    if (!review) return <span className="muted">{reviewing.isPending ? 'Checking…' : 'Not checked'}</span>;
    // Most features have no stated intent, and a badge on each would hide those that do.
    if (review.verdict === 'unverified' && review.totals.expected === 0)
      return <span className="muted">No stated intent</span>;
    return (
      <ViewLink
        target={{ node: id, keys: { inspect: 'review' } }}
        title={plainHeadline(review.headline)}
        className={styles.verdict}
      >
        <VerdictBadge verdict={review.verdict} />
        {review.verdict_by_code && <ModelMark model={review.opinion?.model} />}
      </ViewLink>
    );
  };

  return (
    <Loaded query={listing}>
      {(pages) => {
        const all = pages.flatMap((page) => found(page)?.features ?? []);
        const suggested = pages.flatMap((page) => found(page)?.discovered?.features ?? []);
        const words = filter.toLowerCase().split(/\s+/);
        const rows = all.filter(({ name, model_name = '', path }) =>
          words.every((word) => `${name} ${model_name} ${path}`.toLowerCase().includes(word)),
        );
        return (
          <>
            {reviewing.error && <Failure error={reviewing.error} retry={reviewing.refetch} />}
            {rows.length === 0 ? (
              <Empty icon={Blocks} title={all.length > 0 ? 'No feature has this name' : 'No features'}>
                {all.length > 0
                  ? 'Describe what it does, and Codeatlas looks for its code.'
                  : 'The index holds no product code.'}
              </Empty>
            ) : (
              <div className={styles.list}>
                <Table
                  label="Features"
                  rows={rows}
                  keyOf={({ id }) => id}
                  selectedKey={node}
                  onSelect={({ id }) => select(id)}
                  columns={[
                    { title: counted(rows.length, 'feature'), cell: (feature) => <Name feature={feature} /> },
                    { title: 'Review', width: 176, cell: verdictOf },
                    {
                      title: 'Folder',
                      width: 240,
                      cell: ({ path }) => (
                        <div className="muted truncate" title={path}>
                          {path === '.' ? repo : path}
                        </div>
                      ),
                    },
                    { title: 'Files', width: 60, align: 'end', cell: ({ files }) => files.toLocaleString('en') },
                    { title: 'Lines', width: 76, align: 'end', cell: ({ lines }) => lines.toLocaleString('en') },
                  ]}
                />
              </div>
            )}
            <List
              title="Suggested by a model"
              remark="These are no features until somebody saves them."
              items={suggested}
            >
              {({ name, text, model }) => (
                <Entry
                  key={name}
                  title={name}
                  detail={
                    <ViewLink target={{ screen: '/ask', keys: { mode: 'describe', description: text } }}>
                      Find its code
                    </ViewLink>
                  }
                >
                  <Prose text={text} model={model} />
                </Entry>
              )}
            </List>
          </>
        );
      }}
    </Loaded>
  );
}

function Name({ feature: { id, name, source, name_source, description, missing } }: { feature: Feature }): ReactNode {
  return (
    <>
      <Row>
        <NodeLink id={id} className={`${styles.name} truncate`}>
          {name}
        </NodeLink>
        {source === 'model' || name_source === 'model' ? (
          <ModelMark />
        ) : (
          source && source !== 'derived' && <Badge tone="good">{ORIGINS[source]}</Badge>
        )}
        {!!missing && <Badge tone="warning">{counted(missing, 'member')} gone</Badge>}
      </Row>
      {description && (
        <div className={styles.about}>
          <Prose text={description.text} model={description.source === 'model'} />
        </div>
      )}
    </>
  );
}
