import type { Bus } from '../../contracts/bus.ts';
import { type CallOperation, type Operation } from '../../contracts/operation.ts';
import { loadOperation } from '../../contracts/operations/loading.ts';
import type { RankingSetting } from '../../contracts/ranking.ts';
import type { Store } from '../../contracts/store.ts';
import { createAnswering } from '../../graph/answers/call.ts';
import { HANDLERS } from './handlers/index.ts';
import { validInput } from './validation.ts';

/** Validates a call, and answers it or passes it to the service that owns its operation. */
export function createQuery({
  bus,
  store,
  ranking,
}: {
  bus: Bus;
  store: Store;
  ranking?: RankingSetting;
}): CallOperation {
  const answer = createAnswering({ bus, store }, HANDLERS);
  const operations = new Map<string, Operation>();

  return async (name, rawInput, given) => {
    const operation = operations.get(name) ?? (await loadOperation(name));
    operations.set(name, operation);
    // The services that it passes calls to search with these weights too. A write is never left half done.
    const session = { ranking, ...given, signal: operation.scope === 'read' ? given.signal : undefined };
    const input = validInput(operation, rawInput);
    if (operation.service === 'query') return answer(operation, input, session);
    return bus.request(`${operation.service}.operation`, { name, input, session });
  };
}
