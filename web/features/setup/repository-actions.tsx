import { Ellipsis, FolderTree, Pause, Play, RefreshCw, Trash2 } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/operations.ts';
import { IconButton } from '../../ui/button.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/menu.tsx';
import { toast } from '../../ui/toast.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { client } from '../live/client.ts';
import type { Repository } from './repositories.tsx';
import { ScopeDialog } from './scope-dialog.tsx';

export function RepositoryActions({ repository }: { repository: Repository }): ReactNode {
  const { name: repo, state } = repository;
  const [dialog, setDialog] = useState<'scope' | 'remove'>();
  const [view, setView] = useQueryStates({ repo: parseAsString, node: parseAsString }, { history: 'replace' });
  const indexFolder = useAction('index_repository');
  const reindex = useAction('reindex_repo');
  const pausing = useAction(state === 'paused' ? 'resume_repo' : 'pause_repo');
  const close = (): void => setDialog(undefined);

  function indexAgain(): void {
    if (state) reindex.mutate({ repo });
    else indexFolder.mutate({ repo, force: true }, { onSuccess: () => toast(`Indexed ${repo} again.`) });
  }

  async function remove(): Promise<void> {
    await client.call('remove_repo', { repo });
    if (view.repo === repo) await setView({ repo: null, node: null });
  }

  return (
    <>
      <Menu align="end" trigger={<IconButton size="small" icon={Ellipsis} label={`Actions for ${repo}`} />}>
        <MenuItem icon={RefreshCw} disabled={indexFolder.isPending || reindex.isPending} onSelect={indexAgain}>
          Index again
        </MenuItem>
        {state ? (
          <MenuItem icon={state === 'paused' ? Play : Pause} onSelect={() => pausing.mutate({ repo })}>
            {state === 'paused' ? 'Resume indexing' : 'Pause indexing'}
          </MenuItem>
        ) : (
          <MenuItem icon={FolderTree} onSelect={() => setDialog('scope')}>
            Leave folders out
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem icon={Trash2} isDanger onSelect={() => setDialog('remove')}>
          Remove
        </MenuItem>
      </Menu>
      {dialog === 'scope' && <ScopeDialog repository={repository} onClose={close} />}
      {dialog === 'remove' && (
        <ActionDialog
          title={`Remove ${repo}?`}
          description="Its graph is deleted. The code is not touched, and its notes, decisions and findings are kept."
          verb="Remove"
          isDanger
          act={remove}
          onClose={close}
        />
      )}
    </>
  );
}
