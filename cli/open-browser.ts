import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** An opener that has not failed by then is taken to be the browser itself. */
const FAILURE_MILLISECONDS = 3000;

/**
 * Says whether it worked. Every user of the machine can read a command line, so the browser is given a private file
 * that leads on to the address.
 */
export async function openBrowser(address: URL): Promise<boolean> {
  const opener = openerOf(process.env);
  if (!opener) return false;
  const folder = mkdtempSync(join(tmpdir(), 'codeatlas-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const page = join(folder, 'open.html');
  const html = `<!doctype html><title>Codeatlas</title><meta http-equiv="refresh" content="0;url=${address.href}">`;
  writeFileSync(page, html, { mode: 0o600 });

  const child = spawn(opener[0], [...opener.slice(1), pathToFileURL(page).href], { stdio: 'ignore', detached: true });
  child.unref();
  return new Promise((resolve) => {
    child.once('error', () => resolve(false)).once('exit', (status) => resolve(status === 0));
    setTimeout(resolve, FAILURE_MILLISECONDS, true).unref();
  });
}

function openerOf(env: NodeJS.ProcessEnv): [string, ...string[]] | undefined {
  // Over SSH the user's browser is on another machine, and cannot read the file.
  if (env.BROWSER === 'none' || env.SSH_CONNECTION) return undefined;
  if (env.BROWSER) return [env.BROWSER];
  if (process.platform === 'darwin') return ['open'];
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ['xdg-open'] : undefined;
}
