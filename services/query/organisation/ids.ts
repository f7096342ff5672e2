import { CodeatlasError } from '../../../contracts/errors.ts';
import { splitOrganisationId } from '../../../contracts/operations/organisation/span.ts';
import type { Call, Handlers } from '../../../graph/answers/call.ts';

/** The fields that name code. Others, such as a query or a pattern, are text in which `//` means nothing. */
const TARGET_FIELDS = new Set(['target', 'function', 'path', 'symbol', 'name', 'from', 'to']);

/** The same handlers, which also take `repo//id` for a target, as if `repo` had been given by itself. */
export function takingOrganisationIds(handlers: Handlers): Handlers {
  return Object.fromEntries(
    Object.entries(handlers).map(([name, load]) => [
      name,
      async () => {
        const handler = await load();
        return async (call, input) => {
          if ('repo' in call.operation.input.shape) await moveRepository(call);
          return handler(call, input);
        };
      },
    ]),
  );
}

async function moveRepository({ input, store }: Call): Promise<void> {
  const fields = input as Record<string, unknown>;
  for (const field of TARGET_FIELDS) {
    const value = fields[field];
    const parts = typeof value === 'string' ? splitOrganisationId(value) : undefined;
    if (!parts) continue;
    const names = (await store.repositories()).map(({ name }) => name);
    // `src//main.ts` is a path with a slip in it.
    if (!names.includes(parts.repo)) continue;
    if (input.repo !== undefined && input.repo !== parts.repo && names.includes(input.repo)) {
      throw new CodeatlasError('invalid_input', `${field} is in ${parts.repo}, but the call is about ${input.repo}.`);
    }
    input.repo = parts.repo;
    fields[field] = parts.id;
  }
}
