import { availableParallelism } from 'node:os';
import { ancestryOf, type Commit, formatCommits, ignoredRevisions, readCommits } from '../../../adapters/git/log.ts';
import type { ReadGit } from '../../../adapters/git/run.ts';
import { messageOf } from '../../../contracts/errors.ts';
import {
  type CommitLog,
  LOG_VERSION,
  type LoggedChange,
  type LoggedCommit,
  MAX_COMMITS,
} from '../../../contracts/history.ts';
import { batchesOf } from '../../../graph/collections.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { forEachAtOnce } from '../remotes/concurrency.ts';

const COMMITS_PER_PROCESS = 2000;
const MAX_PROCESSES = 4;
const SUBJECT_CHARACTERS = 160;

/** A commit never changes, so git compares only those that `previous` lacks, whichever revision that was made for. */
export async function readLog(
  git: ReadGit,
  revision: string,
  previous: CommitLog | undefined,
  limit = MAX_COMMITS,
): Promise<CommitLog> {
  const [{ ids, ...extent }, ignored] = await Promise.all([
    ancestryOf(git, revision, limit),
    ignoredRevisions(git, revision),
  ]);
  const reused = previous?.isPartial === extent.isPartial ? previous : undefined;
  const paths = new Numbering(reused?.paths);
  const authors = new Numbering(reused?.authors.map(({ written }) => written));
  const known = new Map(reused?.commits.map((commit) => [commit[0], commit]));
  // Their contents may have been fetched since.
  for (const id of reused?.lacking ?? []) known.delete(id);

  const lacking: string[] = [];
  const missing = ids.filter((id) => !known.has(id));
  const batches = batchesOf(missing, COMMITS_PER_PROCESS);
  await forEachAtOnce(batches, Math.min(availableParallelism(), MAX_PROCESSES), async (batch) => {
    const read = await (extent.isPartial ? readCommits(git, batch, true) : readAroundGaps(git, batch, lacking));
    for (const commit of read) known.set(commit.id, logged(commit, paths, authors));
  });
  const commits = ids.map((id) => known.get(id)!);

  // The mailmap may have changed, so one commit of each author is asked again.
  const samples = new Map(commits.map(([id, , author]) => [author, id]));
  const mapped = await formatCommits(git, revision, [...samples.values()], '%aN%n%aE');
  return {
    version: LOG_VERSION,
    revision,
    ...extent,
    ...(lacking.length > 0 && { lacking }),
    paths: paths.texts,
    authors: authors.texts.map((written, author) => {
      const [name = '', email = ''] = mapped.get(samples.get(author) ?? '')?.split('\n') ?? [];
      return { name, email, written };
    }),
    commits,
    ignored,
  };
}

/** Masking comes first, since a secret that is cut short would not be recognised. */
export function maskedMessage(text: string, characters: number): string {
  const masked = maskSecrets(text.trim().replace(/\r\n?/g, '\n'), '');
  return masked.length > characters ? `${masked.slice(0, characters).replace(/[\uD800-\uDBFF]$/, '')}…` : masked;
}

/** A clone can lack contents without saying so. Only the commits that need them lose anything, and join `lacking`. */
async function readAroundGaps(git: ReadGit, ids: string[], lacking: string[]): Promise<Commit[]> {
  try {
    return await readCommits(git, ids, false);
  } catch (error) {
    if (!/unable to read [\da-f]{40}/.test(messageOf(error))) throw error;
  }
  const commits = new Map((await readCommits(git, ids, true)).map((commit) => [commit.id, commit]));
  if (ids.length === 1) lacking.push(...ids);
  else {
    // Git compares contents only where one file goes and another comes.
    const moving = [...commits.values()]
      .filter(({ changes }) => ['A', 'D'].every((wanted) => changes.some(({ kind }) => kind === wanted)))
      .map(({ id }) => id);
    for (const half of batchesOf(moving, Math.ceil(moving.length / 2))) {
      for (const commit of await readAroundGaps(git, half, lacking)) commits.set(commit.id, commit);
    }
  }
  return [...commits.values()];
}

function logged({ id, time, author, subject, changes }: Commit, paths: Numbering, authors: Numbering): LoggedCommit {
  const numbered = changes.map(({ kind, path, from }): LoggedChange =>
    from === undefined ? [kind, paths.of(path)] : [kind, paths.of(path), paths.of(from)],
  );
  return [id, time, authors.of(author), maskedMessage(subject, SUBJECT_CHARACTERS), numbered];
}

class Numbering {
  readonly texts: string[];
  private readonly numbers: Map<string, number>;

  constructor(texts: readonly string[] = []) {
    this.texts = [...texts];
    this.numbers = new Map(texts.map((text, number) => [text, number]));
  }

  of(text: string): number {
    if (!this.numbers.has(text)) this.numbers.set(text, this.texts.push(text) - 1);
    return this.numbers.get(text)!;
  }
}
