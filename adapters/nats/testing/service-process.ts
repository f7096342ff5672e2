// A process that the tests can kill. It reports each piece of work that it starts to its parent.
import { connectNatsBus } from '../bus.ts';

const bus = await connectNatsBus(JSON.parse(process.argv[2]));
const role = process.argv[3];
process.on('disconnect', () => process.exit());

async function act(name: string, report: unknown) {
  await new Promise((sent) => process.send!(report, sent));
  if (role === 'hang') await new Promise(() => {});
  if (name.startsWith('poison')) process.kill(process.pid, 'SIGKILL');
  // Long enough to be under way when the poison strikes.
  await new Promise((resolve) => setTimeout(resolve, 100));
}

await bus.serve('ingest.diff', async ({ base }) => (await act(base!, base), ''));
await bus.work(['index.push'], ({ repositoryId }, { attempt }) => act(repositoryId, `${repositoryId} ${attempt}`), {
  concurrency: 2,
});
await bus.serve(
  'parser.parse',
  async (jobs) => {
    const paths = jobs.map(({ path }) => path);
    await act(paths.find((path) => path.startsWith('poison')) ?? '', paths.join());
    return paths.map((path) => ({ skipped: `parsed ${path}` }));
  },
  { concurrency: 4 },
);
process.send!('ready');
