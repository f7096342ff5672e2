import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { isBranchName } from '../../contracts/address.ts';
import { BlobReader } from './blobs.ts';
import { DIFF_FLAGS } from './diff.ts';
import { finishGit, GitFailure } from './process.ts';
import { listReferences, reachRemote, type RemoteCall, type Tip } from './remote.ts';
import { entriesOf, type ReadGit } from './run.ts';

const FETCH_SECONDS = 1800;
const LOCAL_SECONDS = 300;
const TIP = 'refs/heads/indexed';
/** Without `--update-shallow`, a fetch from a shallow clone succeeds and moves no reference. */
const FETCH =
  'fetch --quiet --no-tags --no-recurse-submodules --no-write-fetch-head --no-auto-gc --update-shallow'.split(' ');

export interface TreeEntry {
  path: string;
  kind: 'file' | 'link' | 'submodule';
  id: string;
  size: number;
  /** Its path is not valid UTF-8, and so was changed by reading it. */
  isGarbled: boolean;
}

/** A bare copy of one branch of a remote. It is only a cache. A `GitFailure` may mean that it is damaged. */
export class Mirror {
  constructor(private readonly call: RemoteCall) {}

  get exists(): boolean {
    return existsSync(this.call.folder);
  }

  /** Gives the commit that was fetched, which may be later than `tip`. Only one process may do this at a time. */
  async fetch({ revision, branch }: Tip & { revision: string }): Promise<string> {
    await this.create(revision);
    const source = branch === undefined ? 'HEAD' : `refs/heads/${branch}`;
    await reachRemote(this.call, FETCH, [`+${source}:${TIP}`], FETCH_SECONDS);
    return (await this.run('rev-parse', '--verify', `${TIP}^{commit}`)).toString().trim();
  }

  async entries(revision: string): Promise<TreeEntry[]> {
    const output = await this.run('ls-tree', '-r', '-z', '--long', revision);
    const isText = isUtf8(output);
    return entriesOf(output.toString()).map((line) => {
      const tab = line.indexOf('\t');
      const [mode, , id, size] = line.slice(0, tab).split(/ +/);
      const path = line.slice(tab + 1);
      if (size === 'BAD') throw new GitFailure(`the mirror has lost ${id}`);
      const kind = mode === '120000' ? 'link' : mode === '160000' ? 'submodule' : 'file';
      return { path, kind, id: id!, size: Number(size), isGarbled: !isText && path.includes('\uFFFD') };
    });
  }

  openBlobs(): BlobReader {
    return new BlobReader({ folder: this.call.folder, signal: this.call.signal });
  }

  /** The unified diff from `base` to `revision`, or from their merge base when `base` is a branch. */
  async diff(revision: string, base: string): Promise<string> {
    const { commit, isBranch } = await this.resolve(revision, base);
    const start = isBranch ? await this.mergeBase(commit, revision) : commit;
    if (!start) throw new CodeatlasError('invalid_input', `${base} shares no history with the indexed commit`);
    return (await this.run('diff-tree', '-r', ...DIFF_FLAGS, start, revision, '--')).toString();
  }

  mergeBase(one: string, other: string): Promise<string | undefined> {
    return this.lookUp('merge-base', one, other);
  }

  /** Fetches the commit that `base` names on the remote. `HEAD` means `revision`. */
  async resolve(revision: string, base: string): Promise<{ commit: string; isBranch: boolean }> {
    const unknown = new CodeatlasError(
      'invalid_input',
      `${JSON.stringify(base)} is not a commit, branch or tag of ${this.call.endpoint.address.url}`,
    );
    const [, name = '', steps] = /^(?:origin\/)?([^~^]+)((?:[~^]\d*)*)$/.exec(base) ?? [];
    if (name !== 'HEAD' && !(name && isBranchName(name))) throw unknown;
    await this.require(revision);

    const [branchName, tagName] = [`refs/heads/${name}`, `refs/tags/${name}`];
    const listed = name === 'HEAD' ? undefined : (await listReferences(this.call, [branchName, tagName])).revisions;
    const named = listed ? (listed.get(tagName) ?? listed.get(branchName)) : revision;
    if (named) await this.require(named);
    else if (!/^[\da-f]{4,64}$/.test(name)) throw unknown;
    // The head of a pull request from a fork is on no branch.
    else if (name.length === revision.length)
      await this.require(name).catch((error: unknown) => {
        throw error instanceof GitFailure && /not our ref|unadvertised object/.test(error.message) ? unknown : error;
      });
    const commit = await this.lookUp('rev-parse', '--verify', '--quiet', `${named ?? name}${steps}^{commit}`);
    if (!commit) throw unknown;
    return { commit, isBranch: !steps && !!listed?.has(branchName) && !listed.has(tagName) };
  }

  /** A replica that did not index `revision` fetches it first. */
  async readerAt(revision: string): Promise<ReadGit> {
    await this.require(revision);
    const call = { ...this.call, endpoint: undefined };
    return async (command, input) => (await finishGit(call, command, LOCAL_SECONDS, input)).toString();
  }

  /** Packs what many fetches have left, when git thinks that it is time. */
  async tidy(): Promise<void> {
    await finishGit({ ...this.call, endpoint: undefined }, ['gc', '--auto', '--quiet'], FETCH_SECONDS);
  }

  remove(): Promise<void> {
    return removeMirror(this.call.folder);
  }

  /** This moves no reference, so it can run beside `fetch`. */
  private async require(object: string): Promise<void> {
    await this.create(object);
    if (await this.lookUp('rev-parse', '--verify', '--quiet', `${object}^{commit}`)) return;
    // A pack appears at once. Of loose objects the commit comes first, and would pass for all of them.
    await reachRemote(this.call, [...FETCH, '--keep'], [object], FETCH_SECONDS);
  }

  /** The folder gets its name once it is a repository, since others use it as soon as it exists. */
  private async create(sampleId: string): Promise<void> {
    if (this.exists) return;
    const { folder, signal } = this.call;
    await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
    const draft = await mkdtemp(join(dirname(folder), '.draft-'));
    const format = `--object-format=${sampleId.length > 40 ? 'sha256' : 'sha1'}`;
    try {
      await finishGit({ folder: draft, signal }, ['init', '--bare', '--quiet', '--template=', format], LOCAL_SECONDS);
      await rename(draft, folder).catch((error: unknown) => (this.exists ? undefined : Promise.reject(error)));
    } finally {
      await removeMirror(draft);
    }
  }

  private async lookUp(...command: string[]): Promise<string | undefined> {
    try {
      return (await this.run(...command)).toString().trim();
    } catch (error) {
      if (error instanceof GitFailure) return undefined;
      throw error;
    }
  }

  private run(...command: string[]): Promise<Buffer> {
    return finishGit({ ...this.call, endpoint: undefined }, command, LOCAL_SECONDS);
  }
}

export function removeMirror(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
