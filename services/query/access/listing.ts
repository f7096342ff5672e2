import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Page } from '../../../contracts/operations/answer.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { Pager } from '../../../graph/answers/pager.ts';

/** The page of a list that the call asks for. */
export function paged<Item, Body>(
  { input, operation }: Call,
  items: readonly Item[],
  body: (items: Item[]) => Body,
): Body & { page: Page } {
  const pager = new Pager(input);
  return pager.fit(items.length, pager.window(items, 4), (shown, page) => ({ ...body(shown), page }), operation.render);
}

export function unknown(kind: 'person' | 'team', name: string): CodeatlasError {
  return new CodeatlasError('not_found', `There is no ${kind} named ${name}. \`codeatlas ${kind} save\` adds one.`);
}

export async function requireTeams({ store }: Call, names: readonly string[]): Promise<void> {
  const known = await store.records.getMany('team', names);
  const missing = names.find((name) => !known.has(name));
  if (missing) throw unknown('team', missing);
}
