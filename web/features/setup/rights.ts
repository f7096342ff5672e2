import { useSession } from '../live/session.ts';

/** Whether the server would let this session change what is indexed, and read the audit log. */
export function useMayOperate(): boolean {
  const { rights } = useSession();
  return rights.scope === 'admin' && !rights.is_restricted;
}
