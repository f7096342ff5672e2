import { afterAll } from 'vitest';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith } from '../../../tests/testing/folders.ts';
import { createAnswering } from '../../answers/call.ts';
import { overlayOf } from '../../overlay/overlay.ts';

/** One indexed folder. `within` works on it as if some files were changed, which is quicker than indexing another. */
export async function repositoryOf(files) {
  const [folder, home] = [folderWith(files), folderWith()];
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  const store = await openSqliteStore(home);
  afterAll(() => store.close().then(deployment.close));
  const inContext = async (call, { work }) => call.read(await call.locate(undefined), work);
  const answer = createAnswering({ bus: deployment.bus, store }, { get_source: async () => inContext });
  const json = (name, input = {}) => deployment.call(name, input, { folder });
  return {
    folder,
    json,
    text: async (name, input = {}) => operationNamed(name).render(await json(name, input)),
    within(changes, work) {
      const changed = Object.entries(changes).map(([path, text]) => ({ path, text }));
      const input = { work: async (context) => work(await overlayOf(context, changed)) };
      return answer(operationNamed('get_source'), input, { folder });
    },
  };
}
