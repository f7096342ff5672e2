import { availableParallelism } from 'node:os';
import { ancestryOf, type Commit, formatCommits, ignoredRevisions, readCommits } from '../../../adapters/git/log.ts';
import type { ReadGit } from '../../../adapters/git/run.ts';
import {
  type CommitLog,
  LOG_VERSION,
  type LoggedChange,
  type LoggedCommit,
  MAX_COMMITS,
} from '../../../contracts/history.ts';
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

  const missing = ids.filter((id) => !known.has(id));
  const batches = Array.from({ length: Math.ceil(missing.length / COMMITS_PER_PROCESS) }, (_, index) =>
    missing.slice(index * COMMITS_PER_PROCESS, (index + 1) * COMMITS_PER_PROCESS),
  );
  await forEachAtOnce(batches, Math.min(availableParallelism(), MAX_PROCESSES), async (batch) => {
    for (const commit of await readCommits(git, batch, extent.isPartial))
      known.set(commit.id, logged(commit, paths, authors));
  });
  const commits = ids.map((id) => known.get(id)!);

  // The mailmap may have changed, so one commit of each author is asked again.
  const samples = new Map(commits.map(([id, , author]) => [author, id]));
  const mapped = await formatCommits(git, revision, [...samples.values()], '%aN%n%aE');
  return {
    version: LOG_VERSION,
    revision,
    ...extent,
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
