import { FolderGit2, FolderPlus, Link2, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LARGEST_BUDGET, type Output, useAction, useOperation } from '../../api/operations.ts';
import { useRepositories } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Time } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { ViewLink } from '../../ui/links.tsx';
import { Empty } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { ACTIONS_COLUMN, Titled, Toolbar } from '../admin/parts.tsx';
import { useSession } from '../live/session.ts';
import { AddRemote } from './add-remote.tsx';
import { FolderPicker } from './folder-picker.tsx';
import { RepositoryActions } from './repository-actions.tsx';
import { RepositoryState } from './repository-state.tsx';
import { useMayOperate } from './rights.ts';
import styles from './setup.module.css';

export type Repository = Output<'list_repos'>['repositories'][number];

const WORTH_FILTERING = 12;

export function Repositories(): ReactNode {
  const repositories = useRepositories().data?.repositories ?? [];
  const mayOperate = useMayOperate();
  const hasFolders = useSession().place !== 'platform';
  const [adding, setAdding] = useState<'folder' | 'remote'>();
  // It lives here, so that a failure is told although the picker has gone by then.
  const index = useAction('index_repository');
  const close = (): void => setAdding(undefined);
  const picker = (
    <FolderPicker
      isBusy={index.isPending && repositories.length === 0}
      onChoose={async (paths) => {
        close();
        // The action shows each failure.
        for (const path of paths) await index.mutateAsync({ path }).catch(() => {});
      }}
    />
  );
  const addRemote = (
    <Button icon={Link2} variant={hasFolders ? 'secondary' : 'primary'} onClick={() => setAdding('remote')}>
      Add a git remote
    </Button>
  );

  return (
    <Stack>
      {repositories.length > 0 ? (
        <RepositoryList repositories={repositories}>
          {mayOperate && addRemote}
          {mayOperate && hasFolders && (
            <Button icon={FolderPlus} variant="primary" onClick={() => setAdding('folder')}>
              Add a folder
            </Button>
          )}
        </RepositoryList>
      ) : !mayOperate ? (
        <Empty icon={Lock} title="You see no repository yet">
          Ask an administrator to grant one to your team.
        </Empty>
      ) : hasFolders ? (
        <div className={styles.welcome}>
          <h2>Nothing is indexed yet</h2>
          <p className="muted">
            Choose the folder of a project. Codeatlas reads it without running it, and writes nothing into it.
          </p>
          {picker}
          <Toolbar about="Is the code on a git host instead?">{addRemote}</Toolbar>
        </div>
      ) : (
        <Empty icon={FolderGit2} title="Nothing is indexed yet" action={addRemote}>
          Add one repository by its URL, or all those of a GitHub organisation or a GitLab group.
        </Empty>
      )}
      {adding === 'remote' && <AddRemote onClose={close} />}
      {adding === 'folder' && (
        <Dialog title="Add a folder" isWide onClose={close}>
          {picker}
        </Dialog>
      )}
    </Stack>
  );
}

function RepositoryList({ repositories, children }: { repositories: Repository[]; children: ReactNode }): ReactNode {
  const mayOperate = useMayOperate();
  const { place } = useSession();
  const [filter, setFilter] = useState('');
  const hasRemotes = repositories.some(({ state }) => state);
  const running = useOperation('list_jobs', hasRemotes ? { state: 'running', budget: LARGEST_BUDGET } : undefined);
  const rows = repositories.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  const about = [
    repositories.some(({ state }) => !state) && 'A folder is followed as you edit.',
    hasRemotes && place === 'platform' && 'A remote is indexed again after each push.',
  ];
  return (
    <>
      <Toolbar about={about.filter(Boolean).join(' ')}>
        {(filter || repositories.length > WORTH_FILTERING) && (
          <TextField
            label="Filter by name"
            placeholder="Filter by name"
            isLabelHidden
            value={filter}
            onChange={setFilter}
          />
        )}
        {children}
      </Toolbar>
      <Table
        label="Repositories"
        rows={rows}
        keyOf={({ name }) => name}
        columns={[
          {
            title: 'Repository',
            cell: ({ name, root }) => (
              <Titled title={<ViewLink target={{ screen: '/', repo: name }}>{name}</ViewLink>}>{root}</Titled>
            ),
          },
          {
            title: 'Revision',
            width: 190,
            cell: ({ branch, revision }) =>
              revision && (
                <>
                  {branch} <code className="muted">{revision.slice(0, 8)}</code>
                </>
              ),
          },
          { title: 'Indexed', width: 130, cell: ({ indexed_at }) => indexed_at && <Time at={indexed_at} /> },
          {
            title: 'State',
            width: 230,
            cell: (repository) => (
              <RepositoryState
                repository={repository}
                job={running.data?.jobs.find(
                  ({ repo, reason }) => repo === repository.name && reason !== 'request' && reason !== 'indexed',
                )}
              />
            ),
          },
          { ...ACTIONS_COLUMN, cell: (repository) => mayOperate && <RepositoryActions repository={repository} /> },
        ]}
      />
      {rows.length === 0 && <Empty title="No repository has such a name" />}
    </>
  );
}
