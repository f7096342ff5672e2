import { ScrollText } from 'lucide-react';
import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { usePages } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Time } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { useMayOperate } from '../setup/rights.ts';
import styles from './admin.module.css';
import { Titled, Toolbar } from './parts.tsx';

const TEXT = parseAsString.withDefault('');
/** `repo` is the frame's. */
const KEYS = { who: TEXT, operation: TEXT, about: TEXT, before: parseAsInteger };
const NAMED_REPOSITORIES = 3;

export function AuditLog(): ReactNode {
  const mayRead = useMayOperate();
  const [{ before, ...filter }, set] = useQueryStates(KEYS);
  const given = (text: string): string | undefined => text.trim() || undefined;
  const input = { who: given(filter.who), operation: given(filter.operation), repo: given(filter.about) };
  const log = usePages('get_audit_log', mayRead ? { ...input, before: before ?? undefined } : undefined);
  const older = log.data?.pages.at(-1)?.older;
  if (!mayRead) return <Notice>The audit log names every repository, so it takes a token that sees all code.</Notice>;
  return (
    <Stack>
      <Toolbar about="Every call that came with a token, without its arguments. Repeats within a minute share a line." />
      <Filter key={JSON.stringify(filter)} applied={filter} onApply={(next) => set({ ...next, before: null })} />
      <Loaded query={log}>
        {({ pages }) =>
          pages[0]!.page.total === 0 ? (
            <Empty icon={ScrollText} title="No such calls are in this part of the log" />
          ) : (
            <Table
              label="Audit log"
              rows={pages.flatMap((page) => page.entries).map((entry, index) => ({ ...entry, index }))}
              keyOf={({ index }) => String(index)}
              columns={[
                { title: 'When', width: 130, cell: ({ at }) => <Time at={at} /> },
                {
                  title: 'Who',
                  cell: ({ name, kind, credential }) => (
                    <Titled title={kind === 'agent' ? `An agent of ${name}` : name}>
                      {credential !== name && credential}
                    </Titled>
                  ),
                },
                { title: 'Operation', cell: ({ operation }) => <code>{operation}</code> },
                {
                  title: 'Repositories',
                  cell: ({ repositories: names }) => (
                    <span title={names.join(', ')}>
                      {names.slice(0, NAMED_REPOSITORIES).join(', ')}
                      {names.length > NAMED_REPOSITORIES && ` and ${names.length - NAMED_REPOSITORIES} more`}
                    </span>
                  ),
                },
                {
                  title: 'Outcome',
                  cell: ({ outcome }) =>
                    outcome === 'ok' ? 'Answered' : <Badge tone="danger">{outcome.replace('_', ' ')}</Badge>,
                },
                { title: 'Calls', align: 'end', cell: ({ calls }) => calls.toLocaleString('en') },
              ]}
            />
          )
        }
      </Loaded>
      <More query={log} />
      {older !== undefined && !log.hasNextPage && (
        <Notice
          action={
            <Button size="small" onClick={() => set({ before: older })}>
              Search them
            </Button>
          }
        >
          Older entries were not searched.
        </Notice>
      )}
    </Stack>
  );
}

type Words = Record<'who' | 'operation' | 'about', string>;

function Filter({ applied, onApply }: { applied: Words; onApply(words: Words): void }): ReactNode {
  const [words, setWords] = useState(applied);
  const field = (key: keyof Words, label: string): ReactNode => (
    <TextField
      label={label}
      placeholder={label}
      isLabelHidden
      value={words[key]}
      onChange={(text) => setWords({ ...words, [key]: text })}
    />
  );
  return (
    <form
      className={styles.fields}
      onSubmit={(event) => {
        event.preventDefault();
        onApply(words);
      }}
    >
      {field('who', 'Person or token id')}
      {field('operation', 'Operation')}
      {field('about', 'Repository')}
      <Button type="submit">Filter</Button>
    </form>
  );
}
