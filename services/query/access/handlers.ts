import type { Handlers } from '../../../graph/answers/call.ts';

export const ACCESS_HANDLERS: Handlers = {
  get_my_access: async () => (await import('./my-access.ts')).answerMyAccess,
  save_team: async () => (await import('./teams.ts')).saveTeam,
  list_teams: async () => (await import('./teams.ts')).listTeams,
  remove_team: async () => (await import('./teams.ts')).removeTeam,
  save_grant: async () => (await import('./teams.ts')).saveGrant,
  remove_grant: async () => (await import('./teams.ts')).removeGrant,
  save_deny: async () => (await import('./denies.ts')).saveDeny,
  list_denies: async () => (await import('./denies.ts')).listDenies,
  remove_deny: async () => (await import('./denies.ts')).removeDeny,
  save_person: async () => (await import('./people.ts')).savePerson,
  list_people: async () => (await import('./people.ts')).listPeople,
  remove_person: async () => (await import('./people.ts')).removePerson,
  issue_token: async () => (await import('./tokens.ts')).issueToken,
  list_tokens: async () => (await import('./tokens.ts')).listTokens,
  revoke_token: async () => (await import('./tokens.ts')).revokeToken,
  get_audit_log: async () => (await import('./audit-search.ts')).answerAuditLog,
  list_tool_calls: async () => (await import('../live/tool-calls.ts')).answerToolCalls,
  query_graph: async () => (await import('./query-graph.ts')).answerCypher,
};
