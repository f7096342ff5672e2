export const CLIENT_NAMES = ['claude', 'claude-desktop', 'codex', 'cursor', 'vscode'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

export const SCOPE_NAMES = ['user', 'project'] as const;
export type ScopeName = (typeof SCOPE_NAMES)[number];
