import { expect, test } from 'vitest';
import { pack } from '../storage/packing.ts';
import { generation } from '../testing/sample-graph.ts';
import { Snapshots } from './snapshots.ts';

const TEXT = 'x'.repeat(5 << 20);

/** Over a server on which every file of every repository has 5 MB. */
function replica() {
  const server = { commit: 'first', loads: 0 };
  const run = async (_cypher: string, { files }: { files?: string[] }) => {
    if (!files) return [[pack({ generation: generation(1), totals: {}, build: 'build', commit: server.commit }), '[]']];
    server.loads++;
    return [server.commit, ...files.map((file) => [file, TEXT])];
  };
  const snapshots = new Snapshots({ run } as never, { find: async () => server.commit } as never);
  /** Reads so many files one by one, and tells how many came from the server. */
  async function loadsOf(repo: string, count: number, start = 0) {
    const before = server.loads;
    for (let file = start; file < start + count; file++)
      await snapshots.read(repo, (graph) => graph.sources([`${file}`]));
    return server.loads - before;
  }
  return { server, snapshots, loadsOf };
}

test('a repository with a full cache keeps what it used lately when another is read', async () => {
  const { loadsOf } = replica();
  await loadsOf('busy', 12);
  await loadsOf('other', 2);
  expect([await loadsOf('busy', 5, 7), await loadsOf('other', 2), await loadsOf('busy', 1)]).toEqual([0, 0, 1]);
});

test('beyond the budget, the repository that was read longest ago goes', async () => {
  const { loadsOf } = replica();
  for (const repo of ['a', 'b', 'c']) await loadsOf(repo, 5);
  expect([await loadsOf('b', 5), await loadsOf('c', 5), await loadsOf('a', 5)]).toEqual([0, 0, 5]);
});

test('a database that is put back to a commit which was already outdated answers again', async () => {
  const { server, snapshots, loadsOf } = replica();
  const earlier = await snapshots.read('repo', async (graph) => graph);
  server.commit = 'second';
  await expect(earlier.sources(['a'])).rejects.toThrow('The graph changed during the read.');
  server.commit = 'first';
  expect(await loadsOf('repo', 1)).toBe(1);
});
