import { setTimeout as sleep } from 'node:timers/promises';
import { file, generation } from '../../testing/sample-graph.ts';
import { openNeo4jStore } from '../store.ts';

// Writes enough of a hidden build to reach the server, and commits it a moment after its input ends.
const store = await openNeo4jStore(JSON.parse(process.env.STORE_OPTIONS!));
await store
  .write('repo', async (writer) => {
    await writer.startAfresh();
    for (const name of 'abc') await writer.putFiles([file(`${name}.py`, ['hidden'], name.repeat(3 << 20))]);
    // The last batch must be in, so that no transaction is open.
    await sleep(2000);
    console.log('writing');
    await new Promise((ended) => process.stdin.resume().on('end', ended));
    await writer.commit(generation(99));
  })
  .catch((error) => console.error(error.message));
await store.close();
