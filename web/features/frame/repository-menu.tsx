import { ChevronsUpDown, FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useGoTo, useRepo, useRepositories } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import styles from './frame.module.css';

export function RepositoryMenu(): ReactNode {
  const repositories = useRepositories().data?.repositories ?? [];
  const repo = useRepo();
  const goTo = useGoTo();
  if (repositories.length === 0) return null;
  const trigger = (
    <Button variant="ghost" className={styles.repository} aria-label={`Repository: ${repo}`}>
      <strong className="truncate">{repo}</strong>
      <ChevronsUpDown size={13} />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {repositories.map(({ name, root, indexed_at }) => (
        <MenuItem key={root} icon={FolderGit2} isChosen={name === repo} onSelect={() => void goTo({ repo: name })}>
          <span className="truncate" title={root}>
            {name}
          </span>
          {!indexed_at && <Badge>Not indexed yet</Badge>}
        </MenuItem>
      ))}
    </Menu>
  );
}
