import type { Query, QueryClient } from '@tanstack/react-query';
import type { OperationName } from '../../../client/index.ts';
import type { Change } from '../../../contracts/live-events.ts';

/** It keeps a busy installation from using up a token's calls. */
const PAUSE_MILLISECONDS = 1200;
const PATIENCE_MILLISECONDS = 5000;

const AFFECTED: Partial<Record<Cause, OperationName[]>> = {
  jobs: ['list_repos', 'list_jobs', 'get_job', 'list_dead_letters', 'get_status'],
  access: ['list_teams', 'list_people', 'list_denies', 'list_tokens', 'get_my_access'],
  tool_calls: ['list_tool_calls'],
};

export type Cause = Change | 'tool_calls';

/** Gives a function that has the answers which a change affects read again: at once, and then at a steady pace. */
export function refresherOf(queries: QueryClient): (cause: Cause, repo?: string) => void {
  const pending = new Map<string, [Cause, string | undefined]>();
  let isBusy = false;

  async function refresh(): Promise<void> {
    isBusy = true;
    // Events that came together go together.
    await pause(10);
    while (pending.size > 0) {
      const changes = [...pending.values()];
      pending.clear();
      const reading = queries.invalidateQueries({
        predicate: (query) => changes.some((change) => affects(query, ...change)),
        // A hidden tab reads them when it comes into view.
        refetchType: document.hidden ? 'none' : 'active',
      });
      await Promise.all([pause(PAUSE_MILLISECONDS), Promise.race([reading, pause(PATIENCE_MILLISECONDS)])]);
    }
    isBusy = false;
  }

  return (cause, repo) => {
    pending.set(`${cause} ${repo}`, [cause, repo]);
    if (!isBusy) void refresh();
  };
}

function affects({ queryKey }: Query, cause: Cause, repo: string | undefined): boolean {
  const [name, input] = queryKey as [OperationName, { repo?: string }?];
  if (AFFECTED[cause]?.includes(name) === false) return false;
  return repo === undefined || input?.repo === undefined || input.repo === repo;
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
