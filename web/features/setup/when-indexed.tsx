import { DatabaseZap } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { CodeatlasError } from '../../../client/index.ts';
import { useOperation } from '../../api/operations.ts';
import { useRepo, useRepositories } from '../../api/view.ts';
import { Empty, Failure, Loading } from '../../ui/states.tsx';
import { indexing } from '../live/events.ts';
import { IndexingProgress } from '../live/indexing-progress.tsx';
import { useStore } from '../live/store.ts';

/** Holds a screen about code back until there is some: it leads to Setup, or shows a first index at work. */
export function WhenIndexed({ children }: { children: ReactNode }): ReactNode {
  const repositories = useRepositories().data?.repositories ?? [];
  const repo = useRepo();
  const entry = repositories.find(({ name }) => name === repo);
  const isWaiting = entry !== undefined && !entry.indexed_at;
  // Asking also starts the indexing of a folder whose first index was cut short.
  const status = useOperation('get_status', isWaiting ? { repo } : undefined);
  const progress = useStore(indexing).find((each) => each.repo === repo);
  if (repositories.length === 0) return <ToSetup />;
  if (!isWaiting || status.data) return children;

  const { error } = status;
  const hasStopped = entry.state === 'failing' || entry.state === 'paused';
  const hasFailed = error && (hasStopped || !(error instanceof CodeatlasError && error.code === 'not_indexed'));
  return (
    <>
      <h1 className="visually-hidden">First index</h1>
      {hasFailed ? (
        <Failure error={error} retry={status.refetch} />
      ) : (
        <Empty icon={DatabaseZap} title={`Indexing ${repo}`} action={progress && <IndexingProgress {...progress} />}>
          This screen opens when the first graph is whole.
        </Empty>
      )}
    </>
  );
}

function ToSetup(): ReactNode {
  const router = useRouter();
  useEffect(() => router.replace('/setup'), [router]);
  return <Loading />;
}
