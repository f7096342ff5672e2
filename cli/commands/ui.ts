import type { RequestListener } from 'node:http';
import { createInterface } from 'node:readline';
import type { z } from 'zod';
import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { CallOperation } from '../../contracts/operation.ts';
import type { listRepos } from '../../contracts/operations/status.ts';
import manifest from '../../package.json' with { type: 'json' };
import { CODE_MINUTES, TerminalSessions } from '../../services/query/access/terminal-sessions.ts';
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { terminalSignIn } from '../../services/query/http/sign-in.ts';
import { viewerFiles } from '../../services/query/http/viewer.ts';
import { startGatedDeployment } from '../local-server.ts';
import { openBrowser } from '../open-browser.ts';
import { print, printNote } from '../output.ts';
import { SERVICE_SETTINGS } from '../platform/service-settings.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';

const HOST = '127.0.0.1';
const USUAL_PORTS = Array.from({ length: 10 }, (_, index) => 7717 + index);
/** A longer first index goes on behind the open page, which shows its progress. */
const SYNC_MILLISECONDS = 500;

export async function ui(flags: Flags): Promise<void> {
  const settings = await readSettings(SERVICE_SETTINGS.all, flags);
  const deployment = await startGatedDeployment(settings);
  // Whatever reads a pipe or a file may be an agent. So there no code is even made.
  const sessions = new TerminalSessions(localActor().name, Boolean(process.stdout.isTTY), (event) => {
    const news = event === 'used' ? 'A browser has used the code.' : 'The code has ended after too many wrong tries.';
    void print(`${news} Press Enter for a new one.`);
  });
  const { call, rightsOf, identify } = sessions.beside(deployment.gate, deployment.call);
  const app = createApp({
    host: HOST,
    publicHosts: [],
    rightsOf,
    api: {
      call,
      live: { hub: deployment.hub, identify },
      session: sessionIn(settings.root),
      version: manifest.version,
    },
    open: [terminalSignIn(sessions, rightsOf), viewerFiles()],
  });
  const server = await listen(flags.port === undefined ? USUAL_PORTS : [settings.port], app);

  const close = async (): Promise<void> => {
    await server.close();
    await deployment.close();
  };
  await runUntilStopped(close, async () => {
    const view = flags.open ? await sync(deployment.bus, settings.root) : '/';
    const address = new URL(`${view}#key=${sessions.key}`, server.url);
    await print(`Open ${address.href}`);
    await offerCodes(sessions);
    void warmMap(deployment.call, settings.root);
    if (flags.open && !(await openBrowser(address))) printNote('No browser was opened. Open the address yourself.');
  });
}

async function listen([port, ...others]: number[], app: RequestListener): ReturnType<typeof startHttpServer> {
  try {
    return await startHttpServer({ host: HOST, port: port! }, app);
  } catch (error) {
    if (!others.length) throw new CodeatlasError('unavailable', messageOf(error).replace(' or --host', ''));
    printNote(`Port ${port} is taken.`);
    return listen(others, app);
  }
}

/** Starts to index and watch the folder, and gives the view to open. `/` and the home folder are refused. */
async function sync(bus: Bus, folder: string): Promise<string> {
  try {
    const session = { folder, patienceMilliseconds: SYNC_MILLISECONDS };
    const { repository } = await bus.request('ingest.refresh', { session });
    await print(`Watching ${repository.name} (${repository.root}). Ctrl+C stops.`);
    return `/?repo=${encodeURIComponent(repository.name)}`;
  } catch (error) {
    if (!(error instanceof CodeatlasError)) throw error;
    if (error.code === 'not_indexed') {
      await print('The first index goes on, and the viewer shows its progress. Ctrl+C stops.');
      return '/';
    }
    printNote(error.message);
    return '/setup';
  }
}

/** Works out the first map while the browser starts. A folder that was never indexed is left alone. */
async function warmMap(call: CallOperation, folder: string): Promise<void> {
  const session = sessionIn(folder);
  try {
    const { repositories } = (await call('list_repos', {}, session)) as z.output<typeof listRepos.output>;
    const known = repositories.find(({ current, indexed_at }) => current && indexed_at);
    if (known) for (const name of ['get_map', 'get_status']) await call(name, { repo: known.name }, session);
  } catch {
    // The viewer asks the same, and shows the failure.
  }
}

function offerCodes(sessions: TerminalSessions): Promise<void> {
  if (!sessions.hasTerminal) return print('There is no code for approvals, because this is not a terminal.');
  const showCode = (): Promise<void> =>
    print(
      `Your code is ${sessions.newCode()}. The viewer asks for it when only a person may act.\n` +
        `It works once, within ${CODE_MINUTES} minutes, and Enter shows a new one. Never give it to an agent.`,
    );
  if (process.stdin.isTTY) createInterface({ input: process.stdin, terminal: false }).on('line', showCode);
  return showCode();
}
