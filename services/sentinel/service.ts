import type { Bus, Subscription } from '../../contracts/bus.ts';
import { loadOperation } from '../../contracts/operations/loading.ts';
import type { Store } from '../../contracts/store.ts';
import { createAnswering } from '../../graph/answers/call.ts';
import type { CommonInput } from '../../graph/answers/context.ts';
import { ALIGNMENT_HANDLERS } from './alignment/handlers.ts';
import { EVIDENCE_HANDLERS } from './evidence/handlers.ts';
import { FINDING_HANDLERS } from './findings/handlers.ts';
import { RULE_HANDLERS } from './rules/handlers.ts';
import { PULL_HANDLERS } from './pulls/handlers.ts';
import { type AuditOptions, dependencyAudits } from './dependencies/handlers.ts';

/** Serves the operations that judge code against intent. Each handler loads on first use. */
export async function startSentinel({
  bus,
  store,
  audits,
}: {
  bus: Bus;
  store: Store;
  audits: AuditOptions;
}): Promise<Subscription> {
  const dependencies = dependencyAudits({ bus, store }, audits);
  const answer = createAnswering(
    { bus, store },
    {
      ...ALIGNMENT_HANDLERS,
      ...EVIDENCE_HANDLERS,
      ...FINDING_HANDLERS,
      ...PULL_HANDLERS,
      ...dependencies.handlers,
      ...RULE_HANDLERS,
    },
  );
  const subscription = await bus.serve('sentinel.operation', async ({ name, input, session }) => {
    const operation = await loadOperation(name);
    return answer(operation, input as CommonInput, session);
  });
  return { close: async () => void (await Promise.all([subscription.close(), dependencies.close()])) };
}
