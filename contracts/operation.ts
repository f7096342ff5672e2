import type * as z from 'zod';
import type { Access } from './access.ts';
import type { Limits } from './accounts.ts';
import { CodeatlasError } from './errors.ts';
import type { Platform } from './platform.ts';

export const TOOLSETS = ['core', 'graph', 'features', 'quality', 'knowledge', 'org', 'admin'] as const;
export type Toolset = (typeof TOOLSETS)[number];

/**
 * Each covers those before it. `write` stores something about a repository that the caller sees at the level `code`, and
 * `admin` runs the installation.
 */
export const SCOPES = ['read', 'write', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export const ACTOR_KINDS = ['person', 'agent'] as const;

/** With the value `agent`, it makes a person's token count as an agent's. */
export const ACTOR_HEADER = 'codeatlas-actor';

export type Service = 'query' | 'ingest' | 'summarizer' | 'sentinel';

/** All that the HTTP route, OpenAPI, the MCP tool, the CLI command, the client and the reference are made from. */
export interface Operation<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> {
  name: Name;
  /** Its first sentence stands alone as a summary. */
  description: string;
  /** Fields are snake_case, and each has a description. */
  input: Input;
  output: Output;
  scope: Scope;
  toolset: Toolset;
  service: Service;
  /** Only a person may do it, so it never becomes a tool. */
  isForPeople?: true;
  /** It is a step of another answer, so it never becomes a tool either. */
  isForPrograms?: true;
  /** It shows or hands out rights. Every other `admin` operation is for callers from whom nothing is hidden. */
  isAboutAccess?: true;
  /** It only reads, although its scope is not `read`. */
  changesNothing?: true;
  /** A command is one word, or a group's and its own. Fields that are not positional become flags: `--top-k`. */
  cli: { command: string; positionals: readonly (keyof Input['shape'] & string)[] };
  render(output: z.output<Output>): string;
  /** True for an ordinary answer that says the target is unknown or ambiguous. The CLI then exits non-zero. */
  missed?(output: z.output<Output>): boolean;
  /** For an operation whose work may go on after it has answered: the ids to follow with `get_job`. */
  jobs?(output: z.output<Output>): string[];
  /** The command also takes this operation's fields, follows the jobs to their end, and then gives this one's answer. */
  sequel?: Operation;
}

/** One handler for each of these operations, by name. */
export type HandlersOf<Operations extends readonly Pick<Operation, 'name' | 'input' | 'output'>[], Context> = {
  [Each in Operations[number] as Each['name']]: (
    input: z.output<Each['input']>,
    context: Context,
  ) => Promise<z.output<Each['output']>>;
};

export function defineOperation<const Name extends string, Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Name, Input, Output>,
): Operation<Name, Input, Output> {
  return operation;
}

export function isTool({ isForPeople, isForPrograms }: Operation): boolean {
  return !isForPeople && !isForPrograms;
}

export function unknownOperation(name: string): CodeatlasError {
  return new CodeatlasError('not_found', `There is no operation named ${JSON.stringify(name)}.`);
}

/** Who sent an HTTP request. */
export interface Caller {
  token: string;
  rights: Rights;
}

/** All that decides which operations a token may call. */
export interface Rights {
  scope: Scope;
  kind: Actor['kind'];
  /** Some repository or path is, or could be, hidden from it. */
  is_restricted: boolean;
}

/** Why these rights do not reach, or nothing when they do. */
export function refusalOf(rights: Rights, { name, scope, isForPeople, isAboutAccess }: Operation): string | undefined {
  if (SCOPES.indexOf(rights.scope) < SCOPES.indexOf(scope))
    return `${name} needs the scope ${scope}, and this token has ${rights.scope}.`;
  if (isForPeople && rights.kind !== 'person') return `Only a person may call ${name}, and this is an agent's call.`;
  if (scope === 'admin' && rights.is_restricted && !isAboutAccess)
    return `${name} needs a token that sees all code: a grant of * at the level code, and no deny glob.`;
  return undefined;
}

/** What a scope is called at an OIDC provider. */
export function oauthScopeOf(scope: Scope): string {
  return `codeatlas:${scope}`;
}

/** What is known about a caller beyond the input of one call. */
export interface Session {
  /**
   * The absolute folder that the caller works in. It picks the repository when a call names none, and is indexed on
   * first use. Relative folders in a call start here.
   */
  folder?: string;
  /** How long a call waits for indexing before it answers from the last generation. Without it, until done. */
  patienceMilliseconds?: number;
  /**
   * Aborts with `Cancelled` when the caller has gone. Only an operation that reads gets it. Check it in a call's own
   * loops, and never in work that other calls share. A bus carries it with a message's `session`.
   */
  signal?: AbortSignal;
  /** The caller's bearer token, where calls are passed on to a server that checks it. */
  token?: string;
  /** Without it, the caller counts as an agent. */
  actor?: Actor;
  /** Without it, the caller sees everything. Only the query service makes one, from a token. */
  access?: Access;
  /** What the query service found the token to be. */
  credential?: Credential;
  /** Names this call in the audit log, which wants to know the repositories that it reads. */
  trail?: string;
  /** With it, this machine answers for the caller's working tree alone, and the platform for all other repositories. */
  platform?: Platform;
}

/** Who a call is made by, as records name them. */
export interface Actor {
  kind: (typeof ACTOR_KINDS)[number];
  name: string;
}

export interface Credential {
  id: string;
  scope: Scope;
  teams: string[];
  expiresAt?: string;
  limits?: Limits;
}

/** Validates the input and runs an operation by name. Failures are `CodeatlasError`s. */
export type CallOperation = (name: string, input: unknown, session: Session) => Promise<unknown>;
