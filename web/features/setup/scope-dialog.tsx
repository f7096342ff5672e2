import { type ReactNode, useState } from 'react';
import { useOperation } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { CodeBlock } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import type { Repository } from './repositories.tsx';
import styles from './setup.module.css';

/** Codeatlas writes nothing into a repository, so the choice comes out as a line for its settings file. */
export function ScopeDialog({ repository, onClose }: { repository: Repository; onClose(): void }): ReactNode {
  const listing = useOperation('list_folders', { path: repository.root });
  const [excluded, setExcluded] = useState<string[]>([]);
  const globs = excluded.toSorted().map((name) => JSON.stringify(name.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')));
  return (
    <Dialog
      title={`Leave folders of ${repository.name} out`}
      description="Tick what should not be indexed. What git ignores, dependencies and secret files are left out already."
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <Loaded query={listing}>
        {({ folders }) =>
          folders.length === 0 ? (
            <Empty title="It has no folders" />
          ) : (
            <div className={styles.choices}>
              {folders.map(({ name }) => (
                <Checkbox
                  key={name}
                  label={name}
                  value={excluded.includes(name)}
                  onChange={(isOut) =>
                    setExcluded(isOut ? [...excluded, name] : excluded.filter((each) => each !== name))
                  }
                />
              ))}
            </div>
          )
        }
      </Loaded>
      {globs.length > 0 && (
        <>
          <p>
            Put this in <code>codeatlas.yaml</code> at the root of the repository, or add to its <code>exclude</code>.
            The graph follows when you save.
          </p>
          <CodeBlock text={`exclude: [${globs.join(', ')}]`} />
        </>
      )}
    </Dialog>
  );
}
