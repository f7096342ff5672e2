import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Notice } from '../../ui/states.tsx';
import { giveCode } from './entering.ts';
import { useSession } from './session.ts';

export function CodeDialog({ onEnd }: { onEnd(isGiven: boolean): void }): ReactNode {
  const session = useSession();
  const hasCode = session.place === 'local' && session.has_terminal;
  const [code, setCode] = useState('');
  const giving = useMutation({ mutationFn: giveCode, onSuccess: () => onEnd(true) });
  return (
    <Dialog
      title="Confirm that it is you"
      description="Only a person may do this. The code on your terminal tells you apart from an agent."
      onClose={() => onEnd(false)}
      onSubmit={() => giving.mutate(code)}
      actions={
        <>
          <Button onClick={() => onEnd(false)}>{hasCode ? 'Cancel' : 'Close'}</Button>
          {hasCode && (
            <Button type="submit" variant="primary" isBusy={giving.isPending}>
              Confirm
            </Button>
          )}
        </>
      }
    >
      {hasCode ? (
        <TextField
          label="Code"
          required
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          spellCheck={false}
          value={code}
          onChange={setCode}
          error={giving.error?.message}
          hint="Press Enter in the terminal for a new one. This tab will not ask again for 12 hours."
        />
      ) : (
        <Notice tone="warning">
          This server was not started on a terminal, so it has no code. Run <code>codeatlas ui</code> in one, and open
          the address that it prints.
        </Notice>
      )}
    </Dialog>
  );
}
