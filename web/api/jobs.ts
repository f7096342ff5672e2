import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { JobView } from '../../contracts/operations/jobs.ts';
import { useOperation } from './operations.ts';

/** Follows a job to its end, and then refreshes what is on screen. */
export function useJob(id: string | undefined): { job?: JobView; isRunning: boolean; error: Error | null } {
  const queries = useQueryClient();
  const { data, error } = useOperation('get_job', id ? { id } : undefined, {
    repeatsWhile: ({ job }) => !hasEnded(job),
  });
  const isOver = data !== undefined && hasEnded(data.job);
  useEffect(() => {
    if (isOver) void queries.invalidateQueries();
  }, [id, isOver, queries]);
  return { job: data?.job, isRunning: id !== undefined && !isOver && !error, error };
}

function hasEnded({ state }: JobView): boolean {
  return state !== 'queued' && state !== 'running';
}
