import type { Context } from '../answers/context.ts';
import { historyAtHand, historyOf } from '../history/history.ts';

export interface Recency {
  /** 1 for a file that was worked on in the latest commit, and half as much for every 180 days before. */
  ofFile(path: string): number;
  /** Why no file has any. */
  missing?: string;
}

/** It never waits for git. */
export async function recencyOf(context: Context): Promise<Recency> {
  const history = await historyAtHand(context);
  if (history) {
    const { files, gaps } = history;
    // A file that no commit knows is new, unless the history is not whole.
    return { ofFile: (path) => (files.has(path) ? (files.get(path)!.changes[0]?.weight ?? 0) : Number(!gaps.length)) };
  }
  const without = (cause: string): Recency => ({ ofFile: () => 0, missing: `Recency is not counted: ${cause}.` });
  if (!context.header.revision) return without('there is no git history');
  // A command would have to wait for it before it could end, and a server does not.
  if (context.call.session.patienceMilliseconds === undefined) {
    return without('the history of this commit has not been read; `codeatlas history .` reads it');
  }
  void historyOf(context);
  return without('the history of this commit is still being read');
}
