import type { Connection } from './connection.ts';

const QUIET_AT = 'UNWIND $repos AS repo MATCH (head:Head {key: repo}) RETURN [repo, head.quietAt]';

/** Looks at the heads of repositories. Those who ask during one look share the next, whichever head they ask for. */
export class Looks {
  private last: Promise<unknown> = Promise.resolve();
  private next?: { repos: Set<string>; found: Promise<Map<string, string>> };

  constructor(private readonly connection: Connection) {}

  /** The commit after which nothing has begun to commit, as of a moment after this call. */
  async quietAt(repo: string): Promise<string | undefined> {
    const { repos, found } = (this.next ??= this.plan());
    repos.add(repo);
    return (await found).get(repo);
  }

  private plan(): NonNullable<Looks['next']> {
    const repos = new Set<string>();
    const found = this.last
      .finally(() => (this.next = undefined))
      .then(async () => new Map(await this.connection.run<[string, string]>(QUIET_AT, { repos: [...repos] })));
    this.last = found;
    // A failure reaches those who are already waiting, and nobody after them.
    found.catch(() => {
      if (this.last === found) this.last = Promise.resolve();
    });
    return { repos, found };
  }
}
