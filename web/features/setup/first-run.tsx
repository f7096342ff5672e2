import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { Loading } from '../../ui/states.tsx';

/** Stands in for any screen about code while there is none. */
export function FirstRun(): ReactNode {
  const router = useRouter();
  useEffect(() => router.replace('/setup'), [router]);
  return <Loading />;
}
