import type { Operation } from '../../contracts/operation.ts';
import NEXT_STEPS from '../next-steps.json' with { type: 'json' };
import { EXIT_MISSED, print, printNote, showProgress } from '../output.ts';
import { isOfLibrary } from '../remote/routing.ts';
import { readSettings, type Flags } from '../settings.ts';
import { localActor } from '../user.ts';

const PAGE_BYTES = 16_000_000;

/** Runs an operation's command, on this machine or on a platform, and prints what comes of it. */
export async function answer(operation: Operation, input: object, flags: Flags, sequelInput?: object): Promise<void> {
  const canBeLive = process.stdout.isTTY && process.env.TERM !== 'dumb' && !flags.json && !flags.once;
  if (operation.name === 'get_dashboard' && canBeLive)
    return (await import('../dashboard/live.ts')).showDashboard(input, flags);
  const { home, root, remote } = await readSettings(['home', 'root', 'remote'], flags);
  const workflows = Array.isArray(flags.run)
    ? await (await import('./workflows.ts')).runWorkflows(flags.run, { root, remote })
    : undefined;
  const deployment = remote
    ? await (await import('../remote/deployment.ts')).connectRemoteDeployment(remote, flags)
    : await (await import('../local-deployment.ts')).startLocalDeployment({ home, watch: 'off' });
  const { call, close } = deployment;
  try {
    let firstIndexOf: string | undefined;
    if ('bus' in deployment && process.stderr.isTTY) {
      const { bus } = deployment;
      await bus.subscribe('progress', showProgress);
      await bus.subscribe('indexed', ({ repository, generation }) => {
        if (generation.number === 1 && !repository.isRemote) firstIndexOf = repository.root;
      });
    }

    // All pages are printed, and each one costs a check for changed files.
    const paging = 'cursor' in operation.input.shape ? { budget: PAGE_BYTES } : {};
    const session = { folder: root, actor: localActor(), workflows };
    if (isOfLibrary(operation)) {
      const run = { operation, call, session, home, isRemote: Boolean(remote), isJson: Boolean(flags.json) };
      return await (await import('../library/commands.ts')).runLibraryCommand(run, input);
    }
    if (/^(?:scout|forget)_plans$/.test(operation.name)) {
      const { withPlansSent } = await import('../scout/send.ts');
      input = await withPlansSent(operation.name, input, (plans) => call('save_plans', plans, session));
    }
    if (typeof flags.out === 'string') {
      const ask = (page: object): Promise<unknown> => call(operation.name, { ...input, ...page }, session);
      if (operation.name === 'migrate_consumers')
        return await (await import('./migrate.ts')).writePatches(ask, flags.out, Boolean(flags.json));
      const { writeContext } = await import('../context/command.ts');
      return await writeContext(ask, input, flags.out, Boolean(flags.json));
    }
    if (operation.sequel) {
      const { answerWithSequel } = await import('./sequel.ts');
      return await answerWithSequel(call, session, operation, { input, sequelInput, asJson: Boolean(flags.json) });
    }
    let cursor: string | undefined;
    do {
      let output = await call(operation.name, { ...paging, ...input, ...(cursor && { cursor }) }, session);
      // On this machine, the summarizer's jobs run in this process.
      const runsHere = !remote && operation.service === 'summarizer' && Boolean(operation.jobs?.(output).length);
      if (flags.wait || runsHere) {
        if (runsHere && process.stderr.isTTY) printNote(`${operation.render(output)}\n`);
        const { followJobs } = await import('../follow-jobs.ts');
        // On this machine, nothing takes an indexing job from a queue.
        const awaited = remote || runsHere ? (['queued', 'running'] as const) : (['running'] as const);
        output = await followJobs(call, output, operation.jobs!(output), [...awaited]);
      }
      await print(flags.json ? JSON.stringify(output) : operation.render(output));
      if (operation.missed?.(output)) process.exitCode = EXIT_MISSED;
      cursor = (output as { next_cursor?: string }).next_cursor;
    } while (cursor);

    if (firstIndexOf && operation.service === 'ingest' && process.stdout.isTTY) {
      printNote([`\nNext, in ${firstIndexOf}:`, ...NEXT_STEPS].join('\n  '));
    }
  } finally {
    await close();
  }
}
