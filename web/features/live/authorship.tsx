import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/states.tsx';
import { askForCode, useSession } from './session.ts';

/** Says in a form when what it saves would be refused, or would not count as a person's. */
export function Authorship({ noun }: { noun: string }): ReactNode {
  const session = useSession();
  if (session.rights.scope === 'read')
    return <Notice tone="warning">Your token may only read, so it cannot save a {noun}.</Notice>;
  if (session.rights.kind === 'person') return null;
  const signIn = session.place === 'local' && session.has_terminal && (
    <Button size="small" onClick={askForCode}>
      Sign as me
    </Button>
  );
  return <Notice action={signIn}>It will count as an agent's {noun}.</Notice>;
}
