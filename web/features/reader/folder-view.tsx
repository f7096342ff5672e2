import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FolderEntry } from '../../../contracts/operations/browsing/list-files.ts';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { NodeRow } from '../../ui/links.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { nameWithin, useFolder } from '../explorer/folders.ts';
import { useSeesCode } from '../live/needs-code.tsx';
import { Header } from './header.tsx';
import { LazyMarkdown } from './lazy-markdown.ts';
import styles from './reader.module.css';
import { useSource } from './source.ts';

const SHOWN_AT_ONCE = 100;

export function FolderView({ path }: { path: string }): ReactNode {
  const folder = useFolder(path);
  const seesCode = useSeesCode();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const readme = folder.data?.find((entry) => !entry.skipped && /^readme\.md$/i.test(nameWithin(path, entry.path)));
  return (
    <>
      <Header path={path} />
      <div className={styles.page}>
        <Loaded query={folder}>
          {(entries) =>
            entries.length === 0 ? (
              <Empty icon={FolderOpen} title="No files are indexed here">
                The folder is empty, or its files are ignored.
              </Empty>
            ) : (
              <ul className={styles.entries}>
                {entries.slice(0, shown).map((entry) => (
                  <NodeRow
                    key={entry.path}
                    node={{
                      id: entry.path,
                      type: entry.file_count ? 'Directory' : 'File',
                      name: nameWithin(path, entry.path),
                    }}
                    detail={sizeOf(entry)}
                  />
                ))}
              </ul>
            )
          }
        </Loaded>
        {folder.data && folder.data.length > shown && (
          <Button onClick={() => setShown(shown * 4)}>
            Show more of {counted(folder.data.length, 'entry', 'entries')}
          </Button>
        )}
        {readme && seesCode && <Readme path={readme.path} />}
      </div>
    </>
  );
}

function Readme({ path }: { path: string }): ReactNode {
  return (
    <Loaded query={useSource(path)}>{({ lines }) => <LazyMarkdown path={path} lines={lines} notes={[]} />}</Loaded>
  );
}

function sizeOf({ file_count, line_count, skipped }: FolderEntry): string {
  if (skipped) return `Skipped: ${skipped}`;
  return file_count ? counted(file_count, 'file') : counted(line_count, 'line');
}
