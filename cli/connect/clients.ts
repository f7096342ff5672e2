import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Part } from './editor.ts';
import { programsOnPath } from './installation.ts';
import { isPlainJson, JSON_FORMAT } from './json-format.ts';
import type { ClientName, ScopeName } from './names.ts';
import { type SettingsFormat, type Table, tableAt } from './settings-format.ts';
import { TOML_FORMAT } from './toml-format.ts';
import { about, readUserFile } from './user-file.ts';

/** A program that starts MCP servers, and how it is told of one. */
export interface Client {
  name: ClientName;
  title: string;
  format: SettingsFormat;
  /** The key that holds its servers. */
  key: string;
  userFile: string;
  /** From the project's root. */
  projectFile?: string;
  /** It exists once the client has run. */
  folder: string;
  program?: string;
  /** It reads no comments and no trailing commas. */
  needsPlainJson?: true;
  /** Its entries name their transport. */
  hasType?: true;
  /** The scopes in which it fills in `${workspaceFolder}`. */
  namesWorkspaceIn?: ScopeName[];
  /** Where it lists its plugins. */
  plugins?: { file: string; key: string };
  /** What the user has to do before it uses a new server. */
  nextStep: string;
}

/** Where a client may have an entry for Codeatlas. Claude Code also keeps `local` ones, for one user in one project. */
export interface Registration extends Part<Table> {
  client: Client;
  scope: ScopeName | 'local';
  heldIn(text: string): Table | undefined;
  withEntry(text: string, entry: Table | undefined): string;
}

export const WORKSPACE_FOLDER = '${workspaceFolder}';

export function clients(): Client[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = process.env;
  const claude = CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
  const codex = CODEX_HOME || join(homedir(), '.codex');
  const cursor = join(homedir(), '.cursor');
  const desktop = firstPresent([...packagedDesktopFolders(), join(applicationsFolder(), 'Claude')]);
  const vscode = firstPresent([
    ...['Code', 'Code - Insiders', 'VSCodium'].map((name) => join(applicationsFolder(), name, 'User')),
    join(homedir(), '.vscode-server/data/User'),
  ]);
  return [
    {
      name: 'claude',
      title: 'Claude Code',
      format: JSON_FORMAT,
      key: 'mcpServers',
      userFile: join(CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
      projectFile: '.mcp.json',
      folder: claude,
      program: 'claude',
      needsPlainJson: true,
      hasType: true,
      plugins: { file: join(claude, 'settings.json'), key: 'enabledPlugins' },
      nextStep: "Start a new session. It asks before it uses a project's server.",
    },
    {
      name: 'claude-desktop',
      title: 'Claude Desktop',
      format: JSON_FORMAT,
      key: 'mcpServers',
      userFile: join(desktop, 'claude_desktop_config.json'),
      folder: desktop,
      needsPlainJson: true,
      nextStep: "Quit it and open it again. It has no current project, so tell it your project's folder.",
    },
    {
      name: 'codex',
      title: 'Codex',
      format: TOML_FORMAT,
      key: 'mcp_servers',
      userFile: join(codex, 'config.toml'),
      projectFile: '.codex/config.toml',
      folder: codex,
      program: 'codex',
      plugins: { file: join(codex, 'config.toml'), key: 'plugins' },
      nextStep: "Start a new session. It reads a project's file only if you trust the project.",
    },
    {
      name: 'cursor',
      title: 'Cursor',
      format: JSON_FORMAT,
      key: 'mcpServers',
      userFile: join(cursor, 'mcp.json'),
      projectFile: '.cursor/mcp.json',
      folder: cursor,
      program: 'cursor',
      hasType: true,
      namesWorkspaceIn: ['user', 'project'],
      nextStep: 'Check that the server is switched on in its MCP settings.',
    },
    {
      name: 'vscode',
      title: 'VS Code',
      format: JSON_FORMAT,
      key: 'servers',
      userFile: join(vscode, 'mcp.json'),
      projectFile: '.vscode/mcp.json',
      folder: vscode,
      program: 'code',
      hasType: true,
      // In the user's file, the variable keeps the server from starting when it cannot be resolved.
      namesWorkspaceIn: ['project'],
      nextStep: 'Start the server from "MCP: List Servers".',
    },
  ];
}

export function isInUse({ folder, userFile, program }: Client): boolean {
  return existsSync(folder) || existsSync(userFile) || (program !== undefined && programsOnPath(program).length > 0);
}

export function hasPlugin({ plugins, format }: Client): boolean {
  if (!plugins) return false;
  const listed = about(plugins.file, () => tableAt(format.parse(readUserFile(plugins.file).text ?? ''), [plugins.key]));
  return Object.entries(listed ?? {}).some(
    ([id, state]) => id.startsWith('codeatlas@') && state !== false && (state as Table).enabled !== false,
  );
}

/** The last one that has an entry wins. */
export function registrationsOf(client: Client, project: string | undefined): Registration[] {
  const { userFile, projectFile, key, name } = client;
  const user = registration(client, 'user', userFile, [key]);
  if (!project || !projectFile) return [user];
  const shared = registration(client, 'project', join(project, projectFile), [key]);
  if (name !== 'claude') return [user, shared];
  return [user, shared, registration(client, 'local', userFile, ['projects', project.replaceAll('\\', '/'), key])];
}

export function entryIn({ client, path, heldIn }: Registration): Table | undefined {
  return about(path, () => {
    const text = readUserFile(path).text ?? '';
    const entry = heldIn(text);
    if (client.needsPlainJson && !isPlainJson(text)) {
      throw new Error(`${client.title} does not read JSON with comments or trailing commas`);
    }
    return entry;
  });
}

function registration(client: Client, scope: Registration['scope'], path: string, outer: string[]): Registration {
  const keys = [...outer, 'codeatlas'];
  const withEntry = (text: string, entry?: Table): string => client.format.withTable(text, keys, entry);
  const heldIn = (text: string): Table | undefined => tableAt(client.format.parse(text), keys);
  return {
    client,
    scope,
    path,
    name: keys.join('.'),
    // Clients put other servers' keys into the user's file.
    mode: scope === 'project' ? undefined : 0o600,
    heldIn,
    markIn(text) {
      const entry = heldIn(text);
      return entry && String(entry.command);
    },
    withEntry,
    removedFrom: withEntry,
  };
}

function applicationsFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** Installed as an MSIX package, Claude Desktop reads its own copy of the roaming folder. */
function packagedDesktopFolders(): string[] {
  const packages = join(process.env.LOCALAPPDATA || join(dirname(applicationsFolder()), 'Local'), 'Packages');
  if (process.platform !== 'win32' || !existsSync(packages)) return [];
  return readdirSync(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache/Roaming/Claude'));
}

function firstPresent(folders: string[]): string {
  return folders.find((folder) => existsSync(folder)) ?? folders[0]!;
}
