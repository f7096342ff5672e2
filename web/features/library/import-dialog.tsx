import { type ReactNode, useState } from 'react';
import { MAX_ASSET_BYTES } from '../../../contracts/library.ts';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { useRepo } from '../../api/view.ts';
import { Remark } from '../../ui/listing.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { client } from '../live/client.ts';
import { ShelfField } from './asset-form.tsx';
import styles from './library.module.css';

export function ImportDialog({ onSaved, onClose }: { onSaved(entry: Entry): void; onClose(): void }): ReactNode {
  const repo = useRepo();
  const [file, setFile] = useState<File>();
  const [scope, setScope] = useState<'project' | 'shared'>('project');
  const send = async (): Promise<void> => {
    if (file!.size > MAX_ASSET_BYTES) throw new Error(`${file!.name} is larger than ${MAX_ASSET_BYTES / 1000} KB.`);
    const bytes = await file!.arrayBuffer();
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`${file!.name} is not UTF-8 text.`);
    }
    onSaved((await client.call('import_asset', { path: file!.name, text, scope, repo })).asset);
  };
  return (
    <ActionDialog
      title="Import a skill file"
      description="It stays an untrusted draft until you publish it."
      verb="Import"
      act={send}
      onClose={onClose}
    >
      <input
        className={styles.file}
        type="file"
        aria-label="Skill file"
        accept=".md,.markdown"
        required
        onChange={({ target }) => setFile(target.files?.[0])}
      />
      <ShelfField value={scope} onChange={setScope} />
      <Remark>
        For a skill with more files, run <code>codeatlas library import FOLDER</code>.
      </Remark>
    </ActionDialog>
  );
}
