import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Narration } from '../../../contracts/operations/pages/result.ts';
import { MAIN_PAGES } from '../../../contracts/pages.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Draft } from './render/pages.ts';

/** Asks the summarizer, outside any read. A summarizer that is out of reach costs the introductions alone. */
export async function narrate(
  { bus, session, sightOf }: Call,
  repository: Repository,
  drafts: readonly Draft[],
  deadline: number,
): Promise<Narration[]> {
  if (sightOf(repository).level !== 'code') return [];
  const pages = drafts
    .filter(({ wantsNarration }) => wantsNarration)
    .map(({ path, title, body }) => ({ path, text: [title, ...body].join('\n') }));
  if (pages.length === 0) return [];
  const patience = deadline < Infinity && { patienceMilliseconds: Math.max(0, deadline - Date.now()) };
  try {
    return await bus.request('summarizer.narrate', {
      repository,
      session: { credential: session.credential, signal: session.signal, ...patience },
      pages,
    });
  } catch (error) {
    if (!(error instanceof CodeatlasError)) throw error;
    return [{ page: MAIN_PAGES.overview, state: 'failed', reason: error.message }];
  }
}
