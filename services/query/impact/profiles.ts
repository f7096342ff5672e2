import { KEY_TYPES, type KeyType } from '../../../contracts/graph.ts';
import type { Profile, Touched } from '../../../contracts/operations/impact-keys.ts';

export interface Question {
  depth: number;
  profile: Profile;
  project?: string;
}

/** The keys through which each profile lets an impact pass. */
export const FOLLOWED: Record<Profile, readonly KeyType[]> = {
  all: KEY_TYPES,
  code_only: ['Export'],
  config_only: ['ConfigKey'],
  sql_only: ['Table'],
  config_to_sql: ['ConfigKey'],
};

/** A setting usually passes through a field, a connection and a session before any query is made. */
export function defaultDepth(profile: Profile): number {
  return profile === 'config_to_sql' ? 6 : 3;
}

export function listsCode(profile: Profile): boolean {
  return profile === 'all' || profile === 'code_only';
}

/** `all` lists what the outside could notice, and leaves out what the affected code merely reads or calls. */
export function listsKey(profile: Profile, { type, role, verb }: Touched): boolean {
  if (profile === 'all') return role === 'provides' || type === 'Topic' || verb === 'writes';
  return profile !== 'config_to_sql' && FOLLOWED[profile].includes(type);
}
