import { setTimeout as sleep } from 'node:timers/promises';
import { file, generation } from '../../testing/sample-graph.ts';
import { openSqliteStore } from '../store.ts';

// Writes generations in which every file holds the generation's number. Every third is built afresh.
const [home, count, mode] = process.argv.slice(2);
try {
  const store = await openSqliteStore(home!);
  for (let turn = 0; turn < Number(count); turn++) {
    await store.write('repo', async (writer) => {
      const number = 1 + (await store.read('repo', async (graph) => graph.generation.number).catch(() => 0));
      if (number % 3 === 0) await writer.startAfresh();
      const text = `${number} `.repeat(mode === 'large' ? 100_000 : 1000);
      await writer.putFiles(Array.from({ length: 20 }, (_, index) => file(`${index}.py`, [`v${number}`], text)));
      console.log('writing');
      if (mode === 'hang') await sleep(60_000);
      await writer.commit(generation(number));
    });
  }
  await store.close();
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
