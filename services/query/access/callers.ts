import { type Access, hidesNothing } from '../../../contracts/access.ts';
import { DEFAULT_LIMITS, type DenyRule, OPERATOR, type Team, TRUST_MILLISECONDS } from '../../../contracts/accounts.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { type Actor, type Credential, SCOPES } from '../../../contracts/operation.ts';
import type { Records } from '../../../contracts/records.ts';
import type { VerifyJwt } from './oidc.ts';
import { hashOfSecret, idOfSecret, isSameHash } from './secrets.ts';

/** Who a token stands for. */
export interface Identity {
  actor: Actor;
  credential: Credential;
  access?: Access;
}

const OPERATOR_IDENTITY: Identity = {
  actor: { kind: 'person', name: OPERATOR },
  credential: { id: OPERATOR, scope: 'admin', teams: [] },
};

export class Callers {
  private readonly operators: string[];
  private readonly identities = new Map<string, Promise<Identity>>();
  private policy?: Promise<[Team[], DenyRule[]]>;
  private readSince = -Infinity;

  constructor(
    private readonly records: Records,
    operatorTokens: readonly string[],
    private readonly verifyJwt?: VerifyJwt,
  ) {
    this.operators = operatorTokens.map(hashOfSecret);
  }

  /** Fails with `unauthorized` for a token that is not valid. The operator's needs no store. */
  async identify(token: string): Promise<Identity> {
    const hash = hashOfSecret(token);
    if (this.operators.some((each) => isSameHash(each, hash))) return OPERATOR_IDENTITY;
    if (performance.now() - this.readSince >= TRUST_MILLISECONDS) this.forget();
    if (!this.identities.has(hash)) this.identities.set(hash, this.lookUp(token, hash));
    return this.identities.get(hash)!;
  }

  forget(): void {
    this.identities.clear();
    this.policy = undefined;
    this.readSince = performance.now();
  }

  private lookUp(token: string, hash: string): Promise<Identity> {
    const id = idOfSecret(token);
    if (id) return this.issued(id, hash);
    return this.verifyJwt && token.split('.').length === 3 ? this.signedIn(this.verifyJwt, token) : refuse('is wrong');
  }

  private async issued(id: string, hash: string): Promise<Identity> {
    const token = await this.records.get('token', id);
    if (!token || !isSameHash(token.hash, hash)) return refuse('is wrong');
    const { kind, scope, limits, expiresAt } = token;
    if (Date.parse(expiresAt) <= Date.now()) return refuse(`expired at ${expiresAt}`);
    const [person, [all, denies]] = await Promise.all([this.records.get('person', token.person), this.readPolicy()]);
    if (token.revokedAt || !person) return refuse('was revoked');
    const teams = all.filter(({ name }) => person.teams.includes(name));
    return {
      actor: { kind, name: person.name },
      credential: { id, scope, teams: namesOf(teams), expiresAt, limits },
      access: accessOf(teams, denies),
    };
  }

  private async signedIn(verify: VerifyJwt, jwt: string): Promise<Identity> {
    const { subject, actor, groups, scope: asked, expiresAt } = await verify(jwt);
    const [all, denies] = await this.readPolicy();
    const teams = all.filter((team) => team.groups.some((group) => groups.includes(group)));
    // Some providers give any scope that is asked for.
    const allowed = Math.max(0, ...teams.map(({ groupScope }) => SCOPES.indexOf(groupScope)));
    const scope = SCOPES[Math.min(allowed, SCOPES.indexOf(asked))]!;
    return {
      actor,
      credential: { id: `oidc:${subject}`, scope, teams: namesOf(teams), expiresAt, limits: DEFAULT_LIMITS },
      access: accessOf(teams, denies),
    };
  }

  private readPolicy(): Promise<[Team[], DenyRule[]]> {
    return (this.policy ??= Promise.all([this.records.list('team'), this.records.list('deny')]));
  }
}

function accessOf(teams: Team[], rules: DenyRule[]): Access | undefined {
  const isIn = (names: string[]): boolean => teams.some(({ name }) => names.includes(name));
  const access = {
    grants: teams.map(({ grants }) => grants),
    denies: rules
      .filter((rule) => (rule.teams.length === 0 || isIn(rule.teams)) && !isIn(rule.except))
      .map(({ repo, glob }) => ({ repo, glob })),
  };
  return hidesNothing(access) ? undefined : access;
}

function namesOf(teams: Team[]): string[] {
  return teams.map(({ name }) => name).sort();
}

function refuse(fault: string): Promise<never> {
  return Promise.reject(new CodeatlasError('unauthorized', `The token ${fault}`));
}
