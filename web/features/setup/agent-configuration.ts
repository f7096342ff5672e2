export const CLIENTS = [
  { value: 'claude', label: 'Claude Code', file: '.mcp.json' },
  { value: 'codex', label: 'Codex', file: '~/.codex/config.toml' },
  { value: 'cursor', label: 'Cursor', file: '.cursor/mcp.json' },
  { value: 'vscode', label: 'VS Code', file: '.vscode/mcp.json' },
] as const;

export type AgentClient = (typeof CLIENTS)[number]['value'];

interface Wanted {
  client: AgentClient;
  /** Without it, the client starts `codeatlas mcp`. */
  url?: string;
  hasAllTools: boolean;
}

/** It holds no token, since most of these files are committed. Each client has its own way to name one. */
export function configurationFor({ client, url, hasAllTools }: Wanted): string {
  if (url === undefined) {
    const root = client === 'vscode' || client === 'cursor' ? ['--root', '${workspaceFolder}'] : [];
    const args = ['mcp', ...root, ...(hasAllTools ? ['--toolsets', 'all'] : [])];
    return fileFor(client, { command: 'codeatlas', args });
  }
  const address = url + (hasAllTools ? `${url.includes('?') ? '&' : '?'}toolsets=all` : '');
  const bearing = (token: string): object => ({ url: address, headers: { Authorization: `Bearer ${token}` } });
  switch (client) {
    case 'claude':
      return fileFor(client, { type: 'http', ...bearing('${CODEATLAS_TOKEN}') });
    case 'codex':
      return fileFor(client, { url: address, bearer_token_env_var: 'CODEATLAS_TOKEN' });
    case 'cursor':
      return fileFor(client, bearing('${env:CODEATLAS_TOKEN}'));
    case 'vscode': {
      const inputs = [{ type: 'promptString', id: 'codeatlas-token', description: 'Codeatlas token', password: true }];
      return fileFor(client, { type: 'http', ...bearing('${input:codeatlas-token}') }, { inputs });
    }
  }
}

function fileFor(client: AgentClient, server: object, more?: object): string {
  if (client === 'codex') {
    // Texts and lists of texts are written in TOML as in JSON.
    const lines = Object.entries(server).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return ['[mcp_servers.codeatlas]', ...lines].join('\n');
  }
  return JSON.stringify({ ...more, [client === 'vscode' ? 'servers' : 'mcpServers']: { codeatlas: server } }, null, 2);
}
