import { type ReactNode, useState } from 'react';
import { ASSET_USES, type AssetUse } from '../../../contracts/library.ts';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { useAction } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { Remark } from '../../ui/listing.tsx';
import { Notice } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { toast } from '../../ui/toast.tsx';
import { ActionDialog } from '../admin/action-dialog.tsx';
import { useMayRule } from '../feature/rights.ts';
import { client } from '../live/client.ts';
import { useSession } from '../live/session.ts';
import { AssetForm } from './asset-form.tsx';
import type { Shown } from './asset-panel.tsx';
import { USE_LABELS, useScopeNames } from './labels.tsx';

const EFFECTS: Record<AssetUse, string> = {
  enabled: 'It joins every brief and intent.',
  on_request: 'Agents get it when they ask for it by name.',
  disabled: 'Agents get it only by a pin with its hash.',
};

export function EditButton({ shown, onSaved }: { shown: Shown; onSaved(entry: Entry): void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size="small" onClick={() => setOpen(true)}>
        Edit
      </Button>
      {isOpen && <AssetForm base={shown} onSaved={onSaved} onClose={() => setOpen(false)} />}
    </>
  );
}

interface DraftActionsProps {
  shown: Shown;
  onChanged(entry: Entry): void;
  onDiscarded(): void;
}

export function DraftActions({ shown: { asset, content }, onChanged, onDiscarded }: DraftActionsProps): ReactNode {
  const { id, hash, path, origin, untrusted } = asset;
  const where = { scope: asset.scope as 'project' | 'shared', repo: useRepo() };
  const [dialog, setDialog] = useState<'publish' | 'discard'>();
  const [enable, setEnable] = useState(false);
  const register = useAction('register_asset');
  const close = (): void => setDialog(undefined);
  const files = content!.files.length;
  const publish = async (): Promise<void> => {
    const answer = await client.call('publish_asset', { id, hash, enable, ...where });
    toast(`Published ${answer.asset.pin}.`);
    onChanged(answer.asset);
  };
  return (
    <>
      {origin === 'file' ? (
        <Button
          size="small"
          title="Keep a copy that outlives the file"
          isBusy={register.isPending}
          onClick={() => register.mutate({ file: path!, ...where }, { onSuccess: (answer) => onChanged(answer.asset) })}
        >
          Register
        </Button>
      ) : (
        <Button size="small" onClick={() => setDialog('discard')}>
          Discard
        </Button>
      )}
      <Button size="small" variant="primary" onClick={() => setDialog('publish')}>
        Publish
      </Button>
      {dialog === 'publish' && (
        <ActionDialog
          title={`Publish ${id}?`}
          description={`Its text${files > 0 ? ` and ${counted(files, 'file')} are` : ' is'} frozen for good, and agents can read it.`}
          verb="Publish"
          act={publish}
          onClose={close}
        >
          {untrusted && (
            <Notice tone="warning">It was imported, dropped or written by an agent. Read all of it first.</Notice>
          )}
          <Checkbox label="Also add it to every brief and intent" value={enable} onChange={setEnable} />
        </ActionDialog>
      )}
      {dialog === 'discard' && (
        <ActionDialog
          title={`Discard this draft of ${id}?`}
          description="Its text is deleted. Published versions and files stay."
          verb="Discard"
          isDanger
          act={() => client.call('discard_draft', { id, hash, ...where }).then(onDiscarded)}
          onClose={close}
        />
      )}
    </>
  );
}

export function UseControl({ entry: { id, scope, use, switched, shadowed_by } }: { entry: Entry }): ReactNode {
  const repo = useRepo();
  const scopes = useScopeNames();
  const mayRule = useMayRule();
  const mayShare = !useSession().rights.is_restricted && scope !== 'project' && switched?.scope !== 'project';
  const [isForAll, setForAll] = useState(switched?.scope === 'shared');
  const [enable, disable] = [useAction('enable_asset'), useAction('disable_asset')];
  if (shadowed_by)
    return (
      <Notice>An asset with this id in the scope “{scopes[shadowed_by]}” takes its place. Its pin still works.</Notice>
    );
  const change = (next: AssetUse): void => {
    const input = { id, repo, scope: mayShare && isForAll ? 'shared' : 'project' } as const;
    if (next === 'disabled') disable.mutate(input);
    else enable.mutate({ ...input, on_request: next === 'on_request' });
  };
  const options = ASSET_USES.map((value) => ({ value, label: USE_LABELS[value] }));
  return (
    <Stack gap={2}>
      {mayRule && (
        <Row gap={3} wraps>
          <Segmented label="Use" options={options} value={use!} onChange={change} />
          {mayShare && <Checkbox label="Set for all repositories" value={isForAll} onChange={setForAll} />}
        </Row>
      )}
      <Remark>
        {EFFECTS[use!]}
        {switched &&
          ` Set for ${switched.scope === 'shared' ? 'all repositories' : 'this repository'} by ${switched.by.name}.`}
      </Remark>
    </Stack>
  );
}
