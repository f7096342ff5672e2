import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { basename, isAbsolute } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { messageOf } from '../../contracts/errors.ts';
import { maskSecrets } from '../../languages/secrets.ts';
import { type Probed, probeMcp } from '../../services/mcp-gateway/probe.ts';
import type { Settings } from '../settings.ts';
import { type Client, WORKSPACE_FOLDER } from './clients.ts';
import { DESKTOP_PATH, ownCommand, ownVariables, programsOnPath } from './installation.ts';
import { flagsIn, wordsIn } from './server-entry.ts';
import { isTable, type Table } from './settings-format.ts';

const PATIENCE_SECONDS = 20;
const LAST_WORDS_MILLISECONDS = 1000;
const DESKTOP_VARIABLES = ['HOME', 'USER', 'LOGNAME', 'SHELL', 'TMPDIR', 'LANG'];
/** A tool tells of a refused token or a damaged store in an ordinary answer. */
const LIST_OF_REPOSITORIES = /^(No repository is indexed|[\d,]+ repositor)/;

/** Starts an entry's server as its client would, and asks it a question. It fails with the reason. */
export async function tryServer(client: Client, entry: Table, folder: string): Promise<Probed> {
  const filled = (value: unknown): string => filledIn(String(value), folder);
  const command = filled(entry.command);
  // Other clients read the login shell's variables, but an entry that names Node by its path should need none.
  const isBare = client.name === 'claude-desktop' || (isAbsolute(command) && /^node(\.exe)?$/.test(basename(command)));
  const own = Object.entries(isTable(entry.env) ? entry.env : {}).map(([name, value]) => [name, filled(value)]);
  const env = { ...(isBare ? desktopEnvironment() : process.env), ...Object.fromEntries(own) };
  const [program] = /[\\/]/.test(command) ? [command] : programsOnPath(command, env.PATH);
  if (!program) throw new Error(`${command} is not on ${isBare ? 'the PATH of a desktop program' : 'the PATH'}`);

  const cwd = entry.cwd ? filled(entry.cwd) : client.name === 'claude-desktop' ? homedir() : folder;
  const options = { cwd, env, windowsHide: true };
  const child = spawn(program, wordsIn(entry).map(filled), options) as ChildProcessWithoutNullStreams;
  let complaints = '';
  child.stderr.on('data', (text) => (complaints = (complaints + text).slice(0, 10_000)));
  // A broken pipe shows as the end of the process.
  child.stdin.on('error', () => {});
  const ended = once(child, 'close').then(
    () => undefined,
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? `${program} does not exist` : error.message),
  );
  const late = setTimeout(PATIENCE_SECONDS * 1000, undefined, { ref: false });
  try {
    const probed = await Promise.race([probeMcp(child), late]);
    if (!probed) throw new Error(`it gave no answer within ${PATIENCE_SECONDS} s`);
    if (probed.repositories && !LIST_OF_REPOSITORIES.test(probed.repositories)) {
      throw new Error(probed.repositories.split('\n')[0]);
    }
    return probed;
  } catch (error) {
    child.stdin.end();
    const failure = await Promise.race([ended, setTimeout(LAST_WORDS_MILLISECONDS, undefined, { ref: false })]);
    const complaint = /^(?:\w*Error|codeatlas): (.+)/m.exec(complaints)?.[1] ?? complaints.trim().split('\n')[0];
    throw new Error(maskSecrets(failure || complaint || messageOf(error), ''));
  } finally {
    child.kill();
    // What the program started in turn may still hold them.
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    child.unref();
  }
}

/** A file that came with a repository must not make us run its program, or choose where the user's token goes. */
export function foreignChoiceIn(
  entry: Table,
  { home, remote = 'off' }: Settings<'home' | 'remote'>,
): string | undefined {
  const words = [entry.command, ...wordsIn(entry)];
  const isOurs = [['codeatlas'], ownCommand()].some((own) =>
    [...own, 'mcp'].every((word, index) => words[index] === word),
  );
  if (!isOurs || entry.cwd) return 'command';
  const own = { ...process.env, ...ownVariables() };
  if (Object.entries(entry.env ?? {}).some(([name, value]) => value !== own[name])) return 'variables';
  // Filled in, a variable or its default could become any flag.
  if (words.some((word) => word !== WORKSPACE_FOLDER && String(word).includes('${'))) return 'variables';
  const flags = flagsIn(entry);
  if (![undefined, 'off', remote].includes(flags.get('--remote'))) return 'platform';
  return [undefined, home].includes(flags.get('--home')) ? undefined : 'home folder';
}

/** The variables that the clients know between them. */
function filledIn(text: string, folder: string): string {
  const known: Record<string, string | undefined> = { ...process.env, workspaceFolder: folder, userHome: homedir() };
  return text.replace(
    /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g,
    (whole, name, fallback) => known[name] ?? fallback ?? whole,
  );
}

/** On Windows, every program gets the user's PATH. */
function desktopEnvironment(): NodeJS.ProcessEnv {
  const isWindows = process.platform === 'win32';
  const kept = Object.entries(process.env).filter(([name]) =>
    isWindows ? !name.startsWith('CODEATLAS_') : DESKTOP_VARIABLES.includes(name),
  );
  return { ...Object.fromEntries(kept), ...(!isWindows && { PATH: DESKTOP_PATH }) };
}
