import { ArrowUp, Folder, FolderGit2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Output, useOperation } from '../../api/operations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Toolbar } from '../admin/parts.tsx';
import styles from './setup.module.css';

export function FolderPicker({ isBusy, onChoose }: { isBusy: boolean; onChoose(paths: string[]): void }): ReactNode {
  const [path, setPath] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const listing = useOperation('list_folders', { path }, { keepsPrevious: true });
  const { folder, parent, part_of, folders = [] } = listing.data ?? {};
  // Those within a checkout are its submodules.
  const checkouts = (folder?.is_checkout || part_of ? [] : folders).flatMap((each) =>
    each.is_checkout && !each.indexed_as ? [each.path] : [],
  );
  const go = (next: string | undefined): void => {
    setPath(next?.trim() || undefined);
    setTyped(undefined);
  };
  return (
    <Stack>
      <div className={styles.place}>
        <TextField
          label="Folder"
          isLabelHidden
          spellCheck={false}
          value={typed ?? (listing.isPlaceholderData ? path : folder?.path) ?? path ?? ''}
          onChange={setTyped}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            go(event.currentTarget.value);
          }}
          onBlur={() => typed !== undefined && go(typed)}
        />
        <IconButton
          variant="secondary"
          icon={ArrowUp}
          label="Up one folder"
          disabled={!parent}
          onClick={() => go(parent)}
        />
      </div>
      <Loaded query={listing}>
        {(data) => (
          <>
            <ul className={styles.folders} aria-label="Folders">
              {data.folders.map(({ name, path: inner, is_checkout, indexed_as }) => (
                <li key={name}>
                  <button type="button" onClick={() => go(inner)}>
                    {is_checkout ? <FolderGit2 size={14} /> : <Folder size={14} />}
                    <span className="truncate">{name}</span>
                  </button>
                  {indexed_as ? (
                    <Badge tone="good">Indexed</Badge>
                  ) : (
                    is_checkout && (
                      <Button size="small" aria-label={`Index ${name}`} onClick={() => onChoose([inner])}>
                        Index
                      </Button>
                    )
                  )}
                </li>
              ))}
              {data.total === 0 && <li className="muted">It holds no other folder.</li>}
              {data.total > data.folders.length && (
                <li className="muted">
                  {data.total - data.folders.length} more are not listed. Type the path of one above.
                </li>
              )}
            </ul>
            <Toolbar about={remarkOn(data)}>
              <Button
                variant={checkouts.length > 0 ? 'secondary' : 'primary'}
                isBusy={isBusy}
                disabled={data.folder.is_too_wide || listing.isPlaceholderData || data.folder.indexed_as !== undefined}
                onClick={() => onChoose([data.folder.path])}
              >
                Index this folder
              </Button>
              {checkouts.length > 0 && (
                <Button variant="primary" disabled={isBusy} onClick={() => onChoose(checkouts)}>
                  Index {counted(checkouts.length, 'checkout')}
                </Button>
              )}
            </Toolbar>
          </>
        )}
      </Loaded>
    </Stack>
  );
}

function remarkOn({ folder, folders, part_of }: Output<'list_folders'>): string {
  if (folder.indexed_as) return `It is indexed as ${folder.indexed_as}.`;
  if (folder.is_too_wide) return 'This folder holds far more than a project. Choose one within it.';
  if (part_of) return `It lies in ${part_of}. Unless that leaves it out, all of that is indexed.`;
  if (folder.is_checkout) return 'It is a git checkout. What git ignores is left out.';
  return folders.some(({ is_checkout }) => is_checkout)
    ? 'Each checkout is best indexed by itself.'
    : 'It is no git checkout, so it will have no history.';
}
