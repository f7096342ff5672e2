import { historyOfLines } from '../../../adapters/git/lines.ts';
import { formatCommits } from '../../../adapters/git/log.ts';
import { gitOutput, type ReadGit } from '../../../adapters/git/run.ts';
import { CodeatlasError, messageOf } from '../../../contracts/errors.ts';
import {
  type AtRevision,
  type LinesHistory,
  type LinesQuestion,
  storedLog,
  storeLog,
} from '../../../contracts/history.ts';
import type { Store } from '../../../contracts/store.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { foldersRefused } from '../repositories.ts';
import { maskedMessage, readLog } from './read-log.ts';

const BODY_CHARACTERS = 1000;

interface HistorianOptions {
  store: Store;
  allowsFolders: boolean;
  remotes(): Promise<Remotes>;
}

/** Answers questions about commits, from a checkout or from a mirror. It takes no part in indexing. */
export class Historian {
  private readonly stopping = new AbortController();
  private readonly reading = new Map<string, Promise<string>>();

  constructor(private readonly options: HistorianOptions) {}

  /** Callers who ask at the same time share one reading. */
  log(place: AtRevision): Promise<string> {
    const { repository, revision } = place;
    const key = `${repository.id} ${revision}`;
    if (!this.reading.has(key)) {
      const cache = this.options.store.derived(repository.id);
      const reading = this.withGit(place, async (git) =>
        storeLog(cache, await readLog(git, revision, await storedLog(cache))),
      );
      this.reading.set(
        key,
        reading.finally(() => this.reading.delete(key)),
      );
    }
    return this.reading.get(key)!;
  }

  messages(question: AtRevision & { commits: string[] }): Promise<Record<string, string>> {
    return this.withGit(question, async (git) => {
      const bodies = await formatCommits(git, question.revision, question.commits, '%b');
      return Object.fromEntries([...bodies].map(([id, body]) => [id, maskedMessage(body, BODY_CHARACTERS)]));
    });
  }

  lines(question: AtRevision & LinesQuestion): Promise<LinesHistory> {
    const { repository, revision } = question;
    const root = repository.isRemote ? undefined : repository.root;
    return this.withGit(question, (git) => historyOfLines(git, revision, question, root));
  }

  async close(): Promise<void> {
    this.stopping.abort(new CodeatlasError('unavailable', 'Ingest is stopping'));
    await Promise.allSettled(this.reading.values());
  }

  private async withGit<Result>(
    { repository, revision }: AtRevision,
    work: (git: ReadGit) => Promise<Result>,
  ): Promise<Result> {
    const { allowsFolders, remotes } = this.options;
    if (!repository.isRemote && !allowsFolders) throw foldersRefused();
    try {
      const git: ReadGit = repository.isRemote
        ? await (await remotes()).gitOf(repository, revision)
        : (command, input) => gitOutput(repository.root, command, {}, input);
      return await work(async (command, input) => {
        this.stopping.signal.throwIfAborted();
        return git(command, input);
      });
    } catch (error) {
      throw error instanceof CodeatlasError ? error : new CodeatlasError('unavailable', messageOf(error));
    }
  }
}
