import type { ReactNode } from 'react';
import { useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { counted } from '../../ui/format.tsx';
import { Stack } from '../../ui/layout.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';

export function VerifyDialog({ onClose }: { onClose(): void }): ReactNode {
  const query = useOperation('verify_assets', { repo: useRepo() });
  return (
    <Dialog title="Verify" description="Each published version is hashed again." onClose={onClose}>
      <Loaded query={query}>
        {({ checked, damaged, changed_files }) => (
          <Stack gap={2}>
            <p role="status">
              {checked - damaged.length} of {counted(checked, 'published version')} intact.
            </p>
            {damaged.map(({ pin, scope, reason }) => (
              <Notice key={scope + pin} tone="danger">
                {pin} is damaged: {reason}.
              </Notice>
            ))}
            {changed_files.map(({ path, pin, state }) => (
              <Notice key={path} tone="warning">
                {path} is {state}. Agents still get {pin}.
              </Notice>
            ))}
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}
