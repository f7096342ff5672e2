import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Access } from '../../../adapters/git/access.ts';
import { finishGit, GitFailure } from '../../../adapters/git/process.ts';
import { listReferences, reachRemote, type RemoteCall } from '../../../adapters/git/remote.ts';
import { entriesOf, gitValue } from '../../../adapters/git/run.ts';
import type { Requests } from '../../../contracts/bus.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { quoted } from '../../../contracts/git-names.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Store } from '../../../contracts/store.ts';
import { hashOf } from '../../../graph/file-content.ts';
import type { RemoteOptions } from '../remotes/context.ts';
import { foldersRefused } from '../repositories.ts';
import { editedLines } from './edited-file.ts';
import { indexedState } from './patches.ts';

const REMOTE_SECONDS = 600;
const LOCAL_SECONDS = 120;
const MADE = 'refs/heads/made';

type Push = Requests['ingest.push'];

/** It works in a bare repository of its own, so no checkout and no mirror is written to. */
export async function pushEdits(store: Store, options: RemoteOptions, push: Push['message']): Promise<Push['reply']> {
  const { repository, branch } = push;
  if (!repository.isRemote && !options.allowsFolders) throw foldersRefused();
  const { revision, sources } = await indexedState(store, push);
  if (!revision) throw new CodeatlasError('invalid_input', `${repository.name} has no commit`);
  const endpoint = new Access(options.allowed, options.credentials).endpointOf(await urlOf(repository));
  const { url } = endpoint.address;
  const call = {
    folder: await mkdtemp(join(tmpdir(), 'codeatlas-push-')),
    endpoint,
    signal: AbortSignal.timeout(2 * REMOTE_SECONDS * 1000),
  };
  const reference = `refs/heads/${branch}`;
  try {
    const taken = new CodeatlasError(
      'invalid_input',
      `${url} has a branch ${branch} already, and none is ever overwritten`,
    );
    if ((await listReferences(call, [reference])).revisions.has(reference)) throw taken;
    await git(call, [
      'init',
      '--bare',
      '--quiet',
      '--template=',
      `--object-format=${revision.length > 40 ? 'sha256' : 'sha1'}`,
    ]);
    // Taking the commit from the remote also makes sure that none of a user's unpushed work goes along.
    await reachRemote(call, ['fetch', '--quiet', '--no-tags', '--depth=1'], [revision], REMOTE_SECONDS).catch(
      (error: unknown) => {
        const isMissing = error instanceof GitFailure && /not our ref|unadvertised|remote ref/.test(error.message);
        throw isMissing
          ? new CodeatlasError(
              'invalid_input',
              `${url} lacks the indexed commit ${revision.slice(0, 10)}; push that first`,
            )
          : error;
      },
    );
    const commit = await commitOf(call, revision, sources, push);
    // An empty lease forces nothing: it demands that the branch is absent. A plain push would advance one made meanwhile.
    const flags = ['--quiet', '--no-verify', '--no-follow-tags', '--no-signed', `--force-with-lease=${reference}:`];
    await reachRemote(call, ['push', ...flags], [`${commit}:${reference}`], REMOTE_SECONDS).catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      throw /stale info/.test(error.message)
        ? taken
        : new GitFailure(error.message.replace('cannot read', 'cannot push to'));
    });
    return { url, commit };
  } catch (error) {
    throw error instanceof GitFailure ? new CodeatlasError('unavailable', error.message) : error;
  } finally {
    await rm(call.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function urlOf({ name, root, isRemote }: Repository): Promise<string> {
  if (isRemote) return root;
  const url = await gitValue(root, 'config', '--get', 'remote.origin.url');
  if (!url) throw new CodeatlasError('invalid_input', `${name} has no remote called origin`);
  return isAbsolute(url) ? pathToFileURL(url).href : url;
}

async function commitOf(
  call: RemoteCall,
  revision: string,
  sources: ReadonlyMap<string, string>,
  { name, files, author, message }: Push['message'],
): Promise<string> {
  const entries = entriesOf((await git(call, ['ls-tree', '-r', '-z', revision])).toString());
  const tree = new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(/[ \t]/, 3)]));
  const changes: string[] = [];
  for (const file of files) {
    const { path, hash } = file;
    const [mode, type, id] = tree.get(path) ?? [];
    const bytes = type === 'blob' ? await git(call, ['cat-file', 'blob', id!]) : undefined;
    // A checkout may have CRLF where its commit has not.
    const versions = bytes ? [bytes, Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')] : [];
    if (!versions.some((each) => hashOf(each) === hash))
      throw new CodeatlasError('invalid_input', `${path} has changes that are not committed`);
    const lines = editedLines(bytes!, sources.get(path)!, name, file);
    if (typeof lines === 'string') throw new CodeatlasError('invalid_input', `${path}: ${lines}`);
    const edited = join(call.folder, 'edited');
    await writeFile(edited, Buffer.concat(lines.map(({ after }) => after)));
    const blob = (await git(call, ['hash-object', '-w', '--no-filters', '--', edited])).toString().trim();
    changes.push(`M ${mode} ${blob} ${quoted(path)}`);
  }
  const when = `<codeatlas@noreply.invalid> ${Math.floor(Date.now() / 1000)} +0000`;
  const stream = [
    `commit ${MADE}`,
    `author ${author.replace(/[<>\p{Cc}]/gu, ' ')} ${when}`,
    `committer Codeatlas ${when}`,
    `data ${Buffer.byteLength(message) + 1}\n${message}`,
    `from ${revision}`,
    ...changes,
  ];
  await git(call, ['fast-import', '--quiet'], `${stream.join('\n')}\n`);
  return (await git(call, ['rev-parse', '--verify', MADE])).toString().trim();
}

function git(call: RemoteCall, command: string[], input?: string): Promise<Buffer> {
  return finishGit({ ...call, endpoint: undefined }, command, LOCAL_SECONDS, input);
}
