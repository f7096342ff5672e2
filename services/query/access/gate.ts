import type { Bus } from '../../../contracts/bus.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Answered, ToolResult } from '../../../contracts/live.ts';
import type { Log } from '../../../contracts/log.ts';
import { type CallOperation, refusalOf, type Rights } from '../../../contracts/operation.ts';
import { getAuditLog } from '../../../contracts/operations/access/insight.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import type { Store } from '../../../contracts/store.ts';
import { OPEN_TRAILS } from '../../../graph/access/trail.ts';
import { AuditLog } from './audit-log.ts';
import { Callers, type Identity } from './callers.ts';
import { callCounter, withinSize } from './limits.ts';
import type { VerifyJwt } from './oidc.ts';

/** The one place where a token becomes rights. Every call that a server takes goes through it. */
export interface Gate {
  /** Fails with `unauthorized` for a token that is not valid. */
  rightsOf(token: string): Promise<Rights>;
  /** Fails likewise. */
  identify(token: string): Promise<Identity>;
  /** Of the session, only `token`, `folder`, `patienceMilliseconds` and `signal` count, and an `actor` that is an agent. */
  call: CallOperation;
  /** Learns which repositories were read for its calls in other processes. */
  listenOn(bus: Bus): Promise<void>;
  /** Whoever reads the audit log without passing the gate calls this first. */
  flushAudit(): Promise<void>;
  /** Writes what the audit log still holds. */
  close(): Promise<void>;
}

export interface GateOptions {
  store: Store;
  call: CallOperation;
  operatorTokens: readonly string[];
  verifyJwt?: VerifyJwt;
  log?: Log;
  /** Is told of each call that says that it is an agent's, as those over MCP do. */
  onToolCall?(answered: Answered): void;
}

export function createGate({ store, call, operatorTokens, verifyJwt, log, onToolCall }: GateOptions): Gate {
  const callers = new Callers(store.records, operatorTokens, verifyJwt);
  const audit = new AuditLog(store, log);
  const count = callCounter();

  return {
    rightsOf: async (token) => rightsOf(await callers.identify(token)),
    identify: (token) => callers.identify(token),
    async call(name, input, { token = '', folder, patienceMilliseconds, signal, actor: claimed }) {
      const identity = await callers.identify(token);
      const { credential, access } = identity;
      // A person's token counts as an agent's in an agent's hands, but never the other way round.
      const actor = claimed?.kind === 'agent' ? { ...identity.actor, kind: claimed.kind } : identity.actor;
      const operation = operationNamed(name);
      return audit.record({ ...actor, credential: credential.id, operation: name }, async (trail) => {
        const { limits } = credential;
        if (limits) await count(credential.id, limits);
        const refusal = refusalOf(rightsOf({ ...identity, actor }), operation);
        if (refusal) throw new CodeatlasError('forbidden', refusal);
        if (name === getAuditLog.name) await audit.flush();
        const session = { folder, patienceMilliseconds, signal, actor, credential, access, trail };
        const startedAt = performance.now();
        const tell = (result: ToolResult): void => {
          if (claimed?.kind !== 'agent') return;
          onToolCall?.({ operation, agent: actor.name, milliseconds: performance.now() - startedAt, ...result });
        };
        try {
          const output = await call(name, limits ? withinSize(operation, input, limits) : input, session);
          tell({ output });
          return output;
        } catch (error) {
          tell({ error });
          throw error;
        } finally {
          if (operation.isAboutAccess) callers.forget();
        }
      });
    },
    async listenOn(bus) {
      await bus.subscribe('read', ({ trail, repositories }) => {
        for (const id of repositories) OPEN_TRAILS.get(trail)?.add(id);
      });
    },
    flushAudit: () => audit.flush(),
    close: () => audit.close(),
  };
}

function rightsOf({ actor, credential, access }: Identity): Rights {
  return { scope: credential.scope, kind: actor.kind, is_restricted: access !== undefined };
}
