import { isAbsolute } from 'node:path';
import { baseUrlOf } from '../../client/base-url.ts';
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
  const earlierEnv = isTable(earlier.env) ? earlier.env : {};
  const server = flagsIn(earlier);
  const set = (flag: string, value: string | false | undefined): unknown => value && server.set(flag, value);

  if (hasPlugin && !server.has('--toolsets')) set('--toolsets', flagsIn(PLUGIN_SERVER).get('--toolsets'));
  set('--toolsets', given('toolsets'));
  set('--watch', given('watch'));
  set('--root', client.namesWorkspaceIn?.includes(scope as never) && !server.has('--root') && WORKSPACE_FOLDER);
  set('--root', scope === 'user' && typeof flags.root === 'string' && pathOf(flags.root));
  set('--home', given('home') && settings.home);

  // A token must not follow the entry to another platform.
  if (given('remote') && given('remote') !== server.get('--remote')) server.delete('--token-file');
  set('--remote', given('remote'));
  const remote = server.get('--remote') ?? settings.remote ?? 'off';
  let token: string | undefined;
  if (remote === 'off') server.delete('--allow-plain-http');
  else {
    if (settings.allowPlainHttp) server.set('--allow-plain-http', '');
    baseUrlOf(remote, server.has('--allow-plain-http'));
    if (given('tokenFile')) set('--token-file', pathOf(given('tokenFile')));
    // Nor may a repository's file choose the platform that gets it.
    else if (given('token') && !isPortable && (scope === 'user' || remote === settings.remote))
      [token] = settings.token;
    set('--token-file', token && tokenFile);
    const hasToken =
      settings.token[0] || server.has('--token-file') || earlierEnv.CODEATLAS_TOKEN || earlierEnv.CODEATLAS_TOKEN_FILE;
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
    ...(Object.keys(env).length > 0 && { env: { ...earlierEnv, ...env } }),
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
  const words = all.includes('mcp') ? all.slice(all.indexOf('mcp') + 1) : [];
  const flags: ServerFlags = new Map();
  for (const [index, word] of words.entries()) {
    const [, flag, value] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const next = words[index + 1] ?? '';
    if (flag) flags.set(flag, value ?? (next.startsWith('--') ? '' : next));
  }
  return flags;
}

/** A proxy's URL with a password in it is a secret too. */
function networkVariables(): Record<string, string> {
  const present = NETWORK_VARIABLES.map((name) => [name, process.env[name]]);
  return Object.fromEntries(present.filter(([, value]) => value && !value.includes('@')));
}
