import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { ActionDialog } from './action-dialog.tsx';
import styles from './admin.module.css';

/** One sentence on what a list is, with its actions at the right. */
export function Toolbar({ about, children }: { about: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.toolbar}>
      <p className="muted">{about}</p>
      {children}
    </div>
  );
}

/** A name, with a fainter line under it. */
export function Titled({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.titled}>
      <div>{title}</div>
      {children && <small>{children}</small>}
    </div>
  );
}

export function Names({ names, otherwise }: { names: readonly string[]; otherwise: string }): ReactNode {
  return names.length > 0 ? names.join(', ') : <span className="muted">{otherwise}</span>;
}

interface RemoveButtonProps {
  verb?: string;
  what: string;
  consequence: string;
  act(): Promise<unknown>;
}

/** It asks first. */
export function RemoveButton({ verb = 'Remove', what, consequence, act }: RemoveButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <IconButton size="small" icon={Trash2} label={`${verb} ${what}`} onClick={() => setAsking(true)} />
      {isAsking && (
        <ActionDialog
          title={`${verb} ${what}?`}
          description={consequence}
          verb={verb}
          isDanger
          act={act}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export const ACTIONS_COLUMN = { title: 'Actions', isTitleHidden: true, align: 'end', width: 1 } as const;
