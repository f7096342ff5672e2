import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkoutWith, folderWith, git, write } from '../../adapters/git/testing/folders.ts';
import { createQuery } from '../query/service.ts';
import { deploy } from './testing/deployment.ts';

type Deployment = Awaited<ReturnType<typeof deploy>>;

/** Two processes that share a home. */
async function pair(): Promise<[Deployment, Deployment]> {
  const one = await deploy();
  return [one, await deploy('off', one.home)];
}

/** Lets something happen just before a store's next write. */
function beforeWrite({ store }: Deployment, happen: () => Promise<unknown>): void {
  const real = store.write;
  vi.spyOn(store, 'write').mockImplementationOnce((id, work) => happen().then(() => real(id, work)));
}

/** Lets something happen between the next look at the working tree and the reading of the graph. */
function afterRefresh({ bus }: Deployment, happen: () => Promise<unknown>): void {
  const real = bus.request.bind(bus);
  vi.spyOn(bus, 'request').mockImplementationOnce((subject, message) => real(subject, message).finally(happen));
}

const source = async (atlas: Deployment, folder: string): Promise<string> =>
  JSON.stringify(await createQuery(atlas)('search_text', { pattern: 'version' }, { folder }));

test('an update that began before the last edit does not pass for fresh', async () => {
  const root = folderWith({ 'a.md': 'version one' });
  const [asker, writer] = await pair();
  await asker.index(root);
  // To the asker, this is an update that had read the file before it was changed back.
  afterRefresh(asker, async () => {
    write(root, { 'a.md': 'version two' });
    await writer.index(root);
    write(root, { 'a.md': 'version one' });
  });
  expect(await source(asker, root)).toMatch(/"fresh":true.*version one/);
});

test.each([beforeWrite, afterRefresh])('a question about its own folder outlasts a removal: %o', async (when) => {
  const root = folderWith({ 'a.md': 'version one' });
  const [asker, remover] = await pair();
  when(asker, () => remover.operate('remove_repo', { repo: 'project' }));
  expect(await source(asker, root)).toMatch(/"fresh":true.*version one/);
  expect(await asker.store.repositories()).toMatchObject([{ root }]);
});

test('an update that waited for a removal leaves no graph behind', async () => {
  const root = folderWith({ 'a.md': '' });
  const [writer, remover] = await pair();
  const { repository } = await writer.refresh({ folder: root });
  write(root, { 'b.md': '' });
  beforeWrite(writer, () => remover.operate('remove_repo', { repo: 'project' }));
  await expect(writer.refresh({}, 'project')).rejects.toThrow('Unknown repository "project"');
  await expect(writer.store.read(repository.id, (graph) => graph.files())).rejects.toThrow('not indexed');
});

test('of two new clones, only one takes over the graph of a folder that is gone', async () => {
  const gone = checkoutWith({ 'a.md': '' });
  const [one, other] = await pair();
  await one.index(gone);
  const roots = ['first', 'second'].map((name) => join(dirname(gone), name));
  for (const root of roots) git(gone, 'clone', '-q', gone, root);
  rmSync(gone, { recursive: true });
  const real = one.store.repositories;
  const before = await real();
  await other.index(roots[1]!);
  // It sees the catalogue as it was, until it writes.
  const listing = vi.spyOn(one.store, 'repositories').mockResolvedValue(before);
  beforeWrite(one, async () => listing.mockRestore());
  await one.index(roots[0]!);
  expect((await real()).map(({ root }) => root)).toEqual(roots);
  expect((await real())[1]!.id).toBe(before[0]!.id);
});

test('a home inside the folder is not indexed', async () => {
  const root = folderWith({ 'a.md': '' });
  const atlas = await deploy('off', join(root, 'state'));
  expect((await atlas.index(root)).files).toEqual({ indexed: 1, partial: 0, skipped: 0 });
});
