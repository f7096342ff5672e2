import type { Call } from '../../../graph/answers/call.ts';
import { groupBy } from '../../../graph/collections.ts';
import { inEach, type Member } from '../../../graph/organisation/members.ts';
import { lineReader } from '../../../graph/sources.ts';

interface Cited {
  repository: string;
  path: string;
  line: number;
}

/** Gives the text at each of these places, where the caller may see it. Each repository is read once. */
export async function citedLines(
  call: Call,
  members: readonly Member[],
  places: readonly Cited[],
): Promise<(place: Cited) => string | undefined> {
  const byRepository = groupBy(places, ({ repository }) => repository);
  const cited = members.filter(({ repository }) => byRepository.has(repository.name));
  const readers = await inEach(call, cited, ({ graph, repository }) =>
    lineReader(
      graph,
      byRepository.get(repository.name)!.map(({ path }) => path),
    ),
  );
  const lineIn = new Map(readers.map(({ header, result }) => [header.name, result]));
  return ({ repository, path, line }) => lineIn.get(repository)?.(path, line);
}
