import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { GroupLevel } from '../../../../contracts/features.ts';
import type { GroupingEdit, MapAnswer, MapNode } from '../../../../contracts/operations/structure/map.ts';
import { useAction } from '../../../api/operations.ts';
import { Button } from '../../../ui/button.tsx';
import { toast } from '../../../ui/toast.tsx';
import styles from '../map.module.css';
import { EditDialog, type Intent } from './edit-dialog.tsx';

interface EditBarProps {
  repo: string;
  map: MapAnswer;
  picked: readonly MapNode[];
  onSaved(edit: GroupingEdit): void;
}

const HOLDERS: Partial<Record<MapAnswer['level'], GroupLevel>> = {
  component: 'system',
  feature: 'component',
  module: 'feature',
  function: 'feature',
};

export function EditBar({ repo, map, picked, onSaved }: EditBarProps): ReactNode {
  const { level, revision, edited, can_undo } = map;
  const [intent, setIntent] = useState<Intent>();
  const undoing = useAction('edit_grouping');
  const holder = HOLDERS[level];
  const isOfGroups = holder !== 'feature';
  const ids = picked.map(({ id }) => id);
  const resets = picked.length > 0 ? ids.filter((id) => edited.includes(id)) : edited;

  function undo(): void {
    const edit = { kind: 'undo' } as const;
    undoing.mutate({ repo, revision, edit }, { onSuccess: () => (toast('Undone'), onSaved(edit)) });
  }
  const offer = (text: string, isPossible: boolean, next: Intent): ReactNode => (
    <Button size="small" disabled={!isPossible} onClick={() => setIntent(next)}>
      {text}
    </Button>
  );
  return (
    <div className={styles.strip} role="group" aria-label="Edit the grouping">
      <span className={`${styles.says} truncate`}>
        {picked.length > 0 ? `${picked.length} picked` : 'Pick parts on the map. The code stays as it is.'}
      </span>
      {isOfGroups && offer('Rename', picked.length === 1, { kind: 'rename' })}
      {isOfGroups && offer('Merge', picked.length > 1, { kind: 'merge' })}
      {holder && offer('Move to', picked.length > 0, { kind: 'move', level: holder })}
      {holder && offer(`New ${holder}`, picked.length > 0, { kind: 'create', level: holder })}
      <span className={styles.divider} />
      {offer(picked.length > 0 ? 'Reset' : 'Reset all', resets.length > 0, { kind: 'reset', groups: resets })}
      <Button size="small" icon={Undo2} disabled={!can_undo} isBusy={undoing.isPending} onClick={undo}>
        Undo
      </Button>
      {intent && <EditDialog {...{ repo, revision, intent, picked, onSaved }} onClose={() => setIntent(undefined)} />}
    </div>
  );
}
