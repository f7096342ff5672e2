import { FolderOpen } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { TextField } from '../../ui/fields.tsx';
import { Filters, Narrowing, Remark, Subject } from '../../ui/listing.tsx';
import { Empty } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { capitalised, keyOf, sizeOf, StatusBadge, useScopeNames } from './labels.tsx';
import styles from './library.module.css';

const CHOICES = { all: 'All', published: 'Published', draft: 'Drafts', unreadable: 'Unreadable' } as const;
const STATUSES = Object.keys(CHOICES) as (keyof typeof CHOICES)[];
const STATUS = parseAsStringLiteral(STATUSES).withDefault('all');
const FILTER = parseAsString.withDefault('').withOptions({ history: 'replace' });

interface AssetListProps {
  entries: Entry[];
  chosen?: string;
  onChoose(key: string): void;
}

export function AssetList({ entries, chosen, onChoose }: AssetListProps): ReactNode {
  const [status, setStatus] = useQueryState('status', STATUS);
  const [filter, setFilter] = useQueryState('filter', FILTER);
  const scopes = useScopeNames();
  const words = filter.toLowerCase().split(/\s+/);
  const matching = entries.filter(({ id, kind = '', description = '', path = '', scope }) =>
    words.every((word) => `${id} ${kind} ${scopes[scope]} ${description} ${path}`.toLowerCase().includes(word)),
  );
  const withStatus = (wanted: string): Entry[] => matching.filter((each) => wanted === 'all' || each.status === wanted);
  const rows = withStatus(status);
  return (
    <>
      <Filters>
        <Segmented
          label="Status"
          options={STATUSES.map((value) => ({ value, label: CHOICES[value], count: withStatus(value).length }))}
          value={status}
          onChange={setStatus}
        />
        <div className={styles.filter}>
          <TextField label="Filter assets" isLabelHidden placeholder="Filter" value={filter} onChange={setFilter} />
        </div>
      </Filters>
      {rows.length === 0 ? (
        <Empty icon={FolderOpen} title="No asset matches" />
      ) : (
        <Narrowing>
          <Table
            label="Assets"
            rows={rows}
            keyOf={keyOf}
            selectedKey={chosen}
            onSelect={(entry) => onChoose(keyOf(entry))}
            columns={[
              {
                title: 'Asset',
                cell: ({ id, version, error, description, path, origin }) => (
                  <Subject
                    title={
                      <>
                        <strong>{error ? path : id}</strong>
                        {version && <span className="muted">@{version}</span>}
                      </>
                    }
                  >
                    {error ? capitalised(error) : (description ?? path ?? capitalised(origin))}
                  </Subject>
                ),
              },
              { title: 'Status', width: 144, cell: (entry) => <StatusBadge entry={entry} /> },
              { title: 'Kind', width: 104, cell: ({ kind }) => kind && capitalised(kind) },
              { title: 'Scope', width: 112, cell: ({ scope }) => scopes[scope] },
              { title: 'Size', width: 84, align: 'end', cell: ({ bytes }) => bytes && sizeOf(bytes) },
            ]}
          />
        </Narrowing>
      )}
      <Remark>
        A skill file in the repository's <code>skills/</code> folder shows here as a draft.
      </Remark>
    </>
  );
}
