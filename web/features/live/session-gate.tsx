import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Loading } from '../../ui/states.tsx';
import { CodeDialog } from './code-dialog.tsx';
import { CREDENTIALS_KEY } from './credentials.ts';
import { enter } from './entering.ts';
import { followEvents } from './events.ts';
import { codeRequest, currentSession, entry } from './session.ts';
import { SignIn } from './sign-in.tsx';
import { useStore } from './store.ts';

/** Shows the viewer to one who is signed in, and keeps it live. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const now = useStore(entry);
  const isIn = now.state === 'in';
  const request = useStore(codeRequest);
  const queries = useQueryClient();

  useEffect(() => {
    const stop = new AbortController();
    // Another tab has signed in or out, or an address with a new key was pasted over this one.
    const onStorage = ({ key, newValue }: StorageEvent): void => {
      if (key === null || (key === CREDENTIALS_KEY && !(newValue && currentSession()))) void enter();
    };
    addEventListener('storage', onStorage, stop);
    addEventListener('hashchange', ({ newURL }) => newURL.includes('#key=') && void enter(), stop);
    return () => stop.abort();
  }, []);

  useEffect(() => {
    if (!isIn) return;
    const stop = followEvents(queries);
    return () => {
      stop();
      codeRequest.get()?.answer(false);
      queries.clear();
    };
  }, [isIn, queries]);

  if (now.state === 'checking') return <Loading />;
  if (!isIn) return <SignIn entry={now} />;
  return (
    <>
      {children}
      {request && <CodeDialog onEnd={request.answer} />}
    </>
  );
}
