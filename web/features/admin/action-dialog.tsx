import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Failure } from '../../ui/states.tsx';

interface ActionDialogProps {
  title: string;
  description?: ReactNode;
  /** The words on the main button. */
  verb: string;
  isDanger?: boolean;
  isWide?: boolean;
  act(): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

/** A form or a question whose action may take several calls. It stays open with the cause when that fails. */
export function ActionDialog({ verb, isDanger, act, children, ...dialog }: ActionDialogProps): ReactNode {
  const queries = useQueryClient();
  const action = useMutation({ mutationFn: act, gcTime: 0, onSettled: () => void queries.invalidateQueries() });
  return (
    <Dialog
      {...dialog}
      onSubmit={() => action.isPending || action.mutate(undefined, { onSuccess: dialog.onClose })}
      actions={
        <>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={isDanger ? 'danger' : 'primary'} isBusy={action.isPending}>
            {verb}
          </Button>
        </>
      }
    >
      {children}
      {action.error && <Failure error={action.error} />}
    </Dialog>
  );
}
