// The counterpart of product.mjs on NATS and Neo4j. The checkout is a remote, and every caller works outside it.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { startStack } from '../scripts/stack/stack.mjs';
import { milliseconds } from './measure.mjs';
import { productIn } from './product.mjs';
import { scratch } from './repositories.mjs';
import { ask, createClient, git, mcpOverHttp, operationNamed } from './test-helpers.mjs';

const BRANCH = 'published';

/** `serviceVariables` name the model and the like, which here are settings of the services and hold for every call. */
export async function platformProductIn(root, serviceVariables) {
  const stack = await startStack({ env: serviceVariables });
  const pids = [stack.neo4j, stack.nats, ...Object.values(stack.processes)].flatMap((part) => part?.pid ?? []);
  const call = ({ name }, input, token = stack.token) => createClient({ url: stack.queryUrl, token }).call(name, input);

  /** Outside a checkout, a question must name its repository. */
  const aboutRoot = (connection) => ({
    close: async () => {},
    ...connection,
    pids: [...pids, ...(connection.pids ?? [])],
    call(operation, input, token) {
      const takesRepo = 'repo' in operationNamed(operation.name).input.shape;
      return connection.call(operation, takesRepo ? { repo: basename(root), ...input } : input, token);
    },
  });

  /** Commits the working tree on the branch that the platform follows, and waits until it is indexed. */
  async function publish(folder = root) {
    git(folder, 'add', '--all');
    const commit = git(folder, 'commit-tree', git(folder, 'write-tree').trim(), '-p', 'HEAD', '-m', 'Edit').trim();
    git(folder, 'reset', '-q');
    git(folder, 'branch', '--force', BRANCH, commit);
    let { job } = await call({ name: 'add_repo' }, { url: pathToFileURL(folder).href, branch: BRANCH });
    while (!job.ended_at) ({ job } = await sleep(20).then(() => call({ name: 'get_job' }, { id: job.id })));
    if (job.state !== 'done') throw new Error(`Indexing ${folder} failed: ${job.error}`);
  }

  const productWith = (variables) => {
    const remote = { CODEATLAS_REMOTE: stack.queryUrl, CODEATLAS_TOKEN: stack.token };
    const caller = productIn(scratch(), { ...remote, ...variables });
    return {
      root,
      cli: caller.cli,
      with: (more) => productWith({ ...variables, ...more }),
      coldIndex: async () => ({ seconds: (await milliseconds(publish)) / 1000 }),
      add: publish,
      publish,
      close: stack.stop,
      overCli: async () => aboutRoot(await caller.overCli()),
      overHttp: async () => aboutRoot({ call }),
      async overMcp() {
        const client = await mcpOverHttp(stack.mcpUrl, stack.token);
        return aboutRoot({ call: ({ name }, input) => ask(client, name, input), close: () => client.close() });
      },
    };
  };
  return productWith({});
}
