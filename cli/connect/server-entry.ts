import { isAbsolute } from 'node:path';
import { parseArgs } from 'node:util';
import { baseUrlOf } from '../../client/base-url.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import plugin from '../../plugin/.mcp.json' with { type: 'json' };
import { type Flags, missingSetting, pathOf, readSettings, variableOf } from '../settings.ts';
import { type Registration, WORKSPACE_FOLDER } from './clients.ts';
import { ownCommand, ownVariables } from './installation.ts';
import { isTable, type Table } from './settings-format.ts';

/** The flags of `codeatlas mcp`, with their values. A switch has an empty one. */
export type ServerFlags = Map<string, string>;

export interface Wish {
  flags: Flags;
  /** The file may be committed, so it must hold nothing of this machine. */
  isPortable: boolean;
  /** The plugin's skills need its toolsets. */
  hasPlugin: boolean;
  /** Where a token that came from the environment can be kept. */
  tokenFile: string;
}

export const PLUGIN_SERVER = plugin.mcpServers.codeatlas;

const NETWORK_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'HTTPS_PROXY', 'https_proxy', 'NO_PROXY', 'no_proxy'];
/** The server takes the word after one of these for its value, even a word that looks like a flag. */
const VALUE_FLAGS = Object.fromEntries(
  ['toolsets', 'watch', 'home', 'root', 'remote', 'token-file'].map((name) => [name, { type: 'string' as const }]),
);
const TOKEN_VARIABLES = ['CODEATLAS_TOKEN', 'CODEATLAS_TOKEN_FILE'];
const KEYS_OF_HTTP = ['url', 'headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var'];

/** The entry that a client should have. It keeps what an earlier one set and this command does not. */
export async function entryFor(
  { client, scope }: Registration,
  earlier: Table,
  { flags, isPortable, hasPlugin, tokenFile }: Wish,
): Promise<{ entry: Table; token?: string }> {
  const settings = await readSettings(['remote', 'token', 'allowPlainHttp', 'home', 'toolsets', 'watch'], flags);
  // The server reads the config file itself, but a client does not pass on the shell's variables.
  const given = (name: string): string | undefined =>
    (flags[name] ?? (process.env[variableOf(name)] || undefined)) as never;
  const earlierEnv = { ...(isTable(earlier.env) && earlier.env) };
  const server = flagsIn(earlier);
  const set = (flag: string, value: string | false | undefined): unknown => value && server.set(flag, value);

  if (hasPlugin && !server.has('--toolsets')) set('--toolsets', flagsIn(PLUGIN_SERVER).get('--toolsets'));
  set('--toolsets', given('toolsets'));
  set('--watch', given('watch'));
  set('--root', client.namesWorkspaceIn?.includes(scope as never) && !server.has('--root') && WORKSPACE_FOLDER);
  set('--root', scope === 'user' && typeof flags.root === 'string' && pathOf(flags.root));
  set('--home', given('home') && settings.home);

  // A token must not follow the entry to another platform.
  if (given('remote') && given('remote') !== (server.get('--remote') ?? earlierEnv.CODEATLAS_REMOTE)) {
    server.delete('--token-file');
    for (const name of TOKEN_VARIABLES) delete earlierEnv[name];
  }
  set('--remote', given('remote'));
  const remote = String(server.get('--remote') ?? (earlierEnv.CODEATLAS_REMOTE || settings.remote) ?? 'off');
  let token: string | undefined;
  if (remote === 'off') server.delete('--allow-plain-http');
  else {
    if (settings.allowPlainHttp) server.set('--allow-plain-http', '');
    baseUrlOf(remote, server.has('--allow-plain-http'));
    // Nor may an entry get the token of the user's other platform, or a repository's file choose who gets it.
    const isMeant = remote === settings.remote || (scope === 'user' && !settings.remote);
    if (isMeant && given('tokenFile')) set('--token-file', pathOf(given('tokenFile')));
    else if (isMeant && given('token') && !isPortable) [token] = settings.token;
    else if (flags.tokenFile) {
      throw new CodeatlasError('invalid_input', `The entry names the platform ${remote}. Add --remote to choose one`);
    }
    set('--token-file', token && tokenFile);
    const hasToken =
      settings.token[0] || server.has('--token-file') || TOKEN_VARIABLES.some((name) => earlierEnv[name]);
    if (!hasToken && !isPortable) throw missingSetting('token');
  }
  if (isPortable) for (const [flag, value] of server) if (isAbsolute(value)) server.delete(flag);

  const [command, ...script] = isPortable ? ['codeatlas'] : ownCommand();
  const args = [...script, 'mcp', ...[...server].flatMap(([flag, value]) => (value ? [flag, value] : flag))];
  const env = isPortable ? {} : { ...ownVariables(), ...(remote.startsWith('https:') && networkVariables()) };
  const kept = Object.entries(earlier).filter(([key]) => !KEYS_OF_HTTP.includes(key));
  const entry = {
    ...Object.fromEntries(kept),
    ...((client.hasType || 'type' in earlier) && { type: 'stdio' }),
    command,
    args,
    ...((Object.keys(env).length > 0 || 'env' in earlier) && { env: { ...earlierEnv, ...env } }),
    // Codex passes on only the variables that an entry names.
    ...(client.name === 'codex' && isPortable && { env_vars: earlier.env_vars ?? PLUGIN_SERVER.env_vars }),
  };
  return { entry, token };
}

export function wordsIn({ args }: Table): string[] {
  return Array.isArray(args) ? args.map(String) : [];
}

export function flagsIn(entry: Table): ServerFlags {
  const all = wordsIn(entry);
  const args = all.includes('mcp') ? all.slice(all.indexOf('mcp') + 1) : [];
  const { tokens } = parseArgs({ args, options: VALUE_FLAGS, strict: false, tokens: true });
  return new Map(tokens.flatMap((each) => (each.kind === 'option' ? [[each.rawName, each.value ?? '']] : [])));
}

/** A proxy's URL with a password in it is a secret too. */
function networkVariables(): Record<string, string> {
  const present = NETWORK_VARIABLES.map((name) => [name, process.env[name]]);
  return Object.fromEntries(present.filter(([, value]) => value && !value.includes('@')));
}
