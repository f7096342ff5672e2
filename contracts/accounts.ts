import type { Deny, Grant } from './access.ts';
import type { Actor, Scope } from './operation.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By name. */
    person: Person;
    /** By name. */
    team: Team;
    /** By id. */
    token: Token;
    /** By `denyIdOf`. */
    deny: DenyRule;
  }
}

/** Whoever holds CODEATLAS_TOKEN. No person can have this name. */
export const OPERATOR = 'operator';
/** The credential of a command or viewer on a user's machine. A person gets it by answering on its terminal. */
export const TERMINAL = 'terminal';

/** How long a replica goes by what it has read of tokens, people, teams and deny globs. */
export const TRUST_MILLISECONDS = 1000;

export const DEFAULT_LIMITS: Limits = { callsPerMinute: 600, maxBytes: 1_000_000 };

/** Somebody, or some job, that tokens are issued to. Names of people and teams are in lower case. */
export interface Person {
  name: string;
  teams: string[];
}

export interface Team {
  name: string;
  grants: Grant[];
  /** The groups of the OIDC provider whose members belong to it. */
  groups: string[];
  /** The highest scope that those members can ask the provider for. */
  groupScope: Scope;
}

export interface DenyRule extends Deny {
  /** It holds for the members of these teams, and without any for everyone. */
  teams: string[];
  /** It never holds for the members of these. */
  except: string[];
}

/** Times are ISO 8601. */
export interface Token {
  id: string;
  /** SHA-256 of the whole token. That has 256 random bits, so a slow hash would add nothing. */
  hash: string;
  person: string;
  kind: Actor['kind'];
  scope: Scope;
  note?: string;
  limits: Limits;
  issuedBy: string;
  /** A command on a terminal issued it, with no server between. */
  isFromTerminal?: true;
  issuedAt: string;
  expiresAt: string;
  revokedAt?: string;
}

export interface Limits {
  callsPerMinute: number;
  /** Of one call's input, and of its answer's text. */
  maxBytes: number;
}

export function denyIdOf({ repo, glob }: Deny): string {
  return `${repo} ${glob}`;
}

export function stateOfToken({ revokedAt, expiresAt }: Token): 'active' | 'expired' | 'revoked' {
  if (revokedAt) return 'revoked';
  return Date.parse(expiresAt) > Date.now() ? 'active' : 'expired';
}
