import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Empty, Loading } from '../../ui/states.tsx';
import { useSession } from './session.ts';

/** Stands in for what the level `metadata` hides, which would otherwise fail, or look as if there were none. */
export function NeedsCode({ children }: { children?: ReactNode }): ReactNode {
  const seesCode = useSeesCode();
  if (seesCode === undefined) return <Loading />;
  if (seesCode) return children;
  return (
    <Empty icon={EyeOff} title="This needs access to the code">
      Your access to this repository gives names and places only.
    </Empty>
  );
}

/** Undefined until that is known. */
export function useSeesCode(): boolean | undefined {
  const repo = useRepo();
  const { is_restricted } = useSession().rights;
  const { data, error } = useOperation('get_status', is_restricted && repo ? { repo } : undefined);
  // After a failure, each part asks for itself and shows its own.
  return !is_restricted || error ? true : data && data.repository.level !== 'metadata';
}
