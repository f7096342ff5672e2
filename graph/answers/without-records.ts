import type { Answer } from '../../contracts/operations/answer.ts';
import { DamagedRecords, type Records } from '../../contracts/records.ts';
import type { Store } from '../../contracts/store.ts';

/** Records only add to these answers. Any other would be wrong without them, as "no decision forbids it" is. */
const ABOUT_CODE = [
  'query_codebase',
  'get_source',
  'get_file_summary',
  'who_calls',
  'find_references',
  'who_imports',
  'get_impact',
  'get_related',
  'search_text',
  'search_structure',
  'get_status',
  'list_files',
  'get_node',
  'get_source_links',
];

/** Asks a question about code again without records when it found them damaged. `cause` must show in the header. */
export async function despiteDamagedRecords(
  operation: string,
  store: Store,
  answer: (store: Store, cause?: string) => Promise<unknown>,
): Promise<unknown> {
  try {
    return await answer(store);
  } catch (error) {
    if (!(error instanceof DamagedRecords && ABOUT_CODE.includes(operation))) throw error;
    const records: Records = {
      ...store.records,
      get: async () => undefined,
      getMany: async () => new Map(),
      list: async () => [],
    };
    const bareStore: Store = Object.create(store, { records: { value: records } });
    // A refusal may be for lack of a record, as of a project, so the damage is the truer cause.
    const bare = (await answer(bareStore, error.message).catch(() => {})) as Partial<Answer> | undefined;
    if (!bare?.repository?.without_records) throw error;
    return bare;
  }
}
