import { listToolCalls } from './activity.ts';
import { listDenies, removeDeny, saveDeny } from './denies.ts';
import { getAuditLog, getMyAccess, queryGraph } from './insight.ts';
import {
  listPeople,
  listTeams,
  removeGrant,
  removePerson,
  removeTeam,
  saveGrant,
  savePerson,
  saveTeam,
} from './teams.ts';
import { issueToken, listTokens, revokeToken } from './tokens.ts';

export const ACCESS_OPERATIONS = [
  getMyAccess,
  saveTeam,
  listTeams,
  removeTeam,
  saveGrant,
  removeGrant,
  saveDeny,
  listDenies,
  removeDeny,
  savePerson,
  listPeople,
  removePerson,
  issueToken,
  listTokens,
  revokeToken,
  getAuditLog,
  listToolCalls,
  queryGraph,
] as const;
