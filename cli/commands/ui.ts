import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { CodeatlasError } from '../../contracts/errors.ts';
import manifest from '../../package.json' with { type: 'json' };
import { CODE_MINUTES, TerminalSessions } from '../../services/query/access/terminal-sessions.ts';
import { createApp } from '../../services/query/http/app.ts';
import { startHttpServer } from '../../services/query/http/server.ts';
import { viewerRoutes } from '../../services/query/http/viewer.ts';
import { startGatedDeployment } from '../local-server.ts';
import { print } from '../output.ts';
import { SERVICE_SETTINGS } from '../platform/service-settings.ts';
import { runUntilStopped, sessionIn } from '../server-process.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';

const HOST = '127.0.0.1';

export async function ui(flags: Flags): Promise<void> {
  const settings = await readSettings(SERVICE_SETTINGS.all, flags);
  const deployment = await startGatedDeployment(settings);
  const sessions = new TerminalSessions(localActor().name, (event) => {
    const news = event === 'used' ? 'A browser has used the code.' : 'The code has ended after too many wrong tries.';
    void print(`${news} Press Enter for a new one.`);
  });
  const { call, rightsOf } = sessions.beside(deployment.gate, deployment.call);
  const folder = dirname(createRequire(import.meta.url).resolve('#dist/web/index.html'));
  const app = createApp({
    host: HOST,
    publicHosts: [],
    rightsOf,
    api: { call, session: sessionIn(settings.root), version: manifest.version },
    open: viewerRoutes(folder, (code) => sessions.exchange(code)),
  });
  const server = await startHttpServer({ host: HOST, port: settings.port }, app).catch((error: Error) => {
    throw new CodeatlasError('unavailable', error.message.replace(' or --host', ''));
  });

  const close = async (): Promise<void> => {
    await server.close();
    await deployment.close();
  };
  await runUntilStopped(close, async () => {
    await print(`Open ${server.url}`);
    // Whatever reads a pipe or a file may be an agent. So there no code is even made.
    if (!process.stdout.isTTY)
      return print('There is no code, because this is not a terminal. Run it in one to sign in.');
    const showCode = (): Promise<void> =>
      print(
        `Your code is ${sessions.newCode()}. It works once, within ${CODE_MINUTES} minutes. Never give it to an agent.`,
      );
    if (process.stdin.isTTY) createInterface({ input: process.stdin, terminal: false }).on('line', showCode);
    return showCode();
  });
}
