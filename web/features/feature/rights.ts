import { useSession } from '../live/session.ts';

export function useMayWrite(): boolean {
  return useSession().rights.scope !== 'read';
}

/** Whether the server would take a person's ruling from this session. Locally the terminal's code is asked for then. */
export function useMayRule(): boolean {
  const { place, rights } = useSession();
  return useMayWrite() && (place === 'local' || rights.kind === 'person');
}
